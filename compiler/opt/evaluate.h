// Constant evaluation. It declines wherever SPIR-V leaves the result undefined, or the module's
// float controls could make the device give another.
#ifndef SN_OPT_EVALUATE_H
#define SN_OPT_EVALUATE_H

#include "compiler/ir/ir.h"

// The constant that the expression equals, or none. Each source must satisfy sn_is_constant.
// The host must be in its default float mode, as it is inside sinter_compile.
sn_value sn_evaluate(struct sn_module *m, const struct sn_expr *expr);

// One component of a lanewise operation.
struct sn_lane {
  sn_opcode op;
  sn_shape result;
  sn_shape shapes[4];
  uint64_t srcs[4];
  uint32_t float_controls;
};

bool sn_evaluate_lane(const struct sn_lane *lane, uint64_t *bits);

// For evaluate.c alone.
bool sn_evaluate_float_lane(const struct sn_lane *lane, uint64_t *bits);
bool sn_round_result(double number, sn_shape shape, uint32_t float_controls, uint64_t *bits);

#endif
