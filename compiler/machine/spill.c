// Spilling by next use, which keeps SSA form.
//
// A walk in layout order keeps a set of values in registers. When it overflows, the value that is
// read last leaves; it returns under a new name when it is next read. Leaving costs nothing, since
// a value that is ever reloaded is stored once, right after its definition. A move of an immediate
// or a uniform is made again instead. Three rewrites add the reloads, the edges' code and the
// stores.
#include "compiler/machine/passes.h"
#include "compiler/machine/spill_internal.h"

// ---- Uses ----

static void note_use(struct sn_spiller *s, struct sn_operand src, uint32_t position) {
  if (!sn_is_temp(src))
    return;
  uint32_t index = s->values[src.value].next_use++;
  if (s->uses)
    s->uses[index] = position;
}

// A phi reads its source at the predecessor's jump.
static void note_uses(struct sn_spiller *s) {
  const struct sn_machine *p = s->p;
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    for (uint32_t at = p->blocks.items[block].first; at < p->blocks.items[block].end; at++) {
      const struct sn_minstr *instr = &p->instrs.items[at];
      for (uint32_t i = 0; instr->op > SN_MOP_PHI && i < instr->num_srcs; i++)
        note_use(s, sn_srcs(p, instr)[i], at);
      if (instr->op != SN_MOP_JUMP)
        continue;
      struct sn_span phis = s->blocks[p->blocks.items[block].successors[0]].phis;
      for (uint32_t i = phis.first; i < phis.end; i++)
        note_use(s, sn_srcs(p, &s->phis.items[i])[instr->data], at);
    }
  }
}

static void list_uses(struct sn_spiller *s) {
  note_uses(s);
  uint32_t total = 0;
  for (struct sn_spill_value *value = s->values; value <= s->values + s->num_values; value++) {
    value->uses = total;
    total += value->next_use;
    value->next_use = value->uses;
  }
  s->uses = sn_scratch(s->p->env, uint32_t, total);
  note_uses(s);
  for (sn_temp value = 0; value < s->num_values; value++)
    s->values[value].next_use = s->values[value].uses;
}

uint32_t sn_use_distance(struct sn_spiller *s, sn_temp temp) {
  struct sn_spill_value *value = &s->values[temp];
  while (value->next_use < value[1].uses && s->uses[value->next_use] < s->position)
    value->next_use++;
  uint32_t next = value->next_use < value[1].uses ? s->uses[value->next_use] : SN_BEYOND_LOOP;
  struct sn_span loop = s->blocks[s->block].loop;
  if (next < loop.end || !loop.end)
    return next - s->position;
  uint32_t previous = value->next_use > value->uses ? s->uses[value->next_use - 1] : 0;
  if (value->defined < loop.first && previous >= loop.first)
    return loop.end - s->position + previous - loop.first;
  return SN_BEYOND_LOOP + next - s->position;
}

// ---- The values in registers ----

void sn_take_in(struct sn_spiller *s, sn_temp value, sn_temp name) {
  s->values[value].name = name;
  sn_push(s->p->env, &s->held, value);
  sn_pressure_add(&s->pressure, sn_temp_operand(s->p, value));
}

static void let_go_at(struct sn_spiller *s, uint32_t index) {
  sn_temp value = s->held.items[index];
  s->values[value].name = 0;
  sn_pressure_remove(&s->pressure, sn_temp_operand(s->p, value));
  s->held.items[index] = *sn_top(&s->held);
  s->held.count--;
}

static void let_go(struct sn_spiller *s, sn_temp value) {
  uint32_t index = s->held.count - 1;
  while (s->held.items[index] != value)
    index--;
  let_go_at(s, index);
}

// One that needs no new store counts as twice as far, and one that needs no load as four times.
static uint64_t eagerness_to_leave(struct sn_spiller *s, sn_temp temp) {
  const struct sn_spill_value *value = &s->values[temp];
  if (sn_must_stay(s, temp))
    return 1;
  uint32_t shift = value->remake.op != SN_MOP_DELETED ? 2 : value->is_reloaded;
  return ((uint64_t)sn_use_distance(s, temp) + 1) << shift;
}

// Values that carry the current mark stay.
static void make_room(struct sn_spiller *s, struct sn_pressure wanted) {
  for (;;) {
    bool lacks_halves = s->pressure.half_units + wanted.half_units > s->limit.half_units;
    if (!lacks_halves && s->pressure.units + wanted.units <= s->limit.units)
      return;
    uint32_t best = 0;
    uint64_t most = 0;
    for (uint32_t i = 0; i < s->held.count; i++) {
      sn_temp value = s->held.items[i];
      if (s->values[value].mark == s->mark || (lacks_halves && s->p->temps.items[value].units != 1))
        continue;
      uint64_t eagerness = eagerness_to_leave(s, value);
      best = eagerness > most ? i : best;
      most = SN_MAX(most, eagerness);
    }
    if (!most)
      sn_fail(s->p->env, SINTER_ERROR_LIMIT,
              "one instruction needs more than the %u registers that the program may use",
              s->p->register_limit / 2);
    let_go_at(s, best);
  }
}

