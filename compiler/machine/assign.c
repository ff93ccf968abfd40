// Register assignment: one walk over the SSA program in layout order, which never backs up.
//
// A block starts from the registers that its first predecessor ended with. Where a destination
// finds no room, live temporaries are moved, so assignment succeeds whenever the pressure fits.
// Last, each edge into a join gets one parallel copy, for its phis and for whatever has moved.
// Registers belong to a lane, and lanes that are switched off write none, so the edges that a
// divergent wave takes between two branches need no care.
#include "compiler/machine/assign_internal.h"
#include "compiler/machine/passes.h"

// For how many instructions the sources of one that reads late are best left alone.
enum { LATE_READ_SPAN = 60 };

struct range {
  uint32_t first;
  uint32_t end;
};

struct block_state {
  uint32_t first;     // its instructions, as they were given
  struct range entry; // of a join: where its live temporaries lie, in `saved`
  struct range exit;
  bool is_join; // its predecessors end in a copy and a jump
};

struct operands SN_VECTOR(struct sn_operand);

struct walk {
  struct sn_assigner a;
  struct sn_live_temps live;
  struct block_state *blocks;
  struct operands saved;
  struct operands copy_dsts; // the parallel copy that is being built
  struct operands copy_srcs;
};

static struct sn_operand located(const struct sn_assigner *a, sn_temp temp) {
  struct sn_operand operand = sn_temp_operand(a->p, temp);
  operand.reg = a->places[temp].reg;
  return operand;
}

static struct range save_live(struct walk *w) {
  uint32_t first = w->saved.count;
  sn_reserve(w->a.p->env, &w->saved, w->a.live.count);
  for (uint32_t i = 0; i < w->a.live.count; i++)
    w->saved.items[w->saved.count++] = located(&w->a, w->a.live.items[i]);
  return (struct range){first, w->saved.count};
}

// ---- Copies ----

static void add_copy(struct walk *w, struct sn_operand dst, struct sn_operand src) {
  if (src.kind == SN_OPERAND_UNDEFINED || (sn_is_temp(src) && src.reg == dst.reg))
    return;
  dst.flags &= SN_HALF;
  src.flags &= SN_HALF;
  sn_push(w->a.p->env, &w->copy_dsts, dst);
  sn_push(w->a.p->env, &w->copy_srcs, src);
}

static bool emit_copies(struct walk *w) {
  uint32_t count = w->copy_dsts.count;
  if (count)
    sn_append(w->a.p, SN_MOP_COPY, w->copy_dsts.items, count, w->copy_srcs.items, count);
  w->copy_dsts.count = w->copy_srcs.count = 0;
  return count;
}

static void make_room(struct walk *w, const struct sn_minstr *instr) {
  struct range before = save_live(w);
  sn_make_room(&w->a, instr);
  for (uint32_t i = before.first; i < before.end; i++)
    add_copy(w, located(&w->a, w->saved.items[i].value), w->saved.items[i]);
  w->saved.count = before.first;
  emit_copies(w);
}

// ---- Instructions ----

static void locate_sources(struct sn_assigner *a, const struct sn_minstr *instr) {
  struct sn_operand *srcs = sn_srcs(a->p, instr);
  for (uint32_t i = 0; i < instr->num_srcs; i++)
    if (sn_is_temp(srcs[i]))
      srcs[i].reg = a->places[srcs[i].value].reg;
}

static inline void release_dying(struct sn_assigner *a, const struct sn_operand *operands,
                                 uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (sn_dies(operands[i]))
      sn_release(a, operands[i].value);
}

static void define(struct sn_assigner *a, struct sn_operand *dst, uint32_t reg) {
  dst->reg = reg;
  sn_hold(a, dst->value, reg);
  if (a->places[dst->value].heir)
    sn_plan_heirs(a, dst->value);
}

static bool is_unshared(const struct sn_assigner *a, struct sn_operand operand) {
  for (uint32_t i = 0; i < sn_operand_units(operand); i++)
    if (a->holders[operand.reg + i] > 1)
      return false;
  return true;
}

