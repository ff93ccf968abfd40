#include "compiler/analysis/liveness.h"

#include "compiler/analysis/loops.h"

static struct sn_value_life *life_of(const struct sn_liveness *l, sn_value v) {
  return &l->values[sn_index(l->m, v)];
}

// Returns the next free position.
static uint32_t number_block(struct sn_liveness *l, sn_block block, uint32_t start) {
  const struct sn_module *m = l->m;
  l->blocks[sn_block_index(m, block)].start = start;
  uint32_t position = start + 1;
  sn_for_instrs (m, v, block) {
    position += sn_op(m, v) != SN_OP_PHI;
    life_of(l, v)->position = position;
    for (uint32_t slot = 0; slot < sn_num_srcs(m, v); slot++)
      life_of(l, sn_src_value(m, v, slot))->first_use++;
  }
  for (uint32_t slot = 0; slot < sn_num_preds(m, block); slot++) {
    uint32_t *first = &l->blocks[sn_block_index(m, sn_pred_block(m, block, slot))].first_edge;
    sn_push(m->env, &l->edges, (struct sn_edge){block, slot, *first});
    *first = l->edges.count - 1;
  }
  return position + 1;
}

static void add_use(struct sn_liveness *l, sn_value v, sn_value user, sn_value *last_users) {
  struct sn_value_life *life = life_of(l, v);
  l->uses[life->first_use + life->num_uses++] = sn_position(l, user);
  last_users[sn_index(l->m, v)] = user;
}

static void add_uses(struct sn_liveness *l, sn_block block, sn_value *last_users) {
  const struct sn_module *m = l->m;
  for (sn_value v = sn_first_after_phis(m, block); v; v = sn_next(m, v)) {
    for (uint32_t slot = 0; slot < sn_num_srcs(m, v); slot++)
      add_use(l, sn_src_value(m, v, slot), v, last_users);
  }
  sn_for_edges (l, edge, block) {
    sn_for_phis (m, phi, edge->target)
      add_use(l, sn_src_value(m, phi, edge->slot), sn_last_instr(m, block), last_users);
  }
}

// A value lives to the end of each loop that uses it and does not define it.
static uint32_t end_of_life(const struct sn_liveness *l, uint32_t definition, sn_value last_user) {
  const struct sn_module *m = l->m;
  uint32_t end = sn_position(l, last_user);
  sn_region loop = sn_loop_place(m, sn_block_of(m, last_user)).loop;
  for (uint32_t steps = 0; loop && sn_position(l, loop) > definition; steps++) {
    if (steps == SN_LIVENESS_BUDGET)
      return UINT32_MAX;
    end = sn_start_position(l, sn_merge_block(m, loop));
    loop = sn_loop_place(m, sn_block_of(m, loop)).loop;
  }
  return end;
}

struct sn_liveness sn_compute_liveness(struct sn_module *m) {
  sn_require_loops(m);
  struct sn_liveness l = {.m = m,
                          .blocks = sn_scratch_zeroed(m->env, struct sn_block_life, m->num_blocks),
                          .values = sn_scratch_zeroed(m->env, struct sn_value_life, m->num_values)};
  sn_push(m->env, &l.edges, (struct sn_edge){0});
  uint32_t position = 1;
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function)
      position = number_block(&l, block, position);
  }
  // So far `first_use` has counted them.
  uint32_t total = 0;
  for (uint32_t i = 0; i < m->num_values; i++) {
    uint32_t count = l.values[i].first_use;
    l.values[i].first_use = total;
    total += count;
  }
  l.uses = sn_scratch(m->env, uint32_t, total);
  sn_value *last_users = sn_scratch_zeroed(m->env, sn_value, m->num_values);
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function)
      add_uses(&l, block, last_users);
  }
  for (uint32_t i = 0; i < m->num_values; i++) {
    if (last_users[i])
      l.values[i].end = end_of_life(&l, l.values[i].position, last_users[i]);
  }
  return l;
}

static bool is_used_in_rest_of(const struct sn_liveness *l, const struct sn_value_life *life,
                               sn_block block, uint32_t position) {
  const uint32_t *uses = l->uses + life->first_use;
  uint32_t low = 0;
  for (uint32_t high = life->num_uses; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (uses[middle] > position)
      high = middle;
    else
      low = middle + 1;
  }
  return low < life->num_uses && uses[low] <= sn_position(l, sn_last_instr(l->m, block));
}

// Searches forwards for a use. Only a back edge to a head at or before the definition could lead
// through it again, and no use follows the value's end, so the search stays between the two.
bool sn_is_live_after(struct sn_liveness *l, sn_value v, sn_block block, uint32_t position) {
  const struct sn_value_life *life = life_of(l, v);
  if (position >= life->end)
    return false;
  sn_block stack[SN_LIVENESS_BUDGET];
  uint32_t depth = 0;
  uint32_t budget = SN_LIVENESS_BUDGET;
  l->num_queries++;
  while (!is_used_in_rest_of(l, life, block, position)) {
    sn_for_edges (l, edge, block) {
      if (!budget--)
        return true;
      struct sn_block_life *next = &l->blocks[sn_block_index(l->m, edge->target)];
      if (next->last_query != l->num_queries && next->start > life->position &&
          next->start < life->end)
        stack[depth++] = edge->target;
      next->last_query = l->num_queries;
    }
    if (!depth)
      return false;
    block = stack[--depth];
    position = sn_start_position(l, block);
  }
  return true;
}