struct sn_operand sn_reload(struct sn_spiller *s, sn_temp temp) {
  struct sn_machine *p = s->p;
  struct sn_spill_value *value = &s->values[temp];
  struct sn_operand name = sn_temp_operand(p, temp);
  name = sn_new_temp(p, sn_is_half(name), name.components);
  if (value->remake.op != SN_MOP_DELETED) {
    struct sn_operand src = *sn_srcs(p, &value->remake);
    uint32_t result = 0;
    while (sn_dsts(p, &value->remake)[result].value != temp)
      result++;
    if (result)
      src = p->target->source_of_result(p, src, result);
    struct sn_minstr *move = sn_append(p, value->remake.op, &name, 1, &src, 1);
    move->data = value->remake.data;
    move->flags = value->remake.flags;
  } else {
    struct sn_minstr *reload = sn_append(p, SN_MOP_RELOAD, &name, 1, NULL, 0);
    reload->data = value->slot;
    reload->reads = SN_PRIVATE;
    value->is_reloaded = true;
  }
  return name;
}

void sn_store(struct sn_spiller *s, struct sn_operand name, sn_temp slot) {
  struct sn_minstr *store = sn_append(s->p, SN_MOP_SPILL, NULL, 0, &name, 1);
  store->data = slot;
  store->writes = SN_PRIVATE;
}

// ---- The walk ----

static void bring_sources(struct sn_spiller *s, const struct sn_minstr *instr) {
  s->mark++;
  for (uint32_t i = 0; i < instr->num_srcs; i++)
    if (sn_is_temp(sn_srcs(s->p, instr)[i]))
      s->values[sn_srcs(s->p, instr)[i].value].mark = s->mark;
  for (uint32_t i = 0; i < instr->num_srcs; i++) {
    struct sn_operand src = sn_srcs(s->p, instr)[i];
    if (!sn_is_temp(src) || s->values[src.value].name)
      continue;
    struct sn_pressure wanted = {0};
    sn_pressure_add(&wanted, src);
    make_room(s, wanted);
    sn_take_in(s, src.value, sn_reload(s, src.value).value);
  }
}

static void spill_round(struct sn_spiller *s, const struct sn_minstr *instr) {
  bring_sources(s, instr);
  const struct sn_operand *dsts = sn_dsts(s->p, instr);
  struct sn_operand *srcs = sn_srcs(s->p, instr);
  struct sn_pressure early = {0};
  struct sn_pressure all = {0};
  for (uint32_t i = 0; i < instr->num_dsts; i++) {
    if (sn_is_temp(dsts[i]))
      sn_pressure_add(&all, dsts[i]);
    if (sn_is_temp(dsts[i]) && sn_is_written_early(s->p, instr, dsts[i]))
      sn_pressure_add(&early, dsts[i]);
  }
  make_room(s, early);
  for (uint32_t i = 0; i < instr->num_srcs; i++) {
    struct sn_operand src = srcs[i];
    if (sn_is_temp(src))
      srcs[i].value = s->values[src.value].name;
    if (sn_dies(src))
      let_go(s, src.value);
  }
  s->mark++;
  s->position++;
  make_room(s, all);
  for (uint32_t i = 0; i < instr->num_dsts; i++)
    if (sn_is_temp(dsts[i]) && !sn_dies(dsts[i]))
      sn_take_in(s, dsts[i].value, dsts[i].value);
  sn_keep(s->p, instr);
}

static void inherit(struct sn_spiller *s, uint32_t from) {
  for (uint32_t i = s->blocks[from].exit.first; i < s->blocks[from].exit.end; i++)
    if (sn_is_live_in(&s->live, s->block, s->residents.items[i].value))
      sn_take_in(s, s->residents.items[i].value, s->residents.items[i].name);
}

static void walk_block(struct sn_spiller *s) {
  struct sn_machine *p = s->p;
  struct sn_spill_block *block = &s->blocks[s->block];
  const struct sn_mblock *node = &p->blocks.items[s->block];
  struct sn_minstrs old = sn_rewrite_block(p, s->block);
  s->position = block->positions.first;
  if (node->num_predecessors > 1 || block->phis.end > block->phis.first)
    sn_spill_enter_join(s, old);
  else if (node->num_predecessors)
    inherit(s, sn_mpredecessor(p, s->block, 0));
  for (uint32_t i = 0; i < old.count; i++) {
    s->position = block->positions.first + i;
    if (old.items[i].op == SN_MOP_JUMP) {
      s->mark++;
      make_room(s, sn_staging_room(s, node->successors[0]));
    }
    if (old.items[i].op != SN_MOP_PHI && old.items[i].op != SN_MOP_DELETED)
      spill_round(s, &old.items[i]);
  }
  block->exit.first = s->residents.count;
  while (s->held.count) {
    sn_temp value = *sn_top(&s->held);
    sn_push(p->env, &s->residents, (struct sn_resident){value, s->values[value].name, 0, false});
    let_go_at(s, s->held.count - 1);
  }
  block->exit.end = s->residents.count;
}

