// Float operations on one component. The error that each adds is the precision that Vulkan's
// "Precision and Operation of SPIR-V Instructions" demands of it.
#include <math.h>

#include "bench/check/interpreter/scalar.h"

static struct real undefined_if(struct real x, bool condition) {
  x.state |= condition ? CELL_UNDEFINED : 0;
  return x;
}

static double sign_of(double x) {
  return isnan(x) ? x : (x > 0) - (x < 0);
}

// ---- Arithmetic ----

static struct real remainder_of(struct float_mode mode, struct real x, struct real y,
                                bool floored) {
  mode.exact = false;
  struct real whole = real_stepped(mode, real_divide(mode, x, y), floored ? floor : trunc);
  struct real result = real_subtract(mode, x, real_multiply(mode, y, whole));
  double value = fmod(x.value, y.value);
  if (floored && value != 0 && (value < 0) != (y.value < 0))
    value += y.value;
  result.value = real_round(mode, value);
  return undefined_if(result, y.value == 0);
}

static struct real clamp(struct float_mode mode, struct real x, struct real low, struct real high) {
  return undefined_if(real_min(mode, real_max(mode, x, low), high), low.value > high.value);
}

// The bound covers x + (y - x) * a as well as the specification's x * (1 - a) + y * a.
static struct real mix(struct float_mode mode, struct real x, struct real y, struct real a) {
  mode.exact = false;
  struct real rest = real_subtract(mode, real_exactly(1), a);
  struct real sum = real_add(mode, real_multiply(mode, x, rest), real_multiply(mode, y, a));
  struct real other = real_add(mode, x, real_multiply(mode, real_subtract(mode, y, x), a));
  sum.error = fmax(sum.error, other.error);
  return sum;
}

static struct real smooth_step(struct float_mode mode, struct real low, struct real high,
                               struct real x) {
  mode.exact = false;
  struct real t = real_divide(mode, real_subtract(mode, x, low), real_subtract(mode, high, low));
  t = clamp(mode, t, real_exactly(0), real_exactly(1));
  struct real slope = real_subtract(mode, real_exactly(3), real_add(mode, t, t));
  struct real result = real_multiply(mode, real_multiply(mode, t, t), slope);
  return undefined_if(result, low.value >= high.value);
}

static struct real scale_by_power_of_two(const struct scalar_op *op, struct real x,
                                         struct cell exponent) {
  int64_t power = signed_bits(exponent.bits, op->second_width);
  int limit = op->width == 16 ? 16 : op->width == 32 ? 128 : 1024;
  int bounded = power < -4096 ? -4096 : power > 4096 ? 4096 : (int)power;
  struct real result = {ldexp(x.value, bounded), ldexp(x.error, bounded),
                        x.state | cell_taint(exponent)};
  if (power < 2 - limit) // may be flushed to zero
    result.error += fabs(result.value);
  return undefined_if(real_rounded(op->to, result), power > limit);
}

static struct real unary(sn_opcode op, struct float_mode mode, struct real x) {
  switch (op) {
  case SN_OP_FLOOR:
    return real_stepped(mode, x, floor);
  case SN_OP_CEIL:
    return real_stepped(mode, x, ceil);
  case SN_OP_TRUNC:
    return real_stepped(mode, x, trunc);
  case SN_OP_ROUND: // a half may go either way
    x.state |= fabs(x.value - trunc(x.value)) == 0.5 ? CELL_DOUBTFUL : 0;
    return real_stepped(mode, x, rint);
  case SN_OP_ROUND_EVEN:
    return real_stepped(mode, x, rint);
  case SN_OP_FSIGN:
    x.state |= CELL_APPROXIMATE;
    return real_stepped(mode, x, sign_of);
  case SN_OP_FRACT:
    return real_subtract(mode, x, real_stepped(mode, x, floor));
  default:
    return real_sqrt(mode, x);
  }
}

// Which operand fmin, fmax and fclamp give for a NaN is not defined.
static struct real doubt_nan(struct real result, struct real a, struct real b) {
  result.state |= isnan(a.value) || isnan(b.value) ? CELL_DOUBTFUL : 0;
  return result;
}

