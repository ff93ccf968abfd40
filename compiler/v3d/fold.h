// Integer operations whose result is known without running them.
#ifndef SN_V3D_FOLD_H
#define SN_V3D_FOLD_H

#include "compiler/v3d/instr.h"

static inline bool sn_v3d_is_immediate(struct sn_operand operand, uint32_t bits) {
  return operand.kind == SN_OPERAND_IMMEDIATE && operand.value == bits;
}

static inline bool sn_v3d_is_same(struct sn_operand a, struct sn_operand b) {
  return a.kind == b.kind && a.value == b.value && a.flags == b.flags;
}

// The immediate or the source that an operation of two sources gives, or else an operand with no
// components.
struct sn_operand sn_v3d_fold(uint32_t op, struct sn_operand a, struct sn_operand b);

#endif
