// The integer formulas of expand-arithmetic. They work on u32, whatever the operation's own type.
#include "compiler/lower/expand.h"

static sn_ref add(struct sn_builder *b, sn_ref x, sn_ref y) {
  return sn_op2(b, SN_OP_IADD, x, y);
}

static sn_ref subtract(struct sn_builder *b, sn_ref x, sn_ref y) {
  return sn_op2(b, SN_OP_ISUB, x, y);
}

static sn_ref times(struct sn_builder *b, sn_ref x, sn_ref y) {
  return sn_op2(b, SN_OP_IMUL, x, y);
}

static sn_ref shifted_down(struct sn_builder *b, sn_ref x, uint32_t count) {
  return sn_with_int(b, SN_OP_SHIFT_RIGHT_LOGICAL, x, count);
}

static sn_ref low_half(struct sn_builder *b, sn_ref x) {
  return sn_with_int(b, SN_OP_BITWISE_AND, x, 0xffff);
}

// All ones for a negative number, and otherwise zero.
static sn_ref sign_mask(struct sn_builder *b, sn_ref x) {
  return sn_with_int(b, SN_OP_SHIFT_RIGHT_ARITHMETIC, x, 31);
}

static sn_ref negated_if(struct sn_builder *b, sn_ref x, sn_ref mask) {
  return subtract(b, sn_op2(b, SN_OP_BITWISE_XOR, x, mask), mask);
}

static sn_ref word(struct sn_builder *b, sn_ref x, bool is_signed) {
  return sn_resize(b, SN_SHAPE_U32, x, is_signed);
}

// ---- High products ----

// Four products of 16-bit halves. No sum overflows.
static sn_ref high_product(struct sn_builder *b, sn_ref x, sn_ref y) {
  sn_ref x0 = low_half(b, x);
  sn_ref x1 = shifted_down(b, x, 16);
  sn_ref y0 = low_half(b, y);
  sn_ref y1 = shifted_down(b, y, 16);
  sn_ref first = shifted_down(b, times(b, x0, y0), 16);
  first = add(b, times(b, x1, y0), first);
  sn_ref second = low_half(b, first);
  second = add(b, times(b, x0, y1), second);
  sn_ref high = shifted_down(b, first, 16);
  high = add(b, times(b, x1, y1), high);
  return add(b, high, shifted_down(b, second, 16));
}

static sn_ref signed_high_product(struct sn_builder *b, sn_ref x, sn_ref y) {
  sn_ref high = high_product(b, x, y);
  high = subtract(b, high, sn_op2(b, SN_OP_BITWISE_AND, sign_mask(b, x), y));
  return subtract(b, high, sn_op2(b, SN_OP_BITWISE_AND, sign_mask(b, y), x));
}

// ---- Division ----

// With the multiplier 2^(32 + shift) / d rounded up, the quotient is exact while the excess times
// the dividend stays below that power. Otherwise it is exact rounded down, for the dividend plus 1.
static sn_ref divide_by_constant(struct sn_builder *b, sn_ref n, uint32_t d, bool is_magnitude) {
  uint32_t shift = 31 - __builtin_clz(d);
  if (!(d & (d - 1)))
    return shifted_down(b, n, shift);
  uint64_t power = (uint64_t)1 << (32 + shift);
  uint64_t multiplier = power / d + 1;
  if (!is_magnitude && multiplier * d - power > (uint64_t)1 << shift) {
    multiplier--;
    n = sn_with_int(b, SN_OP_IADD, sn_with_int(b, SN_OP_UMIN, n, UINT32_MAX - 1), 1);
  }
  return shifted_down(b, high_product(b, n, sn_int_like(b, n, multiplier)), shift);
}

static sn_ref estimate_quotient(struct sn_builder *b, sn_ref n, sn_ref reciprocal) {
  sn_ref real = sn_cast(b, SN_OP_CONVERT_U_TO_F, SN_SHAPE_F32, n);
  return sn_cast(b, SN_OP_CONVERT_F_TO_U, SN_SHAPE_U32, sn_op2(b, SN_OP_FMUL, real, reciprocal));
}

// Two conversions, two products and a reciprocal of 2.5 ULP err by less than 2^-20 together. So
// with the reciprocal lowered by that much, an estimate is never too high, and too low by under
// 2^-19 of itself. Two estimates leave less than twice the divisor, as one does for 16 bits.
static sn_ref divide(struct sn_builder *b, sn_ref n, sn_ref d, uint32_t bits, bool wants_rest) {
  b->flags |= SN_EXACT;
  sn_ref real = sn_cast(b, SN_OP_CONVERT_U_TO_F, SN_SHAPE_F32, d);
  sn_ref reciprocal = sn_op2(b, SN_OP_FDIV, sn_float_like(b, real, 1 - 0x1p-20), real);
  sn_ref quotient = sn_int_like(b, n, 0);
  for (uint32_t known = 0; known < bits; known += 16) {
    sn_ref part = estimate_quotient(b, n, reciprocal);
    n = subtract(b, n, times(b, part, d));
    quotient = known ? add(b, quotient, part) : part;
  }
  b->flags &= ~SN_EXACT;
  if (wants_rest) // the difference wraps unless the divisor fits once more
    return sn_op2(b, SN_OP_UMIN, n, subtract(b, n, d));
  sn_ref fits = sn_test(b, SN_OP_UGREATER_THAN_EQUAL, n, d);
  return sn_pick(b, fits, sn_with_int(b, SN_OP_IADD, quotient, 1), quotient);
}