static struct real binary(sn_opcode op, struct float_mode mode, struct real a, struct real b) {
  switch (op) {
  case SN_OP_FADD:
    return real_add(mode, a, b);
  case SN_OP_FSUB:
    return real_subtract(mode, a, b);
  case SN_OP_FDIV:
    return real_divide(mode, a, b);
  case SN_OP_FREM:
  case SN_OP_FMOD:
    return remainder_of(mode, a, b, op == SN_OP_FMOD);
  case SN_OP_FMIN:
    return doubt_nan(real_min(mode, a, b), a, b);
  case SN_OP_FMAX:
    return doubt_nan(real_max(mode, a, b), a, b);
  case SN_OP_NMIN:
    return real_min(mode, a, b);
  case SN_OP_NMAX:
    return real_max(mode, a, b);
  case SN_OP_STEP:
    return (struct real){b.value < a.value ? 0 : 1, 0, real_order_state(mode, a, b)};
  default: // also a vector or matrix times a scalar
    return real_multiply(mode, a, b);
  }
}

struct cell scalar_float(const struct scalar_op *op, const struct cell *in) {
  struct float_mode mode = op->to;
  if (op->op == SN_OP_FNEGATE || op->op == SN_OP_FABS) {
    uint64_t sign = (uint64_t)1 << (op->width - 1);
    struct cell result = in[0];
    result.bits = op->op == SN_OP_FABS ? result.bits & ~sign : result.bits ^ sign;
    return cell_tainted(result, result.bits & ~sign || mode.keeps_specials ? 0 : CELL_APPROXIMATE);
  }
  struct real a = real_from_cell(mode, in[0]);
  if (!op->second_width)
    return real_to_cell(mode, unary(op->op, mode, a));
  if (op->op == SN_OP_LDEXP)
    return real_to_cell(mode, scale_by_power_of_two(op, a, in[1]));
  struct real b = real_from_cell(mode, in[1]);
  switch (op->op) {
  case SN_OP_FMA:
  case SN_OP_FMA_KHR:
    return real_to_cell(mode, real_fma(mode, a, b, real_from_cell(mode, in[2])));
  case SN_OP_FCLAMP:
    return real_to_cell(mode, doubt_nan(clamp(mode, a, b, real_from_cell(mode, in[2])), a, b));
  case SN_OP_NCLAMP:
    return real_to_cell(mode, clamp(mode, a, b, real_from_cell(mode, in[2])));
  case SN_OP_FMIX:
    return real_to_cell(mode, mix(mode, a, b, real_from_cell(mode, in[2])));
  case SN_OP_SMOOTH_STEP:
    return real_to_cell(mode, smooth_step(mode, a, b, real_from_cell(mode, in[2])));
  default:
    return real_to_cell(mode, binary(op->op, mode, a, b));
  }
}

// ---- Comparisons ----

enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

// The outcomes for which each comparison is true.
static const uint8_t accepted[SN_OP_COUNT] = {
    [SN_OP_FORD_EQUAL] = EQUAL,
    [SN_OP_FORD_NOT_EQUAL] = LESS | GREATER,
    [SN_OP_FORD_LESS_THAN] = LESS,
    [SN_OP_FORD_GREATER_THAN] = GREATER,
    [SN_OP_FORD_LESS_THAN_EQUAL] = LESS | EQUAL,
    [SN_OP_FORD_GREATER_THAN_EQUAL] = GREATER | EQUAL,
    [SN_OP_FUNORD_EQUAL] = UNORDERED | EQUAL,
    [SN_OP_FUNORD_NOT_EQUAL] = UNORDERED | LESS | GREATER,
    [SN_OP_FUNORD_LESS_THAN] = UNORDERED | LESS,
    [SN_OP_FUNORD_GREATER_THAN] = UNORDERED | GREATER,
    [SN_OP_FUNORD_LESS_THAN_EQUAL] = UNORDERED | LESS | EQUAL,
    [SN_OP_FUNORD_GREATER_THAN_EQUAL] = UNORDERED | GREATER | EQUAL,
};

struct cell scalar_float_comparison(const struct scalar_op *op, const struct cell *in) {
  struct real a = real_from_cell(op->from, in[0]);
  if (!op->second_width) {
    bool holds = op->op == SN_OP_IS_NAN ? isnan(a.value) : isinf(a.value);
    bool doubtful = holds && !op->from.keeps_specials;
    return cell_of(holds, (a.state & CELL_INHERITED) | (doubtful ? CELL_DOUBTFUL : 0));
  }
  struct real b = real_from_cell(op->from, in[1]);
  uint32_t outcome = a.value < b.value    ? LESS
                     : a.value > b.value  ? GREATER
                     : a.value == b.value ? EQUAL
                                          : UNORDERED;
  return cell_of((accepted[op->op] & outcome) != 0, real_order_state(op->from, a, b));
}