static uint32_t choose(struct sn_assigner *a, const struct sn_minstr *instr,
                       struct sn_operand dst) {
  if ((dst.flags & SN_TIED) && !sn_is_written_early(a->p, instr, dst)) {
    struct sn_operand tied = sn_srcs(a->p, instr)[instr->num_srcs - 1];
    if (is_unshared(a, tied))
      return tied.reg;
  }
  uint32_t reg = instr->op == SN_MOP_COLLECT ? sn_choose_for_collect(a, instr) : SN_NO_REGISTER;
  if (reg == SN_NO_REGISTER)
    reg = sn_choose_register(a, dst.value);
  while (reg == SN_NO_REGISTER && !sn_can_clear_window(a, instr) && a->budget < a->limit) {
    sn_raise_budget(a, a->budget + 1);
    reg = sn_choose_register(a, dst.value);
  }
  return reg;
}

// Places the destinations that must keep clear of the sources, or the others.
static SN_ALWAYS_INLINE bool place_dsts(struct sn_assigner *a, const struct sn_minstr *instr,
                                        bool constrained) {
  struct sn_operand *dsts = sn_dsts(a->p, instr);
  for (struct sn_operand *dst = dsts; dst < dsts + instr->num_dsts; dst++) {
    if (!sn_is_temp(*dst) || constrained != !!(dst->flags & (SN_TIED | SN_EARLY_CLOBBER)))
      continue;
    uint32_t reg = choose(a, instr, *dst);
    if (reg == SN_NO_REGISTER)
      return false;
    define(a, dst, reg);
  }
  return true;
}

static void place_by_force(struct walk *w, const struct sn_minstr *instr) {
  struct sn_assigner *a = &w->a;
  struct sn_operand *operands = sn_dsts(a->p, instr);
  for (uint32_t i = 0; i < instr->num_dsts + instr->num_srcs; i++) {
    bool is_source = i >= instr->num_dsts;
    if (!sn_is_temp(operands[i]) || is_source == !!a->places[operands[i].value].live)
      continue;
    if (is_source)
      sn_hold(a, operands[i].value, operands[i].reg);
    else
      sn_release(a, operands[i].value);
  }
  make_room(w, instr);
  locate_sources(a, instr);
  release_dying(a, sn_srcs(a->p, instr), instr->num_srcs);
  operands = sn_dsts(a->p, instr);
  for (uint32_t i = 0; i < instr->num_dsts; i++)
    if (sn_is_temp(operands[i]))
      define(a, &operands[i], operands[i].reg);
}

static void place(struct walk *w, const struct sn_minstr *instr) {
  struct sn_assigner *a = &w->a;
  locate_sources(a, instr);
  bool fits = place_dsts(a, instr, true);
  release_dying(a, sn_srcs(a->p, instr), instr->num_srcs);
  if (!fits || !place_dsts(a, instr, false))
    place_by_force(w, instr);
  release_dying(a, sn_dsts(a->p, instr), instr->num_dsts);
}

static void note_late_reads(struct sn_assigner *a, const struct sn_minstr *instr) {
  const struct sn_machine_target *target = a->p->target;
  if (!target->timing || !(instr->writes || target->timing(instr).queue))
    return;
  const struct sn_operand *srcs = sn_srcs(a->p, instr);
  for (const struct sn_operand *src = srcs; src < srcs + instr->num_srcs; src++)
    for (uint32_t i = sn_is_temp(*src) ? sn_operand_units(*src) : 0; i-- > 0;)
      a->reservations[src->reg + i].read_until = a->position + LATE_READ_SPAN;
}

