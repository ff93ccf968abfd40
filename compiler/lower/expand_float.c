// The float formulas of expand-arithmetic. Each is the one from which Vulkan derives the function's
// precision, or states its own error.
#include <math.h>

#include "compiler/analysis/capabilities.h"
#include "compiler/analysis/float_controls.h"
#include "compiler/lower/expand.h"

static bool may_assume(struct sn_builder *b, uint32_t controls_against) {
  return !(b->flags & SN_EXACT) && !(sn_float_controls(b->m) & controls_against);
}

static bool is_number(const struct sn_module *m, sn_ref x, double number) {
  uint64_t bits;
  return sn_scalar_constant(m, x, &bits) && sn_float_from_bits(bits, sn_ref_shape(m, x)) == number;
}

static sn_ref times(struct sn_builder *b, sn_ref x, sn_ref y) {
  return sn_op2(b, SN_OP_FMUL, x, y);
}

static sn_ref scaled(struct sn_builder *b, sn_ref x, double factor) {
  return sn_with_float(b, SN_OP_FMUL, x, factor);
}

static sn_ref plus(struct sn_builder *b, sn_ref x, double term) {
  return sn_with_float(b, SN_OP_FADD, x, term);
}

static sn_ref taken_from(struct sn_builder *b, double whole, sn_ref x) {
  return sn_op2(b, SN_OP_FSUB, sn_float_like(b, x, whole), x);
}

static sn_ref linear(struct sn_builder *b, sn_ref x, double factor, double term) {
  return sn_op3(b, SN_OP_FMA, x, sn_float_like(b, x, factor), sn_float_like(b, x, term));
}

static sn_ref reciprocal(struct sn_builder *b, sn_ref x) {
  return sn_op2(b, SN_OP_FDIV, sn_float_like(b, x, 1), x);
}

static sn_ref is_below(struct sn_builder *b, sn_ref x, double limit) {
  return sn_test(b, SN_OP_FORD_LESS_THAN, x, sn_float_like(b, x, limit));
}

static sn_ref with_sign_of(struct sn_builder *b, sn_ref magnitude, sn_ref x) {
  sn_ref negated = sn_op1(b, SN_OP_FNEGATE, magnitude);
  return sn_pick(b, is_below(b, x, 0), negated, magnitude);
}

// The highest coefficient comes first.
static sn_ref polynomial(struct sn_builder *b, sn_ref x, const double *coefficients, size_t count) {
  sn_ref sum = sn_float_like(b, x, coefficients[0]);
  for (size_t i = 1; i < count; i++)
    sum = sn_op3(b, SN_OP_FMA, x, sum, sn_float_like(b, x, coefficients[i]));
  return sum;
}

// ---- Arithmetic ----

static sn_ref quotient(struct sn_builder *b, sn_ref x, sn_ref y) {
  if (!is_number(b->m, x, 1))
    return times(b, reciprocal(b, y), x);
  if (sn_op(b->m, y.value) == SN_OP_SQRT && !y.swizzle &&
      may_assume(b, SN_FLOAT_KEEP_ROUNDING | SN_FLOAT_KEEP_SPECIALS))
    return sn_op1(b, SN_OP_INVERSE_SQRT, sn_src(b->m, y.value, 0));
  return SN_NO_REF;
}

static sn_ref modulus(struct sn_builder *b, sn_opcode rounding, sn_ref x, sn_ref y) {
  sn_ref whole = sn_op1(b, rounding, sn_op2(b, SN_OP_FDIV, x, y));
  return sn_op2(b, SN_OP_FSUB, x, times(b, whole, y));
}

static sn_ref weighted_sum(struct sn_builder *b, sn_ref x, sn_ref y, sn_ref t) {
  sn_ref first = times(b, x, taken_from(b, 1, t));
  return sn_op2(b, SN_OP_FADD, first, times(b, y, t));
}