// ---- Conversions ----

// Out of range, the value is poison, and its bits are the nearest that the type has.
static struct cell float_to_integer(const struct scalar_op *op, struct cell cell) {
  struct real x = real_stepped(op->from, real_from_cell(op->from, cell), trunc);
  bool is_signed = op->op == SN_OP_CONVERT_F_TO_S;
  uint64_t greatest = low_bits(op->width - is_signed);
  double limit = ldexp(1, op->width - is_signed);
  if (isnan(x.value))
    return UNDEFINED_CELL;
  if (x.value >= limit)
    return cell_of(greatest, CELL_UNDEFINED);
  if (x.value < (is_signed ? -limit : 0))
    return cell_of(is_signed ? greatest + 1 : 0, CELL_UNDEFINED);
  uint64_t bits = x.value < 0 ? (uint64_t)(int64_t)x.value : (uint64_t)x.value;
  return cell_of(bits & low_bits(op->width), x.state & CELL_INHERITED);
}

// The sum of the two halves, each exact as a double, is rounded once.
static struct cell integer_to_float(const struct scalar_op *op, struct cell cell) {
  int64_t number = signed_bits(cell.bits, op->source_width);
  bool negative = op->op == SN_OP_CONVERT_S_TO_F && number < 0;
  uint64_t magnitude = negative ? -(uint64_t)number : cell.bits;
  double sign = negative ? -1 : 1;
  struct real high = {sign * (double)(magnitude >> 32) * 0x1p32, 0, cell_taint(cell)};
  struct real sum = real_add(op->to, high, real_exactly(sign * (double)(uint32_t)magnitude));
  return magnitude ? real_to_cell(op->to, sum) : cell_of(0, cell_taint(cell));
}

struct cell scalar_conversion(const struct scalar_op *op, const struct cell *in) {
  struct float_mode half = {.bits = 16, .denormals = DENORMALS_FLUSHED, .keeps_specials = true};
  switch (op->op) {
  case SN_OP_CONVERT_F_TO_S:
  case SN_OP_CONVERT_F_TO_U:
    return float_to_integer(op, in[0]);
  case SN_OP_CONVERT_S_TO_F:
  case SN_OP_CONVERT_U_TO_F:
    return integer_to_float(op, in[0]);
  case SN_OP_QUANTIZE_TO_F16:
    return real_to_cell(op->to, real_rounded(half, real_from_cell(op->from, in[0])));
  default:
    return real_to_cell(op->to, real_rounded(op->to, real_from_cell(op->from, in[0])));
  }
}

// ---- Elementary functions ----

// Vulkan gives bounds for 16 and 32 bits, and lets doubles be as coarse as the latter.
static double precision_scale(struct float_mode mode) {
  return mode.bits == 64 ? 0x1p29 : 1;
}

static struct real within(struct float_mode mode, struct real x, double ulps) {
  return real_within(mode, x, ulps * precision_scale(mode));
}

static struct real exponential(struct float_mode mode, struct real x, double (*function)(double)) {
  double ulps = isfinite(x.value) ? 3 + 2 * fabs(x.value) : 0;
  return within(mode, real_mapped(x, function), ulps);
}

static struct real logarithm(struct float_mode mode, struct real x, double (*function)(double)) {
  struct real y = real_mapped(x, function);
  y.error += x.value >= 0.5 && x.value <= 2 ? (coarsest(mode).bits == 16 ? 0x1p-7 : 0x1p-21) : 0;
  return undefined_if(within(mode, y, 3), x.value <= 0);
}

// Beyond one turn Vulkan promises nothing; the bound allows for reducing the angle in this width.
static struct real wave(struct float_mode mode, struct real x, double (*function)(double)) {
  double error =
      (coarsest(mode).bits == 16 ? 0x1p-7 : 0x1p-11) + 2 * real_ulp(coarsest(mode), fabs(x.value));
  return real_rounded(mode, (struct real){function(x.value), x.error + error, x.state});
}

static struct real arc(struct float_mode mode, struct real angle) {
  angle.error += real_ulp(coarsest(mode), 4) + (coarsest(mode).bits == 16 ? 0 : 0x1p-11);
  return within(mode, angle, coarsest(mode).bits == 16 ? 5 : 4096);
}

