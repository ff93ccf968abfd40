// Blocks, regions and their layout.
#include "compiler/ir/cf_internal.h"

sn_block sn_arm_end(const struct sn_module *m, sn_block block) {
  for (sn_block next = sn_next_in_arm(m, block); next; next = sn_next_in_arm(m, next))
    block = next;
  return block;
}

sn_block sn_arm_taken(const struct sn_module *m, sn_region region, uint64_t selector) {
  if (sn_op(m, region) == SN_OP_IF)
    return selector ? sn_first_arm(m, region) : sn_second_arm(m, region);
  sn_block taken = SN_NO_BLOCK;
  sn_for_arms (m, arm, region) {
    for (uint32_t i = 0; i < sn_num_case_values(m, arm); i++) {
      if (sn_case_value(m, arm, i) == selector)
        return arm;
    }
    taken = sn_case_is_default(m, arm) ? arm : taken;
  }
  return taken;
}

sn_block sn_find_jump_target(const struct sn_module *m, sn_value jump) {
  sn_region region = sn_jump_region(m, jump);
  switch (sn_op(m, jump)) {
  case SN_OP_CONTINUE:
    return sn_second_arm(m, region);
  case SN_OP_REPEAT:
    return sn_first_arm(m, region);
  default: {
    sn_block block = sn_block_of(m, jump);
    while (sn_block_region(m, block) != region)
      block = sn_block_of(m, sn_block_region(m, block));
    return sn_next_block(m, sn_arm_end(m, block));
  }
  }
}

sn_value sn_function_of(const struct sn_module *m, sn_block block) {
  sn_region region = sn_block_region(m, block);
  while (region && sn_op(m, region) != SN_OP_FUNCTION)
    region = sn_parent_region(m, region);
  return region;
}

sn_block sn_create_block(struct sn_module *m, sn_region region, enum sn_role role) {
  sn_block block = sn_heap_allocate(&m->heap, sn_node_bytes(sizeof(struct sn_block)));
  SN_HEAT_MARK(m, sn_block_node(m, block), SN_HEAT_BLOCK, sizeof(struct sn_block), 1);
  *sn_block_node(m, block) = (struct sn_block){
      .region = region, .index = m->num_blocks++, .role = role, .preds.capacity = 2};
  return block;
}

sn_block sn_insert_block_after(struct sn_module *m, sn_block after, sn_region region,
                               enum sn_role role) {
  sn_block block = sn_create_block(m, region, role);
  sn_block next = sn_next_block(m, after);
  sn_block_node(m, block)->prev = after;
  sn_block_node(m, block)->next = next;
  sn_block_node(m, after)->next = block;
  // A function's last block lies directly in it.
  *(next ? &sn_block_node(m, next)->prev : &sn_region_node(m, region)->merge) = block;
  return block;
}

sn_value sn_add_function(struct sn_module *m, sn_type type, uint32_t control) {
  sn_value function = sn_create(
      m, &(struct sn_expr){
             .op = SN_OP_FUNCTION, .type = type, .num_literals = 1, .literals = &control});
  sn_insert(m, function, m->functions, SN_NO_VALUE);
  sn_block locals = sn_create_block(m, function, SN_ROLE_LIST);
  sn_region_node(m, function)->second = locals;
  sn_insert_block_after(m, locals, function, SN_ROLE_FIRST);
  return function;
}

void sn_hand_over_start(struct sn_module *m, sn_block to, sn_block from) {
  struct sn_block *heir = sn_block_node(m, to);
  struct sn_block *old = sn_block_node(m, from);
  if (old->role == SN_ROLE_SECOND)
    sn_region_node(m, old->region)->second = to;
  else if (old->role == SN_ROLE_MERGE)
    sn_region_node(m, sn_region_before(m, old->prev == to ? to : from))->merge = to;
  heir->role = old->role;
  heir->label = old->label;
  heir->preds = old->preds;
  old->role = SN_ROLE_MERGE;
  old->label = SN_NO_VALUE;
  old->preds = (struct sn_preds){.capacity = 2};
}

