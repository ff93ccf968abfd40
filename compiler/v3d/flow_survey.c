// Looks over the function before its control flow is selected: what each stretch costs, how deeply
// masks nest, and where lanes die or are needed as helpers. Needs divergence. Linear.
#include "compiler/analysis/divergence.h"
#include "compiler/analysis/exits.h"
#include "compiler/v3d/flow.h"

static bool is_exit(const struct sn_module *m, sn_block arm) {
  return sn_v3d_terminates(m, sn_first_instr(m, arm)) || sn_arm_is_exit(m, arm);
}

sn_block sn_v3d_exit_arm(const struct sn_module *m, sn_region region) {
  sn_block first = sn_first_arm(m, region);
  sn_block second = sn_second_arm(m, region);
  return is_exit(m, first) ? first : is_exit(m, second) ? second : SN_NO_BLOCK;
}

// Whatever waits for the texture and memory unit, or repeats, is worth a branch by itself.
static uint32_t cost_of(const struct sn_module *m, sn_value v) {
  sn_opcode op = sn_op(m, v);
  if (op == SN_OP_LOOP)
    return SN_V3D_WORTH_A_BRANCH;
  if (sn_op_is(op, SN_TERMINATOR) || op == SN_OP_DEMOTE_TO_HELPER_INVOCATION)
    return 1;
  if (op == SN_OP_LOAD) {
    uint32_t storage = sn_storage_class(m, sn_type_of(m, sn_src_value(m, v, 0)));
    bool is_in_stream = storage == SN_StorageClassUniform || storage == SN_StorageClassPushConstant;
    bool is_at_hand = storage == SN_StorageClassInput || storage == SN_StorageClassUniformConstant;
    return is_at_hand || (is_in_stream && !sn_is_divergent(m, v)) ? 1 : SN_V3D_WORTH_A_BRANCH;
  }
  bool uses_memory = sn_op_is(op, SN_WRITES_POINTERS) || sn_op_reads(op) || sn_op_writes(op);
  return uses_memory ? SN_V3D_WORTH_A_BRANCH : !sn_op_is(op, SN_DEREF);
}

static void find_heights(const struct sn_module *m, sn_value function, uint8_t *heights) {
  sn_for_blocks_reverse (m, block, function) {
    sn_value region = sn_last_instr(m, block);
    if (!sn_is(m, region, SN_OPENS_REGION))
      continue;
    uint8_t *height = &heights[sn_block_index(m, block)];
    *height += *height < UINT8_MAX && sn_op(m, region) == SN_OP_IF && sn_is_divergent(m, region) &&
               !sn_v3d_exit_arm(m, region);
    uint8_t *outer = &heights[sn_block_index(m, sn_block_of(m, sn_block_region(m, block)))];
    *outer = SN_MAX(*outer, *height);
  }
}

struct sn_v3d_survey sn_v3d_survey(const struct sn_module *m, sn_value function) {
  struct sn_v3d_survey survey = {.positions = sn_scratch(m->env, uint32_t, m->num_blocks),
                                 .heights = sn_scratch_zeroed(m->env, uint8_t, m->num_blocks),
                                 .first_kill = UINT32_MAX};
  find_heights(m, function, survey.heights);
  uint32_t position = 0;
  uint32_t start = 0;                // of the outermost loop, or outside loops of the block
  sn_block after_loop = SN_NO_BLOCK; // the outermost
  bool needs_helpers = false;        // since `start`
  bool has_terminated = false;
  uint32_t first_risk = UINT32_MAX; // the start of a masked loop that such a lane may be in
  bool has_masked_loop = false;     // since `start`
  sn_for_blocks (m, block, function) {
    survey.positions[sn_block_index(m, block)] = position;
    if (!after_loop || block == after_loop) {
      start = position;
      after_loop = SN_NO_BLOCK;
      needs_helpers = has_masked_loop = false;
    }
    sn_for_instrs (m, v, block) {
      position += cost_of(m, v);
      needs_helpers |= sn_is(m, v, SN_NEEDS_HELPERS);
      if (sn_v3d_terminates(m, v) || sn_op(m, v) == SN_OP_DEMOTE_TO_HELPER_INVOCATION)
        survey.first_kill = SN_MIN(survey.first_kill, start);
    }
    sn_value last = sn_last_instr(m, block);
    has_terminated |= sn_v3d_terminates(m, last);
    has_masked_loop |= sn_divergence(m, last) & SN_DIVERGENT_EXIT;
    if (has_terminated && has_masked_loop)
      first_risk = SN_MIN(first_risk, start);
    if (needs_helpers)
      survey.last_helper = position;
    if (sn_op(m, last) == SN_OP_LOOP && !after_loop) {
      after_loop = sn_merge_block(m, last);
      start = position;
      needs_helpers = false;
    }
  }
  survey.parks_terminated = first_risk < survey.last_helper;
  return survey;
}