// A vector that is about to be overwritten may share registers with scalars that live on. To move
// those is cheaper than to copy it, which is what happens if any finds no room.
static void evict_sharers(struct walk *w, struct sn_operand tied) {
  struct sn_assigner *a = &w->a;
  if (!sn_dies(tied) || tied.components == 1)
    return;
  tied = located(a, tied.value);
  for (uint32_t i = is_unshared(a, tied) ? 0 : a->live.count; i-- > 0;) {
    struct sn_operand from = located(a, a->live.items[i]);
    if (from.components > 1 || (uint32_t)(from.reg - tied.reg) >= sn_operand_units(tied))
      continue;
    uint32_t reg = sn_choose_register(a, from.value);
    if (reg == SN_NO_REGISTER)
      break;
    sn_release(a, from.value);
    sn_hold(a, from.value, reg);
    add_copy(w, located(a, from.value), from);
  }
  emit_copies(w);
}

static void assign_operation(struct walk *w, const struct sn_minstr *instr) {
  struct sn_machine *p = w->a.p;
  if (instr->num_dsts && (sn_dsts(p, instr)->flags & SN_TIED))
    evict_sharers(w, sn_srcs(p, instr)[instr->num_srcs - 1]);
  place(w, instr);
  for (uint32_t i = 0; i < instr->num_dsts; i++) {
    struct sn_operand dst = sn_dsts(p, instr)[i];
    if (!(dst.flags & SN_TIED))
      continue;
    struct sn_operand *tied = &sn_srcs(p, instr)[instr->num_srcs - 1];
    dst.components = tied->components;
    add_copy(w, dst, *tied);
    if (!sn_is_temp(*tied))
      *tied = (struct sn_operand){0, 0, SN_OPERAND_TEMP, tied->components, dst.flags & SN_HALF};
    tied->reg = dst.reg;
    emit_copies(w);
  }
  note_late_reads(&w->a, instr);
  sn_keep(p, instr);
}

static void assign_collect(struct walk *w, const struct sn_minstr *collect) {
  struct sn_machine *p = w->a.p;
  place(w, collect);
  struct sn_operand part = *sn_dsts(p, collect);
  part.components = 1;
  for (uint32_t i = 0; i < collect->num_srcs; i++, part.reg += sn_operand_units(part))
    add_copy(w, part, sn_srcs(p, collect)[i]);
  emit_copies(w);
}

// Components stay where they are, whether or not the vector lives on.
static void assign_split(struct walk *w, const struct sn_minstr *split) {
  struct sn_assigner *a = &w->a;
  struct sn_operand *dsts = sn_dsts(a->p, split);
  struct sn_operand *vector = sn_srcs(a->p, split);
  if (!sn_is_temp(*vector)) {
    place(w, split);
    return;
  }
  locate_sources(a, split);
  release_dying(a, vector, 1);
  for (uint32_t i = 0; i < split->num_dsts; i++)
    if (sn_is_temp(dsts[i]) && !sn_dies(dsts[i]))
      sn_hold(a, dsts[i].value, vector->reg + i * sn_operand_units(dsts[i]));
  for (uint32_t i = 0; i < split->num_dsts; i++)
    if (sn_is_temp(dsts[i]) && !sn_dies(dsts[i]))
      sn_plan_heirs(a, dsts[i].value);
}

static void assign_inputs(struct walk *w, const struct sn_minstr *inputs) {
  struct sn_assigner *a = &w->a;
  struct sn_operand *dsts = sn_dsts(a->p, inputs);
  for (struct sn_operand *dst = dsts; dst < dsts + inputs->num_dsts; dst++) {
    if (!sn_is_temp(*dst))
      continue;
    uint32_t end = dst->reg + sn_operand_units(*dst);
    sn_raise_budget(a, end);
    if (end > sn_ceiling(a, dst->value))
      sn_fail(a->p->env, SINTER_ERROR_LIMIT, "the inputs need more than the %u registers allowed",
              a->limit / 2);
    sn_hold(a, dst->value, dst->reg);
  }
  release_dying(a, dsts, inputs->num_dsts);
  for (uint32_t i = 0; i < a->live.count; i++)
    sn_plan_heirs(a, a->live.items[i]);
  sn_keep(a->p, inputs);
}

// ---- Blocks ----

