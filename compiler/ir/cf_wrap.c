// Putting scopes around code that exists. Jumps keep their targets and slots, so no phi changes.
#include "compiler/ir/cf_internal.h"

// Ends `header` with a scope whose body starts at the next block.
static sn_region open_scope(struct sn_module *m, sn_block header, sn_block merge) {
  sn_region scope = sn_create(m, &(struct sn_expr){.op = SN_OP_SCOPE});
  sn_insert(m, scope, header, SN_NO_VALUE);
  sn_region_node(m, scope)->merge = merge;
  sn_block body = sn_next_block(m, header);
  sn_block_node(m, body)->role = SN_ROLE_FIRST;
  sn_add_edge(m, body, scope);
  for (sn_block block = body; block; block = sn_next_in_arm(m, block))
    sn_block_node(m, block)->region = scope;
  return scope;
}

static void turn_into_breaks(struct sn_module *m, sn_region region, sn_opcode jump_op,
                             sn_region scope) {
  sn_for_uses (m, use, region) {
    sn_value jump = sn_user(m, use);
    if (sn_op(m, jump) == jump_op) {
      sn_set_op(m, jump, SN_OP_BREAK);
      sn_set_use(m, use, sn_whole(scope));
    }
  }
}

sn_region sn_wrap_in_scope(struct sn_module *m, sn_region region) {
  sn_block merge = sn_merge_block(m, region);
  sn_block header = sn_block_of(m, region);
  sn_region outer = sn_block_region(m, header);
  sn_move_instrs(m, region, region, sn_insert_block_after(m, header, outer, SN_ROLE_FIRST),
                 SN_NO_VALUE);
  sn_block inner_merge = sn_insert_block_after(m, sn_prev_block(m, merge), outer, SN_ROLE_MERGE);
  sn_region_node(m, region)->merge = inner_merge;
  sn_region scope = open_scope(m, header, merge);
  turn_into_breaks(m, region, SN_OP_BREAK, scope);
  return scope;
}

sn_region sn_empty_continue_part(struct sn_module *m, sn_region loop) {
  sn_block part = sn_second_arm(m, loop);
  sn_block end = sn_arm_end(m, part);
  sn_block body =
      sn_split_block(m, sn_first_arm(m, loop), sn_first_after_phis(m, sn_first_arm(m, loop)));
  sn_region scope = open_scope(m, sn_prev_block(m, body), part);
  sn_block_node(m, part)->role = SN_ROLE_MERGE;
  turn_into_breaks(m, loop, SN_OP_CONTINUE, scope);

  sn_block empty = sn_insert_block_after(m, end, loop, SN_ROLE_SECOND);
  sn_region_node(m, loop)->second = empty;
  sn_value last = sn_last_instr(m, end);
  if (sn_op(m, last) == SN_OP_REPEAT) {
    sn_move_instrs(m, last, last, empty, SN_NO_VALUE);
    sn_add_jump(m, end, SN_OP_CONTINUE, loop);
  } else {
    sn_insert(m, sn_create(m, &(struct sn_expr){.op = SN_OP_UNREACHABLE}), empty, SN_NO_VALUE);
  }
  return scope;
}
