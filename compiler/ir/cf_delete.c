// Deleting arms, regions and functions, and merging the blocks that are left.
#include "compiler/ir/cf_internal.h"

static void delete_instrs_from(struct sn_module *m, sn_value first) {
  for (sn_value v = first, next; v; v = next) {
    next = sn_next(m, v);
    sn_delete(m, v);
  }
}

static void release_block(struct sn_module *m, sn_block block) {
  struct sn_block *node = sn_block_node(m, block);
  if (node->label)
    sn_delete(m, node->label);
  if (node->preds.capacity > 2)
    sn_heap_release(&m->heap, node->preds.items[0],
                    sn_node_bytes(node->preds.capacity * sizeof(sn_value)));
  sn_heap_release(&m->heap, block, sn_node_bytes(sizeof *node));
}

// Finding a jump's target needs the regions around it, so all edges go before any instruction does.
static void remove_edges(struct sn_module *m, sn_block first, sn_block end) {
  for (sn_block block = first; block != end; block = sn_next_block(m, block)) {
    sn_value last = sn_last_instr(m, block);
    if (sn_is(m, last, SN_JUMP))
      sn_remove_edge(m, sn_jump_target(m, last), sn_jump_slot(m, last));
  }
}

static void delete_blocks(struct sn_module *m, sn_block first, sn_block end) {
  for (sn_block block = first; block != end; block = sn_next_block(m, block)) {
    delete_instrs_from(m, sn_first_instr(m, block));
    release_block(m, block);
  }
}

static void delete_stretch(struct sn_module *m, sn_block first, sn_block end) {
  sn_block before = sn_prev_block(m, first);
  remove_edges(m, first, end);
  delete_blocks(m, first, end);
  sn_link_blocks(m, before, end);
}

static sn_block block_after_arm(const struct sn_module *m, sn_block block) {
  return sn_next_block(m, sn_arm_end(m, block));
}

// Deletes `first` and all that follows it in its arm, and leaves its block unfinished.
static void cut_arm(struct sn_module *m, sn_value first) {
  sn_block block = sn_block_of(m, first);
  sn_block end = block_after_arm(m, block);
  remove_edges(m, block, end);
  delete_instrs_from(m, first);
  delete_blocks(m, sn_next_block(m, block), end);
  sn_link_blocks(m, block, end);
}

bool sn_cut_unreachable(struct sn_module *m, sn_block block) {
  if (sn_op(m, sn_first_instr(m, block)) == SN_OP_UNREACHABLE)
    return false;
  cut_arm(m, sn_first_instr(m, block));
  sn_insert(m, sn_create(m, &(struct sn_expr){.op = SN_OP_UNREACHABLE}), block, SN_NO_VALUE);
  return true;
}

static void replace_phis_by_first_source(struct sn_module *m, sn_block block) {
  sn_for_phis (m, phi, block) {
    sn_replace_uses(m, phi, sn_src(m, phi, 0));
    sn_delete(m, phi);
  }
}

void sn_keep_only_arm(struct sn_module *m, sn_region region, sn_block arm) {
  sn_block merge = sn_merge_block(m, region);
  sn_block first = sn_first_arm(m, region);
  sn_block after = block_after_arm(m, arm);
  if (first != arm)
    delete_stretch(m, first, arm);
  if (after != merge)
    delete_stretch(m, after, merge);
  replace_phis_by_first_source(m, arm);
  struct sn_block *node = sn_block_node(m, arm);
  if (node->label)
    sn_delete(m, node->label);
  node->label = SN_NO_VALUE;
  node->role = SN_ROLE_FIRST;
  sn_truncate_srcs(m, region, 0);
  sn_instr_node(m, region)->num_literals = 0;
  sn_set_op(m, region, SN_OP_SCOPE);
  *sn_region_node(m, region) = (struct sn_region){.merge = merge};
}

static bool is_shorter(const struct sn_module *m, sn_block a, sn_block b) {
  sn_value in_a = sn_first_instr(m, a);
  for (sn_value in_b = sn_first_instr(m, b); in_a && in_b; in_b = sn_next(m, in_b))
    in_a = sn_next(m, in_a);
  return !in_a;
}

sn_block sn_join_with_next(struct sn_module *m, sn_block block) {
  sn_block next = sn_next_block(m, block);
  if (is_shorter(m, next, block)) {
    if (sn_first_instr(m, next))
      sn_move_instrs(m, sn_first_instr(m, next), sn_last_instr(m, next), block, SN_NO_VALUE);
    sn_link_blocks(m, block, sn_next_block(m, next));
    release_block(m, next);
    return block;
  }
  if (sn_first_instr(m, block)) {
    sn_move_instrs(m, sn_first_instr(m, block), sn_last_instr(m, block), next,
                   sn_first_instr(m, next));
  }
  struct sn_preds spare = sn_block_node(m, next)->preds;
  sn_hand_over_start(m, next, block);
  sn_block_node(m, block)->preds = spare;
  sn_link_blocks(m, sn_prev_block(m, block), next);
  release_block(m, block);
  return next;
}

sn_block sn_delete_region(struct sn_module *m, sn_region region) {
  sn_block header = sn_block_of(m, region);
  sn_block merge = sn_merge_block(m, region);
  sn_for_phis (m, phi, merge)
    sn_delete(m, phi);
  delete_stretch(m, sn_next_block(m, header), merge);
  sn_delete(m, region);
  return sn_join_with_next(m, header);
}

sn_block sn_dissolve_scope(struct sn_module *m, sn_region scope) {
  sn_block header = sn_block_of(m, scope);
  sn_block merge = sn_merge_block(m, scope);
  sn_block last = sn_prev_block(m, merge);
  sn_region outer = sn_block_region(m, header);
  bool rejoins = sn_num_preds(m, merge);
  sn_block end = rejoins ? merge : block_after_arm(m, merge);
  if (rejoins) {
    replace_phis_by_first_source(m, merge);
    sn_delete_jump(m, sn_last_instr(m, last));
  } else {
    remove_edges(m, merge, end);
    delete_blocks(m, merge, end);
  }
  sn_block body = sn_first_arm(m, scope);
  for (sn_block block = body; block; block = sn_next_in_arm(m, block))
    sn_block_node(m, block)->region = outer;
  sn_link_blocks(m, last, end);
  replace_phis_by_first_source(m, body);
  sn_delete(m, scope);
  sn_block joined = sn_join_with_next(m, header);
  last = last == body ? joined : last;
  return rejoins ? sn_join_with_next(m, last) : last;
}

void sn_delete_function(struct sn_module *m, sn_value function) {
  delete_blocks(m, sn_locals(m, function), SN_NO_BLOCK);
  sn_delete(m, function);
}