// A magnitude is at most 2^31.
static sn_ref divide_unsigned(struct sn_builder *b, sn_ref n, sn_ref d, uint32_t bits,
                              bool is_magnitude, bool wants_rest) {
  uint64_t known;
  if (bits < 32 || !sn_scalar_constant(b->m, d, &known) || !known)
    return divide(b, n, d, bits, wants_rest);
  if (wants_rest && !(known & (known - 1)))
    return sn_with_int(b, SN_OP_BITWISE_AND, n, known - 1);
  sn_ref quotient = divide_by_constant(b, n, known, is_magnitude);
  return wants_rest ? subtract(b, n, times(b, quotient, d)) : quotient;
}

static sn_ref divide_signed(struct sn_builder *b, sn_opcode op, sn_ref n, sn_ref d, uint32_t bits) {
  uint64_t known = 0;
  bool is_positive = sn_scalar_constant(b->m, d, &known) && known - 1 < INT32_MAX;
  if (op == SN_OP_SDIV && is_positive && !(known & (known - 1))) {
    sn_ref bias = sn_with_int(b, SN_OP_BITWISE_AND, sign_mask(b, n), known - 1);
    return sn_with_int(b, SN_OP_SHIFT_RIGHT_ARITHMETIC, add(b, n, bias), __builtin_ctzll(known));
  }
  sn_ref size = sn_op1(b, SN_OP_SABS, n);
  sn_ref result = divide_unsigned(b, size, sn_op1(b, SN_OP_SABS, d), bits, true, op != SN_OP_SDIV);
  if (op == SN_OP_SDIV)
    return negated_if(b, result,
                      sign_mask(b, is_positive ? n : sn_op2(b, SN_OP_BITWISE_XOR, n, d)));
  sn_ref rest = negated_if(b, result, sign_mask(b, n));
  if (op == SN_OP_SREM)
    return rest;
  // A rest whose sign is not the divisor's gains the divisor.
  sn_ref along = is_positive ? rest : negated_if(b, rest, sign_mask(b, d));
  return add(b, rest, sn_op2(b, SN_OP_BITWISE_AND, sign_mask(b, along), d));
}

static sn_ref expand_division(struct sn_builder *b, const struct sn_expr *expr) {
  sn_shape shape = sn_shape_of(b->m, expr->type);
  bool is_signed = expr->op != SN_OP_UDIV && expr->op != SN_OP_UMOD;
  b->flags &= SN_NON_UNIFORM;
  sn_ref n = word(b, expr->srcs[0], is_signed);
  sn_ref d = word(b, expr->srcs[1], is_signed);
  uint32_t bits = sn_shape_bits(shape);
  sn_ref result = is_signed ? divide_signed(b, expr->op, n, d, bits)
                            : divide_unsigned(b, n, d, bits, false, expr->op == SN_OP_UMOD);
  return sn_resize(b, shape, result, false);
}

// ---- Bit fields. An empty one would take a shift by 32, and is chosen apart. ----

static sn_ref field_mask(struct sn_builder *b, sn_ref count) {
  sn_ref unused = subtract(b, sn_int_like(b, count, 32), count);
  return sn_op2(b, SN_OP_SHIFT_RIGHT_LOGICAL, sn_int_like(b, count, UINT32_MAX), unused);
}

static sn_ref extract_field(struct sn_builder *b, sn_ref x, sn_ref offset, sn_ref count,
                            bool is_signed) {
  if (!is_signed) {
    sn_ref field = sn_op2(b, SN_OP_SHIFT_RIGHT_LOGICAL, x, offset);
    return sn_op2(b, SN_OP_BITWISE_AND, field, field_mask(b, count));
  }
  sn_ref unused = subtract(b, sn_int_like(b, count, 32), count);
  sn_ref at_top = sn_op2(b, SN_OP_SHIFT_LEFT_LOGICAL, x, subtract(b, unused, offset));
  return sn_op2(b, SN_OP_SHIFT_RIGHT_ARITHMETIC, at_top, unused);
}