void sn_move_instrs(struct sn_module *m, sn_value first, sn_value last, sn_block to,
                    sn_value before) {
  struct sn_block *from = sn_block_node(m, sn_block_of(m, first));
  sn_value prev = sn_prev(m, first);
  sn_value end = sn_next(m, last);
  *(prev ? &sn_instr_node(m, prev)->next : &from->first) = end;
  *(end ? &sn_instr_node(m, end)->prev : &from->last) = prev;
  for (sn_value v = first; v != end; v = sn_next(m, v))
    sn_instr_node(m, v)->block = to;
  struct sn_block *list = sn_block_node(m, to);
  sn_value *backward = before ? &sn_instr_node(m, before)->prev : &list->last;
  *(*backward ? &sn_instr_node(m, *backward)->next : &list->first) = first;
  sn_instr_node(m, first)->prev = *backward;
  sn_instr_node(m, last)->next = before;
  *backward = last;
}

// Walks both ways at once, so it costs only as much as the shorter side.
static bool tail_is_shorter(const struct sn_module *m, sn_value first_of_tail) {
  sn_value forward = first_of_tail;
  for (sn_value back = first_of_tail; forward && back; back = sn_prev(m, back))
    forward = sn_next(m, forward);
  return !forward;
}

sn_block sn_split_block(struct sn_module *m, sn_block block, sn_value before) {
  sn_region region = sn_block_region(m, block);
  if (tail_is_shorter(m, before)) {
    sn_block tail = sn_insert_block_after(m, block, region, SN_ROLE_MERGE);
    if (before)
      sn_move_instrs(m, before, sn_last_instr(m, block), tail, SN_NO_VALUE);
    return tail;
  }
  sn_block head = sn_insert_block_after(m, sn_prev_block(m, block), region, SN_ROLE_MERGE);
  sn_hand_over_start(m, head, block);
  if (sn_prev(m, before))
    sn_move_instrs(m, sn_first_instr(m, block), sn_prev(m, before), head, SN_NO_VALUE);
  return block;
}

static sn_block add_arm(struct sn_module *m, sn_region region, enum sn_role role, bool entered) {
  sn_block last = sn_prev_block(m, sn_merge_block(m, region));
  sn_block arm = sn_insert_block_after(m, last, region, role);
  if (entered)
    sn_add_edge(m, arm, region);
  return arm;
}

sn_region sn_add_region(struct sn_module *m, sn_block block, sn_value before,
                        const struct sn_expr *opener) {
  sn_block merge = sn_split_block(m, block, before);
  sn_region region = sn_create(m, opener);
  sn_insert(m, region, sn_prev_block(m, merge), SN_NO_VALUE);
  sn_region_node(m, region)->merge = merge;
  if (opener->op != SN_OP_SWITCH)
    add_arm(m, region, SN_ROLE_FIRST, true);
  if (opener->op == SN_OP_IF || opener->op == SN_OP_LOOP) {
    sn_block second = add_arm(m, region, SN_ROLE_SECOND, opener->op == SN_OP_IF);
    sn_region_node(m, region)->second = second;
  }
  return region;
}

sn_block sn_add_case(struct sn_module *m, sn_region region) {
  return add_arm(m, region, SN_ROLE_CASE, true);
}

void sn_set_case(struct sn_module *m, sn_block block, bool is_default, const uint64_t *values,
                 uint32_t count) {
  sn_value label = sn_allocate_instr(m, SN_OP_CASE, SN_NO_VALUE, 0, 1 + 2 * count, 0);
  uint32_t *words = sn_literals(m, label);
  *words++ = is_default;
  for (uint32_t i = 0; i < count; i++) {
    *words++ = (uint32_t)values[i];
    *words++ = (uint32_t)(values[i] >> 32);
  }
  if (sn_case_label(m, block))
    sn_delete(m, sn_case_label(m, block));
  sn_block_node(m, block)->label = label;
}
