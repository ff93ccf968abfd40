// The rules for the types of one operation. They judge an expression, which need not exist yet, so
// that the validator and the SPIR-V reader, which must judge before it folds, share them.
//
// An operation that no rule knows passes, since no pass gives it a meaning either.
#ifndef SN_ANALYSIS_TYPING_H
#define SN_ANALYSIS_TYPING_H

#include "compiler/ir/ir.h"

struct sn_typing {
  const struct sn_module *m;
  const struct sn_expr *expr;                    // its operands fit its signature
  sn_value function;                             // that it lies in; none among the declarations
  void (*refuse)(void *user, const char *fault); // must not return
  void *user;
};

void sn_check_types(const struct sn_typing *t);

// For each operation, the bases (1 << enum sn_base) at which its result and all its sources may
// have one shape.
extern const uint8_t sn_uniform_bases[SN_OP_COUNT];

// True if sn_check_types would pass it. Most arithmetic is settled so, at a fraction of the cost.
static inline bool sn_is_uniformly_typed(const struct sn_module *m, const struct sn_expr *expr) {
  sn_shape shape = sn_shape_of(m, expr->type);
  if (!(sn_uniform_bases[expr->op] >> sn_shape_base(shape) & 1))
    return false;
  for (uint32_t i = 0; i < expr->num_srcs; i++) {
    if (sn_ref_shape(m, expr->srcs[i]) != shape || !sn_type_of(m, expr->srcs[i].value))
      return false;
  }
  return true;
}

// Equal, or told apart only by a decoration on a scalar, vector or pointer type.
bool sn_same_type(const struct sn_module *m, sn_type a, sn_type b);

// Unlike sn_ref_type, this interns nothing.
bool sn_ref_has_type(const struct sn_module *m, sn_ref ref, sn_type type);

// Is it a type that a value, a member or a parameter may have?
static inline bool sn_is_data_type(const struct sn_module *m, sn_value type) {
  return sn_is_type(m, type) && sn_op(m, type) != SN_OP_TYPE_VOID &&
         sn_op(m, type) != SN_OP_TYPE_FUNCTION;
}

#endif