// Both ends come out exactly, but for two constants, whose difference is free.
static sn_ref mix(struct sn_builder *b, sn_ref x, sn_ref y, sn_ref t, bool has_fma) {
  if (!may_assume(b, SN_FLOAT_KEEP_ROUNDING | SN_FLOAT_KEEP_SPECIALS) ||
      sn_is_constant(b->m, t.value))
    return weighted_sum(b, x, y, t);
  if (sn_is_constant(b->m, x.value) && sn_is_constant(b->m, y.value)) {
    sn_shape shape = sn_ref_shape(b->m, x);
    double from = sn_float_from_bits(sn_constant_bits(b->m, x, 0), shape);
    double to = sn_float_from_bits(sn_constant_bits(b->m, y, 0), shape);
    if (fabs(from) <= 16 * fabs(to) || to == 0)
      return sn_op3(b, SN_OP_FMA, t, sn_op2(b, SN_OP_FSUB, y, x), x);
  }
  if (!has_fma)
    return weighted_sum(b, x, y, t);
  return sn_op3(b, SN_OP_FMA, y, t, sn_op3(b, SN_OP_FMA, sn_op1(b, SN_OP_FNEGATE, t), x, x));
}

static sn_ref smooth_step(struct sn_builder *b, sn_ref low, sn_ref high, sn_ref x) {
  sn_ref along = sn_op2(b, SN_OP_FSUB, x, low);
  sn_ref t = sn_op2(b, SN_OP_FDIV, along, sn_op2(b, SN_OP_FSUB, high, low));
  t = sn_op3(b, SN_OP_FCLAMP, t, sn_float_like(b, t, 0), sn_float_like(b, t, 1));
  sn_ref square = times(b, t, t);
  return times(b, square, linear(b, t, -2, 3));
}

static sn_ref width_of_change(struct sn_builder *b, sn_opcode across, sn_opcode down, sn_ref x) {
  sn_ref first = sn_op1(b, SN_OP_FABS, sn_op1(b, across, x));
  return sn_op2(b, SN_OP_FADD, first, sn_op1(b, SN_OP_FABS, sn_op1(b, down, x)));
}

static sn_ref power(struct sn_builder *b, sn_ref x, sn_ref y) {
  if (is_number(b->m, y, 2) || is_number(b->m, y, 3) || is_number(b->m, y, 4)) {
    sn_ref square = times(b, x, x);
    return is_number(b->m, y, 2) ? square : times(b, square, is_number(b->m, y, 3) ? x : square);
  }
  return sn_op1(b, SN_OP_EXP2, times(b, sn_op1(b, SN_OP_LOG2, x), y));
}

// An angle within half a turn of zero is left exactly as it is.
static sn_ref wave(struct sn_builder *b, const struct sn_expr *expr) {
  sn_ref x = expr->srcs[0];
  sn_ref turns = sn_op1(b, SN_OP_ROUND_EVEN, scaled(b, x, 1 / (2 * M_PI)));
  sn_ref angle = sn_op3(b, SN_OP_FMA, turns, sn_float_like(b, x, -2 * M_PI), x);
  struct sn_expr reduced = *expr;
  reduced.srcs = &angle;
  return sn_whole(sn_emit(b, &reduced));
}

// ---- Functions that are worked out in 32 bits ----

// For t in [0, 1], with a relative error below 2^-12: Abramowitz and Stegun, 4.4.47.
static sn_ref small_arc_tangent(struct sn_builder *b, sn_ref t, sn_ref is_steep) {
  static const double terms[] = {0.0208351, -0.0851330, 0.1801410, -0.3302995, 0.9998660};
  sn_ref angle = times(b, t, polynomial(b, times(b, t, t), terms, SN_COUNT(terms)));
  return sn_pick(b, is_steep, taken_from(b, M_PI / 2, angle), angle);
}

