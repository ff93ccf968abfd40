// Shorthands for building scalar formulas. A result has the type of the first source, unless a
// shape is given. C leaves the order of arguments open, so no call may have two that build.
#ifndef SN_LOWER_FORMULAS_H
#define SN_LOWER_FORMULAS_H

#include "compiler/ir/ir.h"

static inline sn_ref sn_op1(struct sn_builder *b, sn_opcode op, sn_ref x) {
  return sn_build1(b, op, sn_ref_type(b->m, x), x);
}

static inline sn_ref sn_op2(struct sn_builder *b, sn_opcode op, sn_ref x, sn_ref y) {
  return sn_build2(b, op, sn_ref_type(b->m, x), x, y);
}

static inline sn_ref sn_op3(struct sn_builder *b, sn_opcode op, sn_ref x, sn_ref y, sn_ref z) {
  return sn_build3(b, op, sn_ref_type(b->m, x), x, y, z);
}

static inline sn_ref sn_test(struct sn_builder *b, sn_opcode op, sn_ref x, sn_ref y) {
  return sn_build2(b, op, sn_shape_type(b->m, SN_SHAPE_BOOL), x, y);
}

static inline sn_ref sn_pick(struct sn_builder *b, sn_ref condition, sn_ref yes, sn_ref no) {
  return sn_build3(b, SN_OP_SELECT, sn_ref_type(b->m, yes), condition, yes, no);
}

// Nothing is built if `x` has the shape already.
static inline sn_ref sn_cast(struct sn_builder *b, sn_opcode op, sn_shape to, sn_ref x) {
  return sn_ref_shape(b->m, x) == to ? x : sn_build1(b, op, sn_shape_type(b->m, to), x);
}

static inline sn_ref sn_int_like(struct sn_builder *b, sn_ref like, uint64_t bits) {
  return sn_whole(sn_scalar(b->m, sn_ref_shape(b->m, like), bits));
}

static inline sn_ref sn_float_like(struct sn_builder *b, sn_ref like, double number) {
  return sn_int_like(b, like, sn_float_to_bits(number, sn_ref_shape(b->m, like)));
}

static inline sn_ref sn_with_int(struct sn_builder *b, sn_opcode op, sn_ref x, uint64_t bits) {
  return sn_op2(b, op, x, sn_int_like(b, x, bits));
}

static inline sn_ref sn_with_float(struct sn_builder *b, sn_opcode op, sn_ref x, double number) {
  return sn_op2(b, op, x, sn_float_like(b, x, number));
}

// An integer of up to 32 bits as a u32, or a u32 as such an integer.
static inline sn_ref sn_resize(struct sn_builder *b, sn_shape to, sn_ref x, bool is_signed) {
  if (sn_shape_bits(sn_ref_shape(b->m, x)) == sn_shape_bits(to))
    return sn_cast(b, SN_OP_BITCAST, to, x);
  is_signed |= sn_shape_base(to) == SN_BASE_SINT;
  return sn_cast(b, is_signed ? SN_OP_SCONVERT : SN_OP_UCONVERT, to, x);
}

#endif
