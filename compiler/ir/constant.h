// Constants. A scalar is a `constant` whose literals hold its bits, low word first; a boolean is 0
// or 1, and the bits above a narrow integer's are zero. A vector is always a `constant_composite`
// of those, so equal scalars and vectors have equal handles. Only other types use `constant_null`.
// A `spec_constant` holds its default in the same way.
#ifndef SN_IR_CONSTANT_H
#define SN_IR_CONSTANT_H

#include "compiler/ir/type.h"

// A scalar of this shape, from the low bits of `bits`.
sn_value sn_scalar(struct sn_module *m, sn_shape shape, uint64_t bits);

// A scalar or vector, from one entry of `bits` for each component.
sn_value sn_constant(struct sn_module *m, sn_shape shape, const uint64_t *bits);
sn_value sn_splat_constant(struct sn_module *m, sn_shape shape, uint64_t bits);

sn_value sn_null(struct sn_module *m, sn_type type);
sn_value sn_undef(struct sn_module *m, sn_type type);

// The bits of a scalar `constant` or `spec_constant`.
static inline uint64_t sn_scalar_bits(const struct sn_module *m, sn_value scalar) {
  const uint32_t *words = sn_literals(m, scalar);
  return sn_num_literals(m, scalar) > 1 ? (uint64_t)words[1] << 32 | words[0] : words[0];
}

// Is it a scalar or vector whose components are all known?
static inline bool sn_is_constant(const struct sn_module *m, sn_value v) {
  sn_opcode op = sn_op(m, v);
  return (op == SN_OP_CONSTANT || op == SN_OP_CONSTANT_COMPOSITE) && sn_components(m, v);
}

// Component `i` of a reference to such a value.
static SN_ALWAYS_INLINE uint64_t sn_constant_bits(const struct sn_module *m, sn_ref ref,
                                                  uint32_t i) {
  if (sn_op(m, ref.value) == SN_OP_CONSTANT)
    return sn_scalar_bits(m, ref.value);
  return sn_scalar_bits(m, sn_src_value(m, ref.value, sn_ref_lane(ref, i)));
}

// Gives the bits of the first component if the reference is to a constant.
static inline bool sn_scalar_constant(const struct sn_module *m, sn_ref ref, uint64_t *bits) {
  if (!sn_is_constant(m, ref.value))
    return false;
  *bits = sn_constant_bits(m, ref, 0);
  return true;
}

static inline int64_t sn_sign_extend(uint64_t bits, sn_shape shape) {
  uint64_t sign = (uint64_t)1 << (sn_shape_bits(shape) - 1);
  return (int64_t)((bits ^ sign) - sign);
}

// Between a float component's bits and a double. Narrowing rounds to nearest even.
double sn_float_from_bits(uint64_t bits, sn_shape shape);
uint64_t sn_float_to_bits(double number, sn_shape shape);

#endif