static sn_ref arc_tangent(struct sn_builder *b, sn_ref x) {
  sn_ref size = sn_op1(b, SN_OP_FABS, x);
  sn_ref is_steep = sn_test(b, SN_OP_FORD_GREATER_THAN, size, sn_float_like(b, x, 1));
  sn_ref t = sn_pick(b, is_steep, reciprocal(b, size), size);
  return with_sign_of(b, small_arc_tangent(b, t, is_steep), x);
}

static sn_ref arc_tangent2(struct sn_builder *b, sn_ref y, sn_ref x) {
  sn_ref rise = sn_op1(b, SN_OP_FABS, y);
  sn_ref run = sn_op1(b, SN_OP_FABS, x);
  sn_ref is_steep = sn_test(b, SN_OP_FORD_GREATER_THAN, rise, run);
  sn_ref shorter = sn_op2(b, SN_OP_FMIN, rise, run);
  sn_ref t = sn_op2(b, SN_OP_FDIV, shorter, sn_op2(b, SN_OP_FMAX, rise, run));
  sn_ref angle = small_arc_tangent(b, t, is_steep);
  sn_ref behind = taken_from(b, M_PI, angle);
  return with_sign_of(b, sn_pick(b, is_below(b, x, 0), behind, angle), y);
}

// For t in [0, 1], with a relative error below 2^-14: Abramowitz and Stegun, 4.4.45.
static sn_ref small_arc_cosine(struct sn_builder *b, sn_ref t) {
  static const double terms[] = {-0.0187293, 0.0742610, -0.2121144, 1.5707288};
  sn_ref root = sn_op1(b, SN_OP_SQRT, taken_from(b, 1, t));
  return times(b, root, polynomial(b, t, terms, SN_COUNT(terms)));
}

static sn_ref arc_cosine(struct sn_builder *b, sn_ref x) {
  sn_ref angle = small_arc_cosine(b, sn_op1(b, SN_OP_FABS, x));
  sn_ref behind = taken_from(b, M_PI, angle);
  return sn_pick(b, is_below(b, x, 0), behind, angle);
}

// Near zero the complement of the arc cosine cancels, and a series takes over.
static sn_ref arc_sine(struct sn_builder *b, sn_ref x) {
  static const double terms[] = {0.082, 1.0 / 6, 1};
  sn_ref size = sn_op1(b, SN_OP_FABS, x);
  sn_ref near = times(b, x, polynomial(b, times(b, x, x), terms, SN_COUNT(terms)));
  sn_ref far = with_sign_of(b, taken_from(b, M_PI / 2, small_arc_cosine(b, size)), x);
  return sn_pick(b, is_below(b, size, 0.4), near, far);
}

// Half of e^x, with half of e^-x added or taken away.
static sn_ref hyperbolic(struct sn_builder *b, sn_opcode op, sn_ref x) {
  sn_ref rising = sn_op1(b, SN_OP_EXP2, linear(b, x, M_LOG2E, -1));
  return sn_op2(b, op, rising, sn_op1(b, SN_OP_EXP2, linear(b, x, -M_LOG2E, -1)));
}

// The limit keeps the power finite, and lies where the result has long been 1.
static sn_ref hyperbolic_tangent(struct sn_builder *b, sn_ref x) {
  sn_ref exponent = sn_with_float(b, SN_OP_FMIN, scaled(b, x, 2 * M_LOG2E), 64);
  return linear(b, reciprocal(b, plus(b, sn_op1(b, SN_OP_EXP2, exponent), 1)), -2, 1);
}

// log(x + sqrt(x * x + term))
static sn_ref area(struct sn_builder *b, sn_ref x, double term) {
  sn_ref root = sn_op1(b, SN_OP_SQRT, sn_op3(b, SN_OP_FMA, x, x, sn_float_like(b, x, term)));
  return sn_op1(b, SN_OP_LOG, sn_op2(b, SN_OP_FADD, x, root));
}

