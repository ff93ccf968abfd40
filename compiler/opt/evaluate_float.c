// Float lanes. Each is computed in double precision and rounded once more, which for the basic
// operations on narrower floats gives the correctly rounded result.
#include <float.h>
#include <math.h>

#include "compiler/analysis/float_controls.h"
#include "compiler/opt/evaluate.h"

static bool is_denormal(double number, sn_shape shape) {
  uint32_t width = sn_shape_bits(shape);
  double least_normal = width == 16 ? 0x1p-14 : width == 32 ? FLT_MIN : DBL_MIN;
  return number != 0 && fabs(number) < least_normal;
}

// An infinite or NaN result may stand for an undefined one, so it is left to the device.
bool sn_round_result(double number, sn_shape shape, uint32_t float_controls, uint64_t *bits) {
  if (!isfinite(number) || float_controls & SN_FLOAT_ROUND_TO_ZERO ||
      (sn_shape_bits(shape) < 64 && fabs(number) > FLT_MAX))
    return false;
  *bits = sn_float_to_bits(number, shape);
  return isfinite(sn_float_from_bits(*bits, shape)) &&
         !(float_controls & SN_FLOAT_DENORMAL_MODE && is_denormal(number, shape));
}

static bool compare(sn_opcode op, double a, double b, uint64_t *bits) {
#define GIVES(op, result)                                                                          \
  case SN_OP_##op:                                                                                 \
    *bits = (result) != 0;                                                                         \
    return true
  switch (op) {
    GIVES(FORD_EQUAL, a == b);
    GIVES(FORD_NOT_EQUAL, islessgreater(a, b));
    GIVES(FORD_LESS_THAN, isless(a, b));
    GIVES(FORD_LESS_THAN_EQUAL, islessequal(a, b));
    GIVES(FORD_GREATER_THAN, isgreater(a, b));
    GIVES(FORD_GREATER_THAN_EQUAL, isgreaterequal(a, b));
    GIVES(FUNORD_EQUAL, !islessgreater(a, b));
    GIVES(FUNORD_NOT_EQUAL, a != b);
    GIVES(FUNORD_LESS_THAN, !isgreaterequal(a, b));
    GIVES(FUNORD_LESS_THAN_EQUAL, !isgreater(a, b));
    GIVES(FUNORD_GREATER_THAN, !islessequal(a, b));
    GIVES(FUNORD_GREATER_THAN_EQUAL, !isless(a, b));
    GIVES(IS_NAN, isnan(a));
    GIVES(IS_INF, isinf(a));
#undef GIVES
  default:
    return false;
  }
}

static bool to_int(const struct sn_lane *lane, double number, uint64_t *bits) {
  bool is_signed = lane->op == SN_OP_CONVERT_F_TO_S;
  double limit = ldexp(1, (int)sn_shape_bits(lane->result) - is_signed);
  number = trunc(number);
  if (!(number < limit && number >= (is_signed ? -limit : 0)))
    return false;
  *bits = is_signed ? (uint64_t)(int64_t)number : (uint64_t)number;
  return true;
}

static bool from_int(const struct sn_lane *lane, uint64_t *bits) {
  int64_t x = sn_sign_extend(lane->srcs[0], lane->shapes[0]);
  double number = lane->op == SN_OP_CONVERT_S_TO_F ? (double)x : (double)lane->srcs[0];
  // Beyond 2^53 a narrower result would be rounded twice.
  return (lane->op == SN_OP_CONVERT_S_TO_F || lane->op == SN_OP_CONVERT_U_TO_F) &&
         (fabs(number) < 0x1p53 || sn_shape_bits(lane->result) == 64) &&
         sn_round_result(number, lane->result, lane->float_controls, bits);
}

static double rounded(double number, sn_shape shape) {
  uint64_t bits;
  return sn_round_result(number, shape, 0, &bits) ? sn_float_from_bits(bits, shape) : NAN;
}

static double smooth_step(double low, double high, double x) {
  double t = fmin(fmax((x - low) / (high - low), 0), 1);
  return t * t * (3 - 2 * t);
}

