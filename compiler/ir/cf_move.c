// Moving whole stretches of blocks. Jumps keep their targets and slots, so no phi changes.
#include "compiler/ir/cf_internal.h"

static void adopt_arm(struct sn_module *m, sn_block first, sn_region region) {
  for (sn_block block = first; block; block = sn_next_in_arm(m, block))
    sn_block_node(m, block)->region = region;
}

void sn_move_body_into(struct sn_module *m, sn_value function, sn_region scope) {
  sn_block first = sn_entry_block(m, function);
  sn_block last = sn_last_block(m, function);
  sn_block empty = sn_first_arm(m, scope);
  sn_link_blocks(m, sn_locals(m, function), SN_NO_BLOCK);
  adopt_arm(m, first, scope);
  sn_link_blocks(m, last, sn_merge_block(m, scope));
  sn_link_blocks(m, empty, first);
  sn_join_with_next(m, empty);
}

void sn_swap_arms(struct sn_module *m, sn_region branch) {
  sn_block first = sn_first_arm(m, branch);
  sn_block second = sn_second_arm(m, branch);
  sn_block first_end = sn_prev_block(m, second);
  sn_block second_end = sn_prev_block(m, sn_merge_block(m, branch));
  sn_link_blocks(m, sn_block_of(m, branch), second);
  sn_link_blocks(m, second_end, first);
  sn_link_blocks(m, first_end, sn_merge_block(m, branch));
  sn_block_node(m, first)->role = SN_ROLE_SECOND;
  sn_block_node(m, second)->role = SN_ROLE_FIRST;
  sn_region_node(m, branch)->second = first;
  if (sn_num_literals(m, branch) == 3) {
    uint32_t *weights = sn_literals(m, branch) + 1;
    uint32_t was_first = weights[0];
    weights[0] = weights[1];
    weights[1] = was_first;
  }
}

void sn_sink_tail_into_if(struct sn_module *m, sn_region branch) {
  sn_block tail = sn_merge_block(m, branch);
  sn_block tail_end = sn_arm_end(m, tail);
  sn_block arm_end = sn_pred_block(m, tail, 0);
  sn_block merge = sn_insert_block_after(m, tail_end, sn_block_region(m, tail), SN_ROLE_MERGE);
  sn_for_phis (m, phi, tail) {
    sn_replace_uses(m, phi, sn_src(m, phi, 0));
    sn_delete(m, phi);
  }
  sn_delete_jump(m, sn_last_instr(m, arm_end));
  sn_region_node(m, branch)->merge = merge;
  sn_link_blocks(m, sn_prev_block(m, tail), merge);
  sn_link_blocks(m, tail_end, sn_next_block(m, arm_end));
  sn_link_blocks(m, arm_end, tail);
  adopt_arm(m, tail, branch);
  sn_join_with_next(m, arm_end);
}

void sn_move_case(struct sn_module *m, sn_block arm, sn_block to) {
  sn_block first = sn_next_block(m, arm);
  sn_block last = sn_arm_end(m, arm);
  adopt_arm(m, sn_next_in_arm(m, arm), sn_block_region(m, to));
  sn_move_instrs(m, sn_first_instr(m, arm), sn_last_instr(m, arm), to, SN_NO_VALUE);
  if (last == arm)
    return;
  sn_link_blocks(m, arm, sn_next_block(m, last));
  sn_link_blocks(m, last, sn_next_block(m, to));
  sn_link_blocks(m, to, first);
}