static sn_ref area_tangent(struct sn_builder *b, sn_ref x) {
  sn_ref above = plus(b, x, 1);
  return scaled(b, sn_op1(b, SN_OP_LOG, sn_op2(b, SN_OP_FDIV, above, taken_from(b, 1, x))), 0.5);
}

static sn_ref power_of_two(struct sn_builder *b, sn_ref exponent) {
  sn_ref biased = sn_with_int(b, SN_OP_IADD, exponent, 127);
  return sn_cast(b, SN_OP_BITCAST, SN_SHAPE_F32,
                 sn_with_int(b, SN_OP_SHIFT_LEFT_LOGICAL, biased, 23));
}

// In two steps, since the whole power need not be a float. Above 128 the result is undefined.
static sn_ref load_exponent(struct sn_builder *b, sn_ref x, sn_ref exponent) {
  b->flags = (b->flags & SN_NON_UNIFORM) | SN_EXACT;
  exponent = sn_with_int(b, SN_OP_SMAX, sn_resize(b, SN_SHAPE_U32, exponent, true), -252);
  sn_ref half = sn_with_int(b, SN_OP_SHIFT_RIGHT_ARITHMETIC, exponent, 1);
  x = times(b, x, power_of_two(b, half));
  return times(b, x, power_of_two(b, sn_op2(b, SN_OP_ISUB, exponent, half)));
}

static sn_ref widened(struct sn_builder *b, sn_ref x) {
  return sn_cast(b, SN_OP_FCONVERT, SN_SHAPE_F32, x);
}

static sn_ref in_32_bits(struct sn_builder *b, sn_opcode op, sn_ref x, sn_ref y) {
  switch (op) {
  case SN_OP_ASIN:
    return arc_sine(b, x);
  case SN_OP_ACOS:
    return arc_cosine(b, x);
  case SN_OP_ATAN:
    return arc_tangent(b, x);
  case SN_OP_ATAN2:
    return arc_tangent2(b, x, widened(b, y));
  case SN_OP_SINH:
  case SN_OP_COSH:
    return hyperbolic(b, op == SN_OP_SINH ? SN_OP_FSUB : SN_OP_FADD, x);
  case SN_OP_TANH:
    return hyperbolic_tangent(b, x);
  case SN_OP_ASINH:
    return with_sign_of(b, area(b, sn_op1(b, SN_OP_FABS, x), 1), x);
  case SN_OP_ACOSH:
    return area(b, x, -1);
  case SN_OP_ATANH:
    return area_tangent(b, x);
  default:
    return load_exponent(b, x, y);
  }
}

// What would be a denormal half becomes a zero of its sign.
static sn_ref quantise(struct sn_builder *b, sn_ref x) {
  sn_add_capability(b->m, SN_CapabilityFloat16);
  b->flags = (b->flags & SN_NON_UNIFORM) | SN_EXACT;
  sn_ref rounded = widened(b, sn_cast(b, SN_OP_FCONVERT, SN_SHAPE(SN_BASE_FLOAT, 16, 1), x));
  sn_ref is_tiny = is_below(b, sn_op1(b, SN_OP_FABS, rounded), 0x1p-14);
  return sn_pick(b, is_tiny, scaled(b, x, 0), rounded);
}

// ---- Comparisons ----

static sn_ref differs(struct sn_builder *b, sn_ref x, sn_ref y) {
  if (may_assume(b, SN_FLOAT_KEEP_SPECIALS) && !sn_same_ref(x, y))
    return sn_test(b, SN_OP_FUNORD_NOT_EQUAL, x, y);
  sn_ref less = sn_test(b, SN_OP_FORD_LESS_THAN, x, y);
  return sn_op2(b, SN_OP_LOGICAL_OR, less, sn_test(b, SN_OP_FORD_GREATER_THAN, x, y));
}