// NaN where the operation is unknown or undefined. The sources are finite.
static double calculate(const struct sn_lane *lane, double a, double b, double c) {
  sn_shape shape = lane->result;
#define GIVES(op, result) GIVES_IF(op, true, result)
#define GIVES_IF(op, defined, result)                                                              \
  case SN_OP_##op:                                                                                 \
    return (defined) ? (result) : NAN
  // NOLINTBEGIN(bugprone-branch-clone): a table, with a row for each operation
  switch (lane->op) {
    GIVES(FADD, a + b);
    GIVES(FSUB, a - b);
    GIVES(FMUL, a * b);
    GIVES_IF(FDIV, b != 0, a / b);
    GIVES_IF(FMOD, b != 0, a - rounded(b * floor(rounded(a / b, shape)), shape));
    GIVES_IF(FREM, b != 0, a - rounded(b * trunc(rounded(a / b, shape)), shape));
    GIVES(FCONVERT, a);
    GIVES(FNEGATE, -a);
    GIVES(FABS, fabs(a));
    GIVES(FSIGN, a == 0 ? a : copysign(1, a));
    GIVES(FLOOR, floor(a));
    GIVES(CEIL, ceil(a));
    GIVES(TRUNC, trunc(a));
    GIVES(ROUND_EVEN, nearbyint(a));
    GIVES_IF(ROUND, fabs(a - trunc(a)) != 0.5, nearbyint(a)); // the device picks the way for halves
    GIVES_IF(FRACT, rounded(a - floor(a), shape) < 1, a - floor(a));
    GIVES(FMIN, b < a ? b : a);
    GIVES(NMIN, b < a ? b : a);
    GIVES(FMAX, a < b ? b : a);
    GIVES(NMAX, a < b ? b : a);
    GIVES_IF(FCLAMP, b <= c, a < b ? b : c < a ? c : a);
    GIVES_IF(NCLAMP, b <= c, a < b ? b : c < a ? c : a);
    GIVES(FMIX, a * (1 - c) + b * c);
    GIVES(STEP, b < a ? 0.0 : 1.0);
    GIVES_IF(SMOOTH_STEP, a < b, smooth_step(a, b, c));
    GIVES(FMA, fma(a, b, c));
    GIVES(RADIANS, a * (M_PI / 180));
    GIVES(DEGREES, a * (180 / M_PI));
    GIVES(SIN, sin(a));
    GIVES(COS, cos(a));
    GIVES(TAN, tan(a));
    GIVES(ASIN, asin(a));
    GIVES(ACOS, acos(a));
    GIVES(ATAN, atan(a));
    GIVES_IF(ATAN2, a != 0 || b != 0, atan2(a, b));
    GIVES(SINH, sinh(a));
    GIVES(COSH, cosh(a));
    GIVES(TANH, tanh(a));
    GIVES_IF(POW, a > 0 || (a == 0 && b > 0), pow(a, b));
    GIVES(EXP, exp(a));
    GIVES(EXP2, exp2(a));
    GIVES(LOG, log(a));
    GIVES(LOG2, log2(a));
    GIVES(SQRT, sqrt(a));
    GIVES_IF(INVERSE_SQRT, a > 0, 1 / sqrt(a));
    // NOLINTEND(bugprone-branch-clone)
#undef GIVES
#undef GIVES_IF
  default:
    return NAN;
  }
}

bool sn_evaluate_float_lane(const struct sn_lane *lane, uint64_t *bits) {
  if (!sn_shape_is_float(lane->shapes[0]))
    return from_int(lane, bits);
  double srcs[3] = {0};
  bool finite = true;
  for (uint32_t i = 0; i < SN_COUNT(srcs) && sn_shape_is_float(lane->shapes[i]); i++) {
    srcs[i] = sn_float_from_bits(lane->srcs[i], lane->shapes[i]);
    finite &= isfinite(srcs[i]) != 0;
    if (lane->float_controls & SN_FLOAT_DENORMAL_MODE && is_denormal(srcs[i], lane->shapes[i]))
      return false;
  }
  if (sn_shape_is_bool(lane->result))
    return compare(lane->op, srcs[0], srcs[1], bits);
  if (lane->op == SN_OP_CONVERT_F_TO_S || lane->op == SN_OP_CONVERT_F_TO_U)
    return to_int(lane, srcs[0], bits);
  return finite && sn_shape_is_float(lane->result) &&
         sn_round_result(calculate(lane, srcs[0], srcs[1], srcs[2]), lane->result,
                         lane->float_controls, bits);
}