static sn_ref insert_field(struct sn_builder *b, sn_ref x, sn_ref field, sn_ref offset,
                           sn_ref count) {
  sn_ref mask = sn_op2(b, SN_OP_SHIFT_LEFT_LOGICAL, field_mask(b, count), offset);
  field = sn_op2(b, SN_OP_BITWISE_AND, sn_op2(b, SN_OP_SHIFT_LEFT_LOGICAL, field, offset), mask);
  return sn_op2(b, SN_OP_BITWISE_OR, sn_op2(b, SN_OP_BITWISE_AND, x, sn_op1(b, SN_OP_NOT, mask)),
                field);
}

static sn_ref expand_field(struct sn_builder *b, const struct sn_expr *expr) {
  b->flags &= SN_NON_UNIFORM;
  sn_ref x = word(b, expr->srcs[0], false);
  sn_ref offset = word(b, expr->srcs[expr->num_srcs - 2], false);
  sn_ref count = word(b, expr->srcs[expr->num_srcs - 1], false);
  sn_ref zero = sn_int_like(b, x, 0);
  bool inserts = expr->op == SN_OP_BIT_FIELD_INSERT;
  sn_ref result = inserts
                      ? insert_field(b, x, word(b, expr->srcs[1], false), offset, count)
                      : extract_field(b, x, offset, count, expr->op == SN_OP_BIT_FIELD_SEXTRACT);
  result = sn_pick(b, sn_test(b, SN_OP_IEQUAL, count, zero), inserts ? x : zero, result);
  return sn_resize(b, sn_shape_of(b->m, expr->type), result, false);
}

// ---- By operation ----

static sn_ref clamp(struct sn_builder *b, sn_type type, const sn_ref *srcs, bool is_signed) {
  sn_ref raised = sn_build2(b, is_signed ? SN_OP_SMAX : SN_OP_UMAX, type, srcs[0], srcs[1]);
  return sn_build2(b, is_signed ? SN_OP_SMIN : SN_OP_UMIN, type, raised, srcs[2]);
}

sn_ref sn_expand_integer(struct sn_builder *b, const struct sn_expr *expr) {
  sn_ref x = expr->srcs[0];
  switch (expr->op) {
  case SN_OP_UDIV:
  case SN_OP_UMOD:
  case SN_OP_SDIV:
  case SN_OP_SREM:
  case SN_OP_SMOD:
    return expand_division(b, expr);
  case SN_OP_BIT_FIELD_INSERT:
  case SN_OP_BIT_FIELD_SEXTRACT:
  case SN_OP_BIT_FIELD_UEXTRACT:
    return expand_field(b, expr);
  case SN_OP_UCLAMP:
  case SN_OP_SCLAMP:
    return clamp(b, expr->type, expr->srcs, expr->op == SN_OP_SCLAMP);
  case SN_OP_SSIGN:
    return clamp(b, expr->type, (sn_ref[]){x, sn_int_like(b, x, -1), sn_int_like(b, x, 1)}, true);
  case SN_OP_FIND_ILSB:
    b->flags &= SN_NON_UNIFORM;
    return sn_build1(b, SN_OP_FIND_UMSB, expr->type,
                     sn_op2(b, SN_OP_BITWISE_AND, x, sn_op1(b, SN_OP_SNEGATE, x)));
  default:
    return SN_NO_REF;
  }
}

static sn_ref upper_product(struct sn_builder *b, const struct sn_expr *pair) {
  bool is_signed = pair->op == SN_OP_SMUL_EXTENDED;
  sn_shape shape = sn_shape_of(b->m, pair->type);
  sn_ref x = word(b, pair->srcs[0], is_signed);
  sn_ref y = word(b, pair->srcs[1], is_signed);
  sn_ref high = sn_shape_bits(shape) < 32 ? shifted_down(b, times(b, x, y), sn_shape_bits(shape))
                : is_signed               ? signed_high_product(b, x, y)
                                          : high_product(b, x, y);
  return sn_resize(b, shape, high, false);
}

sn_ref sn_expand_integer_pair(struct sn_builder *b, const struct sn_expr *pair, uint32_t member) {
  sn_ref x = pair->srcs[0];
  sn_ref y = pair->srcs[pair->num_srcs - 1];
  b->flags &= SN_NON_UNIFORM;
  switch (pair->op) {
  case SN_OP_UMUL_EXTENDED:
  case SN_OP_SMUL_EXTENDED:
    return member ? upper_product(b, pair) : times(b, x, y);
  case SN_OP_IADD_CARRY:
    y = x;
    x = add(b, x, pair->srcs[1]);
    if (!member)
      return x;
    break;
  case SN_OP_ISUB_BORROW:
    if (!member)
      return subtract(b, x, y);
    break;
  default:
    return SN_NO_REF;
  }
  sn_ref wraps = sn_test(b, SN_OP_ULESS_THAN, x, y);
  return sn_pick(b, wraps, sn_int_like(b, x, 1), sn_int_like(b, x, 0));
}