static void store_results(struct sn_spiller *s, const struct sn_minstr *instr) {
  for (uint32_t i = 0; i < instr->num_dsts; i++) {
    struct sn_operand dst = sn_dsts(s->p, instr)[i];
    if (sn_is_temp(dst) && dst.value < s->num_values && s->values[dst.value].is_reloaded)
      sn_store(s, sn_temp_operand(s->p, dst.value), dst.value);
  }
}

static void add_stores(struct sn_spiller *s) {
  sn_rewrite_begin(s->p);
  for (uint32_t block = 0; block < s->p->blocks.count; block++) {
    struct sn_minstrs old = sn_rewrite_block(s->p, block);
    for (uint32_t i = 0, stored = 0; i < old.count; i++) {
      sn_keep(s->p, &old.items[i]);
      while (stored <= i && (i + 1 == old.count || old.items[i + 1].op != SN_MOP_PHI))
        store_results(s, &old.items[stored++]);
    }
  }
  sn_rewrite_end(s->p);
}

// ---- Setting up ----

static void note_definitions(struct sn_spiller *s, struct sn_spill_block *block) {
  block->phis.first = s->phis.count;
  for (uint32_t at = block->positions.first; at < block->positions.end; at++) {
    const struct sn_minstr *instr = &s->p->instrs.items[at];
    const struct sn_operand *dsts = sn_dsts(s->p, instr);
    if (instr->op == SN_MOP_PHI && !sn_dies(*dsts))
      sn_push(s->p->env, &s->phis, *instr);
    for (uint32_t i = 0; instr->op != SN_MOP_DELETED && i < instr->num_dsts; i++) {
      if (!sn_is_temp(dsts[i]))
        continue;
      s->values[dsts[i].value] = (struct sn_spill_value){.slot = dsts[i].value, .defined = at};
      if (sn_can_remake(s->p, instr))
        s->values[dsts[i].value].remake = *instr;
    }
  }
  block->phis.end = s->phis.count;
}

static void survey(struct sn_spiller *s, const struct sn_pressure *peaks) {
  const struct sn_machine *p = s->p;
  s->num_values = p->temps.count;
  s->values = sn_scratch_zeroed(p->env, struct sn_spill_value, s->num_values + 1);
  s->blocks = sn_scratch_zeroed(p->env, struct sn_spill_block, p->blocks.count + 1);
  struct SN_VECTOR(struct sn_span) loops = {0};
  for (uint32_t index = 0; index < p->blocks.count; index++) {
    struct sn_spill_block *block = &s->blocks[index];
    block->positions = (struct sn_span){p->blocks.items[index].first, p->blocks.items[index].end};
    while (loops.count && sn_top(&loops)->end <= block->positions.first)
      loops.count--;
    uint32_t latch_end = sn_latch_end(p, index);
    if (latch_end)
      sn_push(p->env, &loops,
              (struct sn_span){block->positions.first, p->blocks.items[latch_end - 1].end});
    if (loops.count)
      block->loop = *sn_top(&loops);
    block[1].crowded_before = block->crowded_before + !sn_pressure_fits(peaks[index], s->limit);
    note_definitions(s, block);
  }
  list_uses(s);
}

bool sn_machine_spill(struct sn_machine *p) {
  uint32_t units = SN_MIN(p->register_limit, SN_MOST_REGISTER_UNITS) & ~1U;
  struct sn_spiller s = {.p = p, .limit = {units, p->target->half_units}};
  if (p->fits_registers || sn_pressure_fits(sn_machine_pressure_bound(p), s.limit))
    return false;
  s.live = sn_machine_liveness(p);
  struct sn_pressure *peaks = sn_scratch(p->env, struct sn_pressure, p->blocks.count);
  if (sn_pressure_fits(sn_machine_pressure(p, &s.live, peaks), s.limit))
    return false;
  s.limit.units -= SN_MIN(units, p->target->spill_units);
  p->register_limit = s.limit.units; // assignment must leave them free too
  survey(&s, peaks);
  sn_rewrite_begin(p);
  for (s.block = 0; s.block < p->blocks.count; s.block++)
    walk_block(&s);
  sn_rewrite_end(p);
  sn_couple_edges(&s);
  add_stores(&s);
  sn_machine_dead_code(p); // moves that were made again before their first use
  sn_lay_out_slots(p);
  p->register_limit = s.limit.units;
  return true;
}
