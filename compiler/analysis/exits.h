// Which regions need no construct of their own in structured code such as SPIR-V. The pass that
// legalises exits and the writer must agree on this, so both ask here.
#ifndef SN_ANALYSIS_EXITS_H
#define SN_ANALYSIS_EXITS_H

#include "compiler/ir/ir.h"

// The block's jump, if that is all it holds.
static inline sn_value sn_lone_jump(const struct sn_module *m, sn_block block) {
  sn_value first = sn_first_instr(m, block);
  return sn_is(m, first, SN_JUMP) ? first : SN_NO_VALUE;
}

// Is the arm only a jump out of its region?
static inline bool sn_arm_is_exit(const struct sn_module *m, sn_block arm) {
  sn_value jump = sn_lone_jump(m, arm);
  return jump && sn_jump_region(m, jump) != sn_block_region(m, arm);
}

// True if no paths meet after the region: it is left only at the end of one arm, or not at all.
static inline bool sn_region_has_no_join(const struct sn_module *m, sn_region region) {
  sn_block merge = sn_merge_block(m, region);
  uint32_t count = sn_num_preds(m, merge);
  return !count || (count == 1 && sn_block_region(m, sn_pred_block(m, merge, 0)) == region);
}

// A scope that nothing leaves early is plain code, and an `if` with a bare exit on one side is a
// conditional branch.
static inline bool sn_region_is_flat(const struct sn_module *m, sn_region region) {
  if (sn_op(m, region) == SN_OP_SCOPE)
    return sn_region_has_no_join(m, region);
  return sn_op(m, region) == SN_OP_IF && sn_region_has_no_join(m, region) &&
         (sn_arm_is_exit(m, sn_first_arm(m, region)) ||
          sn_arm_is_exit(m, sn_second_arm(m, region)));
}

#endif