// Steps to a block's next phi whose destination is read; null after the last.
static const struct sn_minstr *next_phi(const struct sn_machine *p, const struct sn_minstr *instr) {
  for (; instr->op == SN_MOP_PHI || instr->op == SN_MOP_DELETED; instr++)
    if (instr->op == SN_MOP_PHI && !sn_dies(*sn_dsts(p, instr)))
      return instr;
  return NULL;
}

#define FOR_EACH_PHI(phi, w, block)                                                                \
  for (const struct sn_minstr *phi = next_phi((w)->a.p, &(w)->a.instrs[(w)->blocks[block].first]); \
       phi; phi = next_phi((w)->a.p, phi + 1))

// Phis that can stay where a source lies choose first.
static void place_phis(struct walk *w, uint32_t block) {
  struct sn_assigner *a = &w->a;
  FOR_EACH_PHI(phi, w, block) {
    uint32_t reg = sn_choose_for_phi(a, phi);
    if (reg != SN_NO_REGISTER)
      define(a, sn_dsts(a->p, phi), reg);
  }
  FOR_EACH_PHI(phi, w, block) {
    struct sn_operand *dst = sn_dsts(a->p, phi);
    if (a->places[dst->value].live)
      continue;
    dst->reg = sn_choose_register(a, dst->value);
    if (dst->reg == SN_NO_REGISTER)
      sn_make_room(a, phi); // the edges make the copies
    define(a, dst, dst->reg);
  }
  uint32_t latch_end = sn_latch_end(a->p, block);
  FOR_EACH_PHI(phi, w, block) {
    struct sn_operand *dst = sn_dsts(a->p, phi);
    dst->reg = a->places[dst->value].reg;
    if (latch_end) {
      a->places[dst->value].due = a->p->blocks.items[latch_end - 1].end;
      sn_reserve_for(a, dst->value);
    }
  }
}

// No lane runs this block, so what it reads may lie anywhere.
static void enter_unreachable(struct walk *w, uint32_t block) {
  struct sn_words temps = {0};
  sn_temp_set_difference(&w->live.sets, w->live.in[block], 0, &temps);
  if (block == 0 && temps.count)
    sn_fail(w->a.p->env, SINTER_ERROR_INTERNAL, "temporary %u is read where it may not be defined",
            temps.items[0]);
  for (uint32_t i = 0; i < temps.count; i++)
    sn_hold(&w->a, temps.items[i], 0);
  if (temps.count)
    sn_make_room(&w->a, &(struct sn_minstr){.op = SN_MOP_JUMP});
}

static void enter(struct walk *w, uint32_t block) {
  struct sn_assigner *a = &w->a;
  while (a->live.count)
    sn_release(a, *sn_top(&a->live));
  a->position = w->blocks[block].first;
  uint32_t count = a->p->blocks.items[block].num_predecessors;
  if (!count || sn_mpredecessor(a->p, block, 0) >= block) {
    enter_unreachable(w, block);
  } else {
    struct range exit = w->blocks[sn_mpredecessor(a->p, block, 0)].exit;
    for (uint32_t i = exit.first; i < exit.end; i++)
      if (sn_is_live_in(&w->live, block, w->saved.items[i].value))
        sn_hold(a, w->saved.items[i].value, w->saved.items[i].reg);
  }
  if (w->blocks[block].is_join) {
    struct range entry = save_live(w);
    place_phis(w, block);
    for (uint32_t i = entry.first; i < entry.end; i++)
      w->saved.items[i].reg = a->places[w->saved.items[i].value].reg;
    w->blocks[block].entry = entry;
  }
}

// Before a jump to a join goes an empty instruction, which may become the edge's copy.
static void assign_jump(struct walk *w, uint32_t block, const struct sn_minstr *jump) {
  struct sn_machine *p = w->a.p;
  uint32_t to = p->blocks.items[block].successors[0];
  if (w->blocks[to].is_join)
    sn_append(p, SN_MOP_DELETED, NULL, 0, NULL, 0);
  FOR_EACH_PHI(phi, w, to) {
    struct sn_operand *src = &sn_srcs(p, phi)[jump->data];
    if (sn_is_temp(*src))
      src->reg = w->a.places[src->value].reg;
  }
  sn_keep(p, jump);
}

