#include "compiler/opt/clone_code.h"

#include "compiler/analysis/exits.h"
#include "compiler/opt/fold.h"

static sn_block *copy_of_block(struct sn_cloner *cloner, sn_block block) {
  uint32_t index = sn_block_index(cloner->b.m, block);
  return sn_entry(cloner->b.m->env, &cloner->blocks, index);
}

static uint32_t *original_slot(struct sn_cloner *cloner, sn_value terminator) {
  uint32_t index = sn_index(cloner->b.m, terminator);
  return sn_entry(cloner->b.m->env, &cloner->slots, index);
}

// Most of a function that is not yet in SSA form is loads, stores and derefs, which go straight
// from node to node.
static sn_value copy_unfolded(struct sn_cloner *cloner, sn_value v) {
  struct sn_module *m = cloner->b.m;
  uint32_t num_literals = sn_num_literals(m, v);
  sn_value copy =
      sn_allocate_instr(m, sn_op(m, v), sn_type_of(m, v), sn_num_srcs(m, v), num_literals, 0);
  uint32_t slot = 0;
  sn_for_srcs (m, use, v)
    sn_init_src(m, copy, slot++, sn_mapped(cloner, sn_use_ref(m, use)));
  for (uint32_t i = 0; i < num_literals; i++)
    sn_literals(m, copy)[i] = sn_literal(m, v, i);
  if (SN_UNLIKELY(sn_flags(m, v))) {
    sn_set_flags(m, copy, sn_flags(m, v));
    if (sn_flags(m, v) & SN_DECORATED)
      sn_copy_notes(m, copy, v, SN_DECORATED);
  }
  return sn_place(&cloner->b, copy);
}

void sn_clone_instr(struct sn_cloner *cloner, sn_value v) {
  struct sn_builder *b = &cloner->b;
  struct sn_module *m = b->m;
  sn_ref srcs[8];
  b->location = sn_location(m, v);
  if (sn_is(m, v, SN_NEVER_FOLDS) || sn_flags(m, v) & SN_DECORATED ||
      sn_num_srcs(m, v) > SN_COUNT(srcs)) {
    sn_map_value(cloner, v, sn_whole(copy_unfolded(cloner, v)));
    return;
  }
  struct sn_expr expr = sn_expr_of(m, v, srcs);
  for (uint32_t i = 0; i < expr.num_srcs; i++)
    srcs[i] = sn_forward(m, sn_mapped(cloner, srcs[i]));
  sn_map_value(cloner, v, sn_build(b, &expr));
}

static void fill_phis(struct sn_cloner *cloner, sn_block original, sn_block copy, uint32_t first) {
  struct sn_module *m = cloner->b.m;
  sn_for_phis (m, phi, original) {
    sn_value new_phi = sn_mapped(cloner, sn_whole(phi)).value;
    for (uint32_t slot = first; slot < sn_num_preds(m, copy); slot++) {
      sn_ref src = sn_src(m, phi, *original_slot(cloner, sn_pred(m, copy, slot)));
      sn_set_src(m, new_phi, slot, sn_mapped(cloner, src));
    }
  }
}

static void clone_phis(struct sn_cloner *cloner, sn_block original) {
  struct sn_module *m = cloner->b.m;
  sn_for_phis (m, phi, original) {
    sn_value copy = sn_add_phi(m, cloner->b.block, SN_NO_VALUE, sn_type_of(m, phi));
    sn_set_flags(m, copy, sn_flags(m, phi));
    sn_map_value(cloner, phi, sn_whole(copy));
  }
  fill_phis(cloner, original, cloner->b.block, 0);
}

// True if the `if` does nothing for the copy's condition; its phis are then mapped.
static bool skip_if(struct sn_cloner *cloner, sn_region branch) {
  struct sn_module *m = cloner->b.m;
  uint64_t truth;
  if (!sn_scalar_constant(m, sn_mapped(cloner, sn_src(m, branch, 0)), &truth))
    return false;
  sn_block taken = truth ? sn_first_arm(m, branch) : sn_second_arm(m, branch);
  sn_value jump = sn_lone_jump(m, taken);
  if (!jump || sn_jump_region(m, jump) != branch)
    return false;
  sn_for_phis (m, phi, sn_merge_block(m, branch))
    sn_map_value(cloner, phi, sn_mapped(cloner, sn_src(m, phi, sn_jump_slot(m, jump))));
  return true;
}