static struct real arc_tangent2(struct float_mode mode, struct real y, struct real x) {
  struct real angle = {atan2(y.value, x.value), 0, x.state | y.state};
  double reach = x.error + y.error;
  double radius = hypot(x.value, y.value);
  bool on_the_cut = x.value < 0 && fabs(y.value) <= y.error;
  if (on_the_cut || radius <= 2 * reach || !isfinite(radius))
    angle.state |= CELL_DOUBTFUL;
  else
    angle.error = reach / (radius - reach);
  return undefined_if(arc(mode, angle), radius == 0);
}

// As precise as exp2(y * log2(x)).
static struct real power(struct float_mode mode, struct real x, struct real y) {
  struct real result = {0, 0, x.state | y.state};
  if (x.value > x.error)
    result = exponential(mode, real_multiply(mode, y, logarithm(mode, x, log2)), exp2);
  else if (x.error > 0)
    result.error = fmax(pow(2 * x.error, y.value - y.error), pow(2 * x.error, y.value + y.error));
  result.value = pow(x.value, y.value);
  return undefined_if(real_rounded(mode, result), x.value < 0 || (x.value == 0 && y.value <= 0));
}

// These inherit their precision from formulas that cancel near zero, so the bound is absolute
// there.
static struct real hyperbolic(struct float_mode mode, struct real x, double (*function)(double),
                              double ulps) {
  struct real y = real_mapped(x, function);
  if (isfinite(y.value))
    y.error += ulps * precision_scale(mode) * real_ulp(coarsest(mode), 1 + fabs(y.value));
  return real_rounded(mode, y);
}

static double inverse_root(double x) {
  return 1 / sqrt(x);
}

static struct real tangent(struct float_mode mode, struct real x) {
  struct real y = real_divide(mode, wave(mode, x, sin), wave(mode, x, cos));
  y.value = real_round(mode, tan(x.value));
  return y;
}

static struct real elementary(sn_opcode op, struct float_mode mode, struct real x) {
  double growth = 4 + 2 * fmin(fabs(x.value), 100);
  switch (op) {
  case SN_OP_RADIANS:
  case SN_OP_DEGREES: {
    double factor = op == SN_OP_RADIANS ? M_PI / 180 : 180 / M_PI;
    return within(mode, (struct real){x.value * factor, x.error * factor, x.state}, 2);
  }
  case SN_OP_SIN:
  case SN_OP_COS:
    return wave(mode, x, op == SN_OP_SIN ? sin : cos);
  case SN_OP_TAN:
    return tangent(mode, x);
  case SN_OP_ASIN:
  case SN_OP_ACOS:
    return undefined_if(arc(mode, real_mapped(x, op == SN_OP_ASIN ? asin : acos)),
                        fabs(x.value) > 1);
  case SN_OP_ATAN:
    return arc(mode, real_mapped(x, atan));
  case SN_OP_SINH:
  case SN_OP_COSH:
    return hyperbolic(mode, x, op == SN_OP_SINH ? sinh : cosh, growth);
  case SN_OP_TANH:
    return hyperbolic(mode, x, tanh, 2 * growth);
  case SN_OP_ASINH: // log(x + sqrt(x * x + 1)) cancels for a negative x
    return hyperbolic(mode, x, asinh, 16 + (x.value < 0 ? 8 * x.value * x.value : 0));
  case SN_OP_ACOSH:
    return undefined_if(hyperbolic(mode, x, acosh, 16 + 4 / sqrt(x.value - 1 + 0x1p-24)),
                        x.value < 1);
  case SN_OP_ATANH:
    return undefined_if(hyperbolic(mode, x, atanh, 16), fabs(x.value) >= 1);
  case SN_OP_EXP:
  case SN_OP_EXP2:
    return exponential(mode, x, op == SN_OP_EXP ? exp : exp2);
  case SN_OP_LOG:
  case SN_OP_LOG2:
    return logarithm(mode, x, op == SN_OP_LOG ? log : log2);
  default:
    return undefined_if(within(mode, real_mapped(x, inverse_root), 2), x.value <= 0);
  }
}

struct cell scalar_elementary(const struct scalar_op *op, const struct cell *in) {
  struct float_mode mode = op->to;
  mode.exact = false;
  struct real x = real_from_cell(mode, in[0]);
  x.state |= isfinite(x.value) || mode.keeps_specials ? 0 : CELL_DOUBTFUL;
  if (!op->second_width)
    return real_to_cell(mode, elementary(op->op, mode, x));
  struct real y = real_from_cell(mode, in[1]);
  return real_to_cell(mode, op->op == SN_OP_POW ? power(mode, x, y) : arc_tangent2(mode, x, y));
}
