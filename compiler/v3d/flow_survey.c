// Looks over the function before its control flow is selected: what each stretch costs, how deeply
// masks nest, and where lanes die or are needed as helpers. Needs divergence. Linear.
#include "compiler/analysis/divergence.h"
#include "compiler/analysis/exits.h"
#include "compiler/machine/select/memory.h"
#include "compiler/v3d/flow.h"

static bool is_exit(const struct sn_module *m, sn_block arm) {
  sn_value first = sn_first_instr(m, arm);
  return sn_v3d_terminates(m, first) || (sn_arm_is_exit(m, arm) && sn_is_divergent(m, first));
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
    uint32_t storage = sn_class_of(m, sn_src_value(m, v, 0));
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

// What happens in a *stretch*: an outermost loop, where anything may follow anything, or a block.
enum event {
  TERMINATES = 1 << 0,
  DEMOTES = 1 << 1,
  NEEDS_HELPERS = 1 << 2,
  HAS_MASKED_LOOP = 1 << 3,
  FOLLOWS_ADDRESS = 1 << 4,
};

static uint32_t events_of(const struct sn_module *m, sn_value v) {
  switch (sn_op(m, v)) {
  case SN_OP_DEMOTE_TO_HELPER_INVOCATION:
    return DEMOTES;
  case SN_OP_LOAD:
    return sn_class_of(m, sn_src_value(m, v, 0)) == SN_StorageClassPhysicalStorageBuffer
               ? FOLLOWS_ADDRESS
               : 0;
  default:
    return sn_v3d_terminates(m, v) ? TERMINATES : sn_is(m, v, SN_NEEDS_HELPERS) ? NEEDS_HELPERS : 0;
  }
}

// Returns the block after the stretch.
static sn_block scan_stretch(const struct sn_module *m, sn_block block, uint32_t *positions,
                             uint32_t *position, uint32_t *events) {
  sn_region region = sn_block_region(m, block);
  sn_block end =
      sn_op(m, region) == SN_OP_LOOP ? sn_merge_block(m, region) : sn_next_block(m, block);
  for (; block != end; block = sn_next_block(m, block)) {
    positions[sn_block_index(m, block)] = *position;
    if (sn_divergence(m, sn_block_region(m, block)) & SN_DIVERGENT_EXIT)
      *events |= HAS_MASKED_LOOP;
    sn_for_instrs (m, v, block) {
      *position += cost_of(m, v);
      *events |= events_of(m, v);
    }
  }
  return end;
}

struct sn_v3d_survey sn_v3d_survey(const struct sn_module *m, sn_value function) {
  struct sn_v3d_survey survey = {.positions = sn_scratch(m->env, uint32_t, m->num_blocks),
                                 .heights = sn_scratch_zeroed(m->env, uint8_t, m->num_blocks),
                                 .first_kill = UINT32_MAX};
  find_heights(m, function, survey.heights);
  uint32_t position = 0;
  uint32_t since_termination = 0;
  for (sn_block block = sn_entry_block(m, function); block;) {
    uint32_t start = position;
    uint32_t events = 0;
    block = scan_stretch(m, block, survey.positions, &position, &events);
    if (events & (TERMINATES | DEMOTES))
      survey.first_kill = SN_MIN(survey.first_kill, start);
    if (events & NEEDS_HELPERS)
      survey.last_helper = position;
    if (since_termination || (events & TERMINATES))
      since_termination |= events;
    survey.parks_terminated |= (since_termination & FOLLOWS_ADDRESS) ||
                               ((since_termination & HAS_MASKED_LOOP) && (events & NEEDS_HELPERS));
  }
  return survey;
}