static sn_ref fails(struct sn_builder *b, sn_opcode op, sn_ref x, sn_ref y) {
  return sn_op1(b, SN_OP_LOGICAL_NOT, sn_test(b, op, x, y));
}

static sn_ref expand_comparison(struct sn_builder *b, sn_opcode op, sn_ref x, sn_ref y) {
  switch (op) {
  case SN_OP_IS_NAN:
    return sn_test(b, SN_OP_FUNORD_NOT_EQUAL, x, x);
  case SN_OP_IS_INF:
    return sn_test(b, SN_OP_FORD_EQUAL, sn_op1(b, SN_OP_FABS, x), sn_float_like(b, x, INFINITY));
  case SN_OP_FORD_NOT_EQUAL:
    return differs(b, x, y);
  case SN_OP_FUNORD_EQUAL:
    return sn_op1(b, SN_OP_LOGICAL_NOT, differs(b, x, y));
  case SN_OP_FUNORD_LESS_THAN:
    return fails(b, SN_OP_FORD_GREATER_THAN_EQUAL, x, y);
  case SN_OP_FUNORD_LESS_THAN_EQUAL:
    return fails(b, SN_OP_FORD_GREATER_THAN, x, y);
  case SN_OP_FUNORD_GREATER_THAN:
    return fails(b, SN_OP_FORD_LESS_THAN_EQUAL, x, y);
  case SN_OP_FUNORD_GREATER_THAN_EQUAL:
    return fails(b, SN_OP_FORD_LESS_THAN, x, y);
  default:
    return SN_NO_REF;
  }
}

// ---- By operation ----

static sn_ref expand_elementary(struct sn_builder *b, const struct sn_expr *expr, sn_ref x,
                                sn_ref y) {
  switch (expr->op) {
  case SN_OP_RADIANS:
  case SN_OP_DEGREES:
    return scaled(b, x, expr->op == SN_OP_RADIANS ? M_PI / 180 : 180 / M_PI);
  case SN_OP_SIN:
  case SN_OP_COS:
    return wave(b, expr);
  case SN_OP_TAN: {
    sn_ref sine = sn_op1(b, SN_OP_SIN, x);
    return sn_op2(b, SN_OP_FDIV, sine, sn_op1(b, SN_OP_COS, x));
  }
  case SN_OP_POW:
    return power(b, x, y);
  case SN_OP_EXP:
    return sn_op1(b, SN_OP_EXP2, scaled(b, x, M_LOG2E));
  case SN_OP_LOG:
    return scaled(b, sn_op1(b, SN_OP_LOG2, x), M_LN2);
  default:
    if ((expr->op < SN_OP_ASIN || expr->op > SN_OP_ATAN2) && expr->op != SN_OP_LDEXP)
      return expand_comparison(b, expr->op, x, y);
    return sn_cast(b, SN_OP_FCONVERT, sn_shape_of(b->m, expr->type),
                   in_32_bits(b, expr->op, widened(b, x), y));
  }
}

