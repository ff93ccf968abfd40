// Liveness in two backward sweeps, with no iteration.
//
// The first ignores backward edges. In SSA form, what is then live into a loop is live all round
// it, and so round the loops within it. That gives every backward edge its set, and the second
// sweep, which need visit only the blocks of loops, is final.
#include "compiler/machine/liveness.h"

struct sweep {
  struct sn_machine *p;
  struct sn_live_temps live;
  sn_temp_set *round; // for a loop's first block, what is live along its backward edges
  uint32_t *seen;     // for each temporary: `visit` below a use, one more above its definition
  uint32_t visit;
  struct sn_words used; // in this block, and not live out of it
};

static void mark(struct sn_operand *operand, bool last) {
  operand->flags = (operand->flags & ~SN_LAST_USE) | (last ? SN_LAST_USE : 0);
}

static sn_temp_set live_along(const struct sweep *s, uint32_t from, uint32_t to) {
  if (to == SN_NO_INDEX)
    return 0;
  return to > from ? s->live.in[to] : s->round[to];
}

static sn_temp_set find_live_out(struct sweep *s, uint32_t block) {
  const struct sn_machine *p = s->p;
  struct sn_temp_sets *sets = &s->live.sets;
  const uint32_t *to = p->blocks.items[block].successors;
  sn_temp_set through = live_along(s, block, to[0]);
  if (to[0] == SN_NO_INDEX || to[1] != SN_NO_INDEX)
    return sn_temp_set_union(sets, through, live_along(s, block, to[1]));
  sn_temp_set out = through;
  for (const struct sn_minstr *phi = &p->instrs.items[p->blocks.items[to[0]].first];
       phi->op == SN_MOP_PHI || phi->op == SN_MOP_DELETED; phi++) {
    if (phi->op == SN_MOP_DELETED)
      continue;
    struct sn_operand *src = &sn_srcs(p, phi)[sn_phi_slot(p, block)];
    if (sn_is_temp(*src)) {
      mark(src, !sn_temp_set_has(sets, through, src->value));
      out = sn_temp_set_put(sets, out, src->value, true);
    }
  }
  return out;
}

static SN_ALWAYS_INLINE sn_temp_set step_back(struct sweep *s, const struct sn_minstr *instr,
                                              sn_temp_set set) {
  struct sn_operand *dsts = sn_dsts(s->p, instr);
  for (struct sn_operand *dst = dsts; dst < dsts + instr->num_dsts; dst++) {
    if (!sn_is_temp(*dst))
      continue;
    bool leaves = sn_temp_set_has(&s->live.sets, set, dst->value);
    mark(dst, !leaves && s->seen[dst->value] != s->visit);
    s->seen[dst->value] = s->visit + 1;
    if (leaves)
      set = sn_temp_set_put(&s->live.sets, set, dst->value, false);
  }
  for (uint32_t i = instr->op == SN_MOP_PHI ? 0 : instr->num_srcs; i-- > 0;) {
    struct sn_operand *src = dsts + instr->num_dsts + i;
    if (!sn_is_temp(*src))
      continue;
    bool last = s->seen[src->value] != s->visit && !sn_temp_set_has(&s->live.sets, set, src->value);
    s->seen[src->value] = s->visit;
    mark(src, last);
    if (last)
      s->used.items[s->used.count++] = src->value;
  }
  return set;
}

static void sweep_block(struct sweep *s, uint32_t block) {
  const struct sn_machine *p = s->p;
  sn_temp_set set = s->live.out[block] = find_live_out(s, block);
  sn_temp_sets_freeze(&s->live.sets);
  s->visit += 2;
  s->used.count = 0;
  const struct sn_minstr *first = &p->instrs.items[p->blocks.items[block].first];
  for (const struct sn_minstr *end = &p->instrs.items[p->blocks.items[block].end]; end > first;
       end--)
    if (end[-1].op != SN_MOP_DELETED)
      set = step_back(s, end - 1, set);
  for (uint32_t i = 0; i < s->used.count; i++)
    if (s->seen[s->used.items[i]] == s->visit)
      set = sn_temp_set_put(&s->live.sets, set, s->used.items[i], true);
  s->live.in[block] = set;
  sn_temp_sets_freeze(&s->live.sets);
}

static void sweep_loops(struct sweep *s) {
  uint32_t first_in_loop = SN_NO_INDEX;
  for (uint32_t block = s->p->blocks.count; block-- > 0;) {
    const uint32_t *to = s->p->blocks.items[block].successors;
    if (SN_MIN(to[0], to[1]) <= block)
      first_in_loop = SN_MIN(first_in_loop, SN_MIN(to[0], to[1]));
    if (block >= first_in_loop)
      sweep_block(s, block);
  }
}

// False if there is no loop.
static bool close_loops(struct sweep *s) {
  struct sn_words open = {0};
  for (uint32_t block = 0; block < s->p->blocks.count; block++) {
    if (!sn_latch_end(s->p, block))
      continue;
    while (open.count && sn_latch_end(s->p, *sn_top(&open)) <= block)
      open.count--;
    sn_temp_set outer = open.count ? s->round[*sn_top(&open)] : 0;
    s->round[block] = sn_temp_set_union(&s->live.sets, s->live.in[block], outer);
    sn_push(s->p->env, &open, block);
  }
  sn_temp_sets_freeze(&s->live.sets);
  return open.count;
}

struct sn_live_temps sn_machine_liveness(struct sn_machine *p) {
  struct sweep s = {
      .p = p,
      .live = {sn_temp_sets_make(p->env, p->temps.count),
               sn_scratch(p->env, sn_temp_set, p->blocks.count),
               sn_scratch(p->env, sn_temp_set, p->blocks.count)},
      .round = sn_scratch_zeroed(p->env, sn_temp_set, p->blocks.count),
      .seen = sn_scratch_zeroed(p->env, uint32_t, p->temps.count),
      .used.items = sn_scratch(p->env, uint32_t, p->temps.count),
  };
  for (uint32_t block = p->blocks.count; block-- > 0;)
    sweep_block(&s, block);
  if (close_loops(&s))
    sweep_loops(&s);
  return s.live;
}