static void assign_block(struct walk *w, uint32_t block) {
  enter(w, block);
  struct sn_minstrs old = sn_rewrite_block(w->a.p, block);
  for (const struct sn_minstr *instr = old.items; instr < old.items + old.count; instr++) {
    w->a.position = instr - w->a.instrs;
    if (instr->op == SN_MOP_INPUTS)
      assign_inputs(w, instr);
    else if (instr->op == SN_MOP_COLLECT)
      assign_collect(w, instr);
    else if (instr->op == SN_MOP_SPLIT)
      assign_split(w, instr);
    else if (instr->op == SN_MOP_JUMP)
      assign_jump(w, block, instr);
    else if (instr->op != SN_MOP_PHI && instr->op != SN_MOP_DELETED)
      assign_operation(w, instr);
  }
  w->blocks[block].exit = save_live(w);
}

static void copy_into_join(struct walk *w, uint32_t block) {
  struct sn_machine *p = w->a.p;
  struct range entry = w->blocks[block].entry;
  for (uint32_t slot = 0; slot < p->blocks.items[block].num_predecessors; slot++) {
    uint32_t from = sn_mpredecessor(p, block, slot);
    for (uint32_t i = w->blocks[from].exit.first; i < w->blocks[from].exit.end; i++)
      w->a.places[w->saved.items[i].value].reg = w->saved.items[i].reg;
    for (uint32_t i = entry.first; i < entry.end; i++)
      add_copy(w, w->saved.items[i], located(&w->a, w->saved.items[i].value));
    FOR_EACH_PHI(phi, w, block) {
      add_copy(w, *sn_dsts(p, phi), sn_srcs(p, phi)[slot]);
    }
    if (emit_copies(w))
      p->instrs.items[p->blocks.items[from].end - 2] = sn_pop(&p->instrs);
  }
}

static void begin(struct walk *w, struct sn_machine *p) {
  uint32_t limit = SN_MIN(p->register_limit, SN_MOST_REGISTER_UNITS) & ~1U;
  w->a = (struct sn_assigner){
      .p = p,
      .instrs = p->instrs.items,
      .places = sn_scratch(p->env, struct sn_place, p->temps.count),
      .live.items = sn_scratch(p->env, uint32_t, 2 * limit),
      .holders = sn_scratch_zeroed(p->env, uint32_t, limit),
      .reservations = sn_scratch_zeroed(p->env, struct sn_reservation, limit),
      .limit = limit,
  };
  for (sn_temp temp = 0; temp < p->temps.count; temp++)
    w->a.places[temp] = (struct sn_place){.reg = SN_NO_REGISTER};
  w->blocks = sn_scratch_zeroed(p->env, struct block_state, p->blocks.count);
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    const struct sn_mblock *node = &p->blocks.items[block];
    w->blocks[block].first = node->first;
    w->blocks[block].is_join =
        node->num_predecessors > 1 || next_phi(p, &p->instrs.items[node->first]);
  }
  p->register_units = 0;
}

bool sn_machine_assign(struct sn_machine *p) {
  struct walk w = {.live = sn_machine_liveness(p)};
  begin(&w, p);
  struct sn_pressure most = sn_machine_pressure(p, &w.live, NULL);
  if (most.units > w.a.limit || most.half_units > p->target->half_units)
    sn_fail(p->env, SINTER_ERROR_LIMIT, "the program needs %u registers at once, and may use %u",
            (most.units + 1) / 2, w.a.limit / 2);
  sn_raise_budget(&w.a, most.units);
  sn_find_heirs(&w.a);
  sn_rewrite_begin(p);
  for (uint32_t block = 0; block < p->blocks.count; block++)
    assign_block(&w, block);
  sn_rewrite_end(p);
  for (uint32_t block = 0; block < p->blocks.count; block++)
    if (w.blocks[block].is_join)
      copy_into_join(&w, block);
  if (p->blocks.count > 1)
    sn_drop_deleted(p);
  return true;
}