sn_ref sn_expand_float(struct sn_builder *b, const struct sn_expr *expr) {
  sn_ref x = expr->srcs[0];
  sn_ref y = expr->srcs[expr->num_srcs > 1];
  sn_ref z = expr->srcs[expr->num_srcs - 1];
  switch (expr->op) {
  case SN_OP_FDIV:
    return quotient(b, x, y);
  case SN_OP_FMOD:
  case SN_OP_FREM:
    return modulus(b, expr->op == SN_OP_FMOD ? SN_OP_FLOOR : SN_OP_TRUNC, x, y);
  case SN_OP_ROUND:
    return sn_op1(b, SN_OP_ROUND_EVEN, x);
  case SN_OP_FRACT:
    return sn_op2(b, SN_OP_FSUB, x, sn_op1(b, SN_OP_FLOOR, x));
  case SN_OP_NMIN:
  case SN_OP_NMAX:
    return sn_op2(b, expr->op == SN_OP_NMIN ? SN_OP_FMIN : SN_OP_FMAX, x, y);
  case SN_OP_NCLAMP:
    return sn_op3(b, SN_OP_FCLAMP, x, y, z);
  case SN_OP_FCLAMP:
    if (is_number(b->m, y, 0) && is_number(b->m, z, 1))
      return SN_NO_REF;
    return sn_op2(b, SN_OP_FMIN, sn_op2(b, SN_OP_FMAX, x, y), z);
  case SN_OP_FMIX:
    return mix(b, x, y, z, true);
  case SN_OP_STEP:
    return sn_pick(b, sn_test(b, SN_OP_FORD_LESS_THAN, y, x), sn_float_like(b, x, 0),
                   sn_float_like(b, x, 1));
  case SN_OP_SMOOTH_STEP:
    return smooth_step(b, x, y, z);
  case SN_OP_QUANTIZE_TO_F16:
    return quantise(b, x);
  case SN_OP_FWIDTH:
    return width_of_change(b, SN_OP_DPDX, SN_OP_DPDY, x);
  case SN_OP_FWIDTH_FINE:
    return width_of_change(b, SN_OP_DPDX_FINE, SN_OP_DPDY_FINE, x);
  case SN_OP_FWIDTH_COARSE:
    return width_of_change(b, SN_OP_DPDX_COARSE, SN_OP_DPDY_COARSE, x);
  default:
    return expand_elementary(b, expr, x, y);
  }
}

sn_ref sn_expand_unfused(struct sn_builder *b, const struct sn_expr *expr) {
  const sn_ref *x = expr->srcs;
  if (expr->op == SN_OP_FMA)
    return sn_op2(b, SN_OP_FADD, times(b, x[0], x[1]), x[2]);
  return expr->op == SN_OP_FMIX ? mix(b, x[0], x[1], x[2], false) : SN_NO_REF;
}

// A 32-bit denormal counts as zero, as Vulkan allows.
static sn_ref fraction_or_exponent(struct sn_builder *b, sn_ref x, sn_shape to) {
  b->flags &= SN_NON_UNIFORM;
  sn_ref bits = sn_cast(b, SN_OP_BITCAST, SN_SHAPE_U32, widened(b, x));
  sn_ref field = sn_with_int(b, SN_OP_BITWISE_AND, bits, 0x7f800000);
  sn_ref zero = sn_int_like(b, bits, 0);
  sn_ref is_zero = sn_test(b, SN_OP_IEQUAL, field, zero);
  if (sn_shape_is_int(to)) {
    sn_ref biased = sn_with_int(b, SN_OP_SHIFT_RIGHT_LOGICAL, field, 23);
    sn_ref exponent = sn_with_int(b, SN_OP_IADD, biased, -126);
    return sn_resize(b, to, sn_pick(b, is_zero, zero, exponent), true);
  }
  sn_ref rest = sn_with_int(b, SN_OP_BITWISE_AND, bits, 0x807fffff);
  sn_ref half = sn_pick(b, is_zero, zero, sn_int_like(b, bits, 0x3f000000));
  sn_ref fraction = sn_op2(b, SN_OP_BITWISE_OR, rest, half);
  return sn_cast(b, SN_OP_FCONVERT, to, sn_cast(b, SN_OP_BITCAST, SN_SHAPE_F32, fraction));
}

sn_ref sn_expand_float_pair(struct sn_builder *b, const struct sn_expr *pair, uint32_t member) {
  sn_ref x = pair->srcs[0];
  if (pair->op == SN_OP_FREXP_STRUCT)
    return fraction_or_exponent(b, x, sn_shape_of(b->m, pair->type));
  if (pair->op != SN_OP_MODF_STRUCT)
    return SN_NO_REF;
  sn_ref whole = sn_op1(b, SN_OP_TRUNC, x);
  return member ? whole : sn_op2(b, SN_OP_FSUB, x, whole);
}
