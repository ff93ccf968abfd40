// Operations are done in double and then rounded to their width. An error-free transformation
// (two-sum, or a fused multiply-add) tells what the double itself lost, so that exactness and
// directed rounding are decided on the true result.
#include "bench/check/interpreter/real.h"

#include <float.h>
#include <math.h>
#include <string.h>

struct float_range {
  double epsilon;
  double least_normal;
  double greatest;
};

static const struct float_range *range_of(struct float_mode mode) {
  static const struct float_range ranges[] = {
      {0x1p-10, 0x1p-14, 65504}, {FLT_EPSILON, FLT_MIN, FLT_MAX}, {DBL_EPSILON, DBL_MIN, DBL_MAX}};
  return &ranges[mode.bits / 32];
}

// ---- Bits ----

static double double_from_bits(uint64_t bits) {
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static uint64_t double_to_bits(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static double decode_half(uint64_t bits) {
  uint64_t exponent = bits >> 10 & 31;
  uint64_t fraction = bits & 1023;
  double magnitude = (double)fraction * 0x1p-24;
  if (exponent)
    magnitude = double_from_bits((exponent == 31 ? 2047 : exponent + 1008) << 52 | fraction << 42);
  return bits & 0x8000 ? -magnitude : magnitude;
}

static uint64_t encode_half(double value) {
  uint64_t bits = double_to_bits(value);
  uint64_t sign = bits >> 48 & 0x8000;
  if (!isfinite(value))
    return sign | (isnan(value) ? 0x7e00 : 0x7c00);
  if (fabs(value) < 0x1p-14)
    return sign | (uint64_t)(fabs(value) * 0x1p24);
  return sign | ((bits >> 52 & 2047) - 1008) << 10 | (bits >> 42 & 1023);
}

double real_decode(uint64_t bits, uint32_t width) {
  if (width != 32)
    return width == 16 ? decode_half(bits) : double_from_bits(bits);
  uint32_t word = bits;
  float value;
  memcpy(&value, &word, sizeof value);
  return value;
}

uint64_t real_encode(double value, uint32_t width) {
  if (width != 32)
    return width == 16 ? encode_half(value) : double_to_bits(value);
  float single = (float)value;
  uint32_t word;
  memcpy(&word, &single, sizeof word);
  return word;
}

static bool is_denormal(struct float_mode mode, double value) {
  return fabs(value) < range_of(mode)->least_normal && value != 0;
}

static struct real maybe_half(struct real x) {
  static const struct float_mode half = {.bits = 16};
  double reach = fabs(x.value) + x.error;
  if (!(reach <= range_of(half)->greatest))
    return (struct real){x.value, 0, x.state | CELL_DOUBTFUL};
  if (x.error > 0 || real_round(half, x.value) != x.value)
    x.error += real_ulp(half, reach);
  if (reach > 0 && fabs(x.value) - x.error < range_of(half)->least_normal) // it may be flushed
    x.error = fmax(x.error, fmin(fabs(x.value), x.error + range_of(half)->least_normal));
  return x;
}

struct cell cell_maybe_half(struct cell cell) {
  struct float_mode single = {.bits = 32};
  return real_to_cell(single, maybe_half(real_from_cell(single, cell)));
}

struct real real_from_cell(struct float_mode mode, struct cell cell) {
  struct real x = {real_decode(cell.bits, mode.bits), cell.error, cell.state};
  if (is_denormal(mode, x.value)) {
    if (mode.denormals == DENORMALS_FLUSHED)
      x.value = copysign(0, x.value);
    else if (mode.denormals == DENORMALS_EITHER)
      x.error += fabs(x.value);
  }
  return mode.may_be_half ? maybe_half(x) : x;
}

struct cell real_to_cell(struct float_mode mode, struct real x) {
  struct cell cell = cell_of(real_encode(x.value, mode.bits), x.state & CELL_INHERITED);
  if (!(x.error <= FLT_MAX / 2))
    return cell_tainted(cell, CELL_DOUBTFUL);
  if (x.error > 0)
    cell.error = x.error < FLT_MIN ? FLT_MIN : (float)(x.error * (1 + FLT_EPSILON));
  bool loose_zero = x.value == 0 && (!mode.keeps_specials || x.state & CELL_APPROXIMATE);
  return cell_tainted(cell, x.error > 0 || loose_zero || isnan(x.value) ? CELL_APPROXIMATE : 0);
}

// ---- Rounding ----

// Does the mode round a number of this sign away from zero?
static bool rounds_outward(struct float_mode mode, double value) {
  return mode.rounding == (value < 0 ? ROUND_DOWN : ROUND_UP);
}

// Rounds value + residual, where the residual is too small to show in `value`.
static double round_sum(struct float_mode mode, double value, double residual) {
  bool nearest = mode.rounding == ROUND_NEAREST_EVEN;
  if (nearest && mode.bits == 32 && residual == 0)
    return (float)value;
  if ((nearest && mode.bits == 64) || !isfinite(value) || value == 0)
    return value;
  bool outward = rounds_outward(mode, value);
  bool above = residual != 0 && (residual < 0) == (value < 0);
  if (mode.bits == 64)
    return residual != 0 && above == outward ? nextafter(value, outward ? 2 * value : 0) : value;
  // Rounding to odd first keeps the second rounding from meeting a false tie.
  uint64_t bits = double_to_bits(fabs(value));
  if (residual != 0 && !(bits & 1))
    bits = above ? bits + 1 : bits - 1;
  const struct float_range *range = range_of(mode);
  double binade = double_from_bits(bits & (uint64_t)2047 << 52);
  double unit = (binade > range->least_normal ? binade : range->least_normal) * range->epsilon;
  double units = double_from_bits(bits) / unit;
  double magnitude = unit * (nearest ? rint(units) : outward ? ceil(units) : floor(units));
  if (magnitude > range->greatest)
    magnitude = nearest || outward ? INFINITY : range->greatest;
  return copysign(magnitude, value);
}

double real_round(struct float_mode mode, double value) {
  return round_sum(mode, value, 0);
}

double real_ulp(struct float_mode mode, double magnitude) {
  const struct float_range *range = range_of(mode);
  return (magnitude > range->least_normal ? magnitude : range->least_normal) * range->epsilon;
}

static struct real finish(struct float_mode mode, struct real x, double residual) {
  const struct float_range *range = range_of(mode);
  if (!isfinite(residual))
    residual = 0;
  double rounded = round_sum(mode, x.value, residual);
  bool may_vary = x.error != 0 || ((rounded != x.value || residual != 0) && !mode.exact);
  if (!isfinite(rounded)) {
    bool certain = mode.keeps_specials && !(x.error > 0) && !(may_vary && isfinite(x.value));
    return (struct real){rounded, 0, x.state | (certain ? 0 : CELL_DOUBTFUL)};
  }
  if (may_vary) {
    x.error += real_ulp(mode, fabs(rounded) + x.error);
    if (!(fabs(rounded) + x.error <= range->greatest))
      return (struct real){rounded, 0, x.state | CELL_DOUBTFUL};
  }
  if (is_denormal(mode, rounded)) {
    if (mode.denormals == DENORMALS_FLUSHED)
      rounded = copysign(0, rounded);
    else if (mode.denormals == DENORMALS_EITHER)
      x.error += fabs(rounded);
  }
  x.value = rounded;
  return mode.may_be_half ? maybe_half(x) : x;
}

struct real real_rounded(struct float_mode mode, struct real x) {
  return finish(mode, x, 0);
}

struct real real_within(struct float_mode mode, struct real x, double ulps) {
  if (isfinite(x.value))
    x.error += ulps * real_ulp(coarsest(mode), fabs(x.value));
  return finish(mode, x, 0);
}

// ---- Arithmetic ----

// The product of two bounds, where no error stays none even beside an infinity.
static double scaled(double error, double factor) {
  return error == 0 ? 0 : error * fabs(factor);
}

// What the double `sum` of a and b lost.
static double sum_residual(double a, double b, double sum) {
  double from_b = sum - a;
  return (a - (sum - from_b)) + (b - from_b);
}

struct real real_add(struct float_mode mode, struct real a, struct real b) {
  struct real sum = {a.value + b.value, a.error + b.error, a.state | b.state};
  return finish(mode, sum, sum_residual(a.value, b.value, sum.value));
}

struct real real_subtract(struct float_mode mode, struct real a, struct real b) {
  return real_add(mode, a, real_negate(b));
}

struct real real_multiply(struct float_mode mode, struct real a, struct real b) {
  double error = scaled(a.error, b.value) + scaled(b.error, a.value) + a.error * b.error;
  struct real product = {a.value * b.value, error, a.state | b.state};
  return finish(mode, product, mode.bits == 64 ? fma(a.value, b.value, -product.value) : 0);
}

// A division may become a product with the reciprocal, which only a power of two has exactly.
struct real real_divide(struct float_mode mode, struct real a, struct real b) {
  struct real quotient = {a.value / b.value, 0, a.state | b.state};
  if (!isfinite(b.value) || fabs(b.value) <= b.error) {
    quotient.state |= mode.keeps_specials && !(b.state & CELL_APPROXIMATE) ? 0 : CELL_DOUBTFUL;
    return finish(mode, quotient, 0);
  }
  const struct float_range *range = range_of(mode);
  if (fabs(b.value) < range->least_normal || fabs(b.value) > 1 / range->least_normal)
    quotient.state |= CELL_DOUBTFUL;
  quotient.error = (a.error + scaled(b.error, quotient.value)) / (fabs(b.value) - b.error);
  if (a.value != 0 && double_to_bits(b.value) << 12 && isfinite(quotient.value))
    quotient.error += 2.5 * real_ulp(coarsest(mode), fabs(quotient.value));
  return finish(mode, quotient, fma(-quotient.value, b.value, a.value) / b.value);
}

// The value is the fused one. The bound also covers a product that is rounded by itself.
struct real real_fma(struct float_mode mode, struct real a, struct real b, struct real c) {
  mode.exact = false;
  struct real product = real_multiply(mode, a, b);
  struct real sum = {0, product.error + c.error, product.state | c.state};
  if (mode.bits == 64) {
    sum.value = fma(a.value, b.value, c.value);
    return finish(mode, sum,
                  product.error == 0 ? sum_residual(product.value, c.value, sum.value) : 0);
  }
  sum.value = a.value * b.value + c.value;
  return finish(mode, sum, sum_residual(a.value * b.value, c.value, sum.value));
}

struct real real_mapped(struct real x, double (*function)(double)) {
  struct real y = {function(x.value), 0, x.state};
  if (x.error > 0) {
    double below = fabs(function(x.value - x.error) - y.value);
    double above = fabs(function(x.value + x.error) - y.value);
    if (isfinite(below + above))
      y.error = fmax(fmax(below, above), DBL_MIN);
    else
      y.state |= CELL_DOUBTFUL;
  }
  return y;
}

static double root_or_zero(double x) {
  return x < 0 ? 0 : sqrt(x);
}

// A bound that dips below zero is taken to come from a sum of squares, which cannot.
struct real real_sqrt(struct float_mode mode, struct real x) {
  struct real root = real_mapped(x, x.value < 0 ? sqrt : root_or_zero);
  return real_within(mode, root, root.value == 0 ? 0 : 4);
}

// ---- Decisions ----

uint32_t real_order_state(struct float_mode mode, struct real a, struct real b) {
  double reach = a.error + b.error;
  double distance = fabs(a.value - b.value);
  bool doubtful =
      isnan(distance) ? !mode.keeps_specials && a.value != b.value : reach > 0 && distance <= reach;
  return ((a.state | b.state) & CELL_INHERITED) | (doubtful ? CELL_DOUBTFUL : 0);
}

struct real real_min(struct float_mode mode, struct real a, struct real b) {
  struct real least = b.value < a.value || isnan(a.value) ? b : a;
  least.state |= (a.state | b.state) & CELL_INHERITED;
  if (isnan(a.value) || isnan(b.value))
    least.state |= mode.keeps_specials ? 0 : CELL_DOUBTFUL;
  else if (fabs(a.value - b.value) <= a.error + b.error)
    least.error = fmax(a.error, b.error);
  if (a.value == 0 && b.value == 0)
    least.state |= CELL_APPROXIMATE;
  return least;
}

struct real real_max(struct float_mode mode, struct real a, struct real b) {
  return real_negate(real_min(mode, real_negate(a), real_negate(b)));
}

struct real real_stepped(struct float_mode mode, struct real x, double (*function)(double)) {
  struct real y = {function(x.value), 0, x.state};
  if (x.error > 0 && function(x.value - x.error) != function(x.value + x.error))
    y.state |= CELL_DOUBTFUL;
  if (!isfinite(x.value) && !mode.keeps_specials)
    y.state |= CELL_DOUBTFUL;
  return y;
}