static void clone_case(struct sn_cloner *cloner, sn_region copy, sn_block arm) {
  struct sn_module *m = cloner->b.m;
  uint32_t count = sn_num_case_values(m, arm);
  uint64_t *values = sn_scratch(m->env, uint64_t, count);
  for (uint32_t i = 0; i < count; i++)
    values[i] = sn_case_value(m, arm, i);
  sn_block block = sn_add_case(m, copy);
  sn_set_case(m, block, sn_case_is_default(m, arm), values, count);
  *copy_of_block(cloner, arm) = block;
}

static void clone_opener(struct sn_cloner *cloner, sn_region region) {
  struct sn_module *m = cloner->b.m;
  sn_ref selector = SN_NO_REF;
  struct sn_expr opener = sn_expr_of(m, region, &selector);
  selector = sn_mapped(cloner, selector);
  sn_region copy = sn_add_region(m, cloner->b.block, SN_NO_VALUE, &opener);
  sn_set_location(m, copy, sn_location(m, region));
  sn_map_value(cloner, region, sn_whole(copy));
  *copy_of_block(cloner, sn_merge_block(m, region)) = sn_merge_block(m, copy);
  if (opener.op == SN_OP_SWITCH) {
    sn_for_arms (m, arm, region)
      clone_case(cloner, copy, arm);
    return;
  }
  *copy_of_block(cloner, sn_first_arm(m, region)) = sn_first_arm(m, copy);
  if (opener.op != SN_OP_SCOPE)
    *copy_of_block(cloner, sn_second_arm(m, region)) = sn_second_arm(m, copy);
}

// A region counts as inside the arm if this walk made its copy, whose index is then `fresh` or
// more.
static void clone_terminator(struct sn_cloner *cloner, sn_value v, uint32_t fresh) {
  struct sn_module *m = cloner->b.m;
  sn_opcode op = sn_op(m, v);
  sn_region region = sn_op_is(op, SN_JUMP) ? sn_mapped(cloner, sn_src(m, v, 0)).value : SN_NO_VALUE;
  if (sn_op_is(op, SN_OPENS_REGION)) {
    clone_opener(cloner, v);
  } else if (region && sn_index(m, region) >= fresh) {
    cloner->b.location = sn_location(m, v);
    sn_value copy = sn_build_jump(&cloner->b, op, region);
    *original_slot(cloner, copy) = sn_jump_slot(m, v);
    if (op == SN_OP_REPEAT)
      fill_phis(cloner, sn_jump_target(m, v), sn_first_arm(m, region), 1);
  } else if (region || op == SN_OP_RETURN || op == SN_OP_RETURN_VALUE) {
    sn_push(m->env, &cloner->exits, v);
    sn_push(m->env, &cloner->exit_blocks, cloner->b.block);
  } else {
    sn_clone_instr(cloner, v);
  }
}

void sn_clone_arm(struct sn_cloner *cloner, sn_block arm) {
  struct sn_module *m = cloner->b.m;
  uint32_t fresh = m->num_values;
  sn_block last = sn_arm_end(m, arm);
  sn_block start = cloner->b.block;
  cloner->exits.count = 0;
  cloner->exit_blocks.count = 0;
  for (sn_block block = arm;;) {
    sn_value end = sn_last_instr(m, block);
    sn_value v = sn_first_after_phis(m, block);
    // Leaving out an `if` may have taken the last edge from a block, which must then be bare.
    bool reachable = cloner->b.block == start || sn_num_preds(m, cloner->b.block);
    for (; reachable && v != end; v = sn_next(m, v))
      sn_clone_instr(cloner, v);
    if (reachable && sn_op(m, end) == SN_OP_IF && skip_if(cloner, end)) {
      block = sn_merge_block(m, end);
      continue;
    }
    if (reachable) {
      clone_terminator(cloner, end, fresh);
    } else {
      sn_emit(&cloner->b, &(struct sn_expr){.op = SN_OP_UNREACHABLE});
      block = sn_arm_end(m, block);
    }
    if (block == last)
      return;
    block = sn_next_block(m, block);
    sn_cursor_at_end(&cloner->b, *copy_of_block(cloner, block));
    if (sn_num_preds(m, cloner->b.block))
      clone_phis(cloner, block);
  }
}
