// Rounding and conversion between the hardware's types.
#include "bench/check/a6xx/wave_numbers.h"

#include <float.h>

static double round_to_integer(double value, enum round_mode mode) {
  switch (mode) {
  case TOWARD_ZERO:
    return trunc(value);
  case TO_NEAREST_EVEN:
    return nearbyint(value);
  case TOWARD_POSITIVE:
    return ceil(value);
  default:
    return floor(value);
  }
}

double wave_round_float(double value, bool half, enum round_mode mode) {
  if (!isfinite(value) || value == 0)
    return value;
  int digits = half ? 11 : 24;
  int exponent;
  double fraction = frexp(value, &exponent);
  double rounded = ldexp(round_to_integer(ldexp(fraction, digits), mode), exponent - digits);
  if (fabs(rounded) < (half ? 0x1p-14 : FLT_MIN))
    return copysign(0, value);
  double greatest = half ? 65504 : FLT_MAX;
  if (fabs(rounded) <= greatest)
    return rounded;
  bool outward = mode == TO_NEAREST_EVEN || mode == (value > 0 ? TOWARD_POSITIVE : TOWARD_NEGATIVE);
  return copysign(outward ? INFINITY : greatest, value);
}

static int64_t saturated_integer(double value, enum wave_type type, enum round_mode mode) {
  if (isnan(value))
    return 0;
  double range = is_half_type(type) ? 0x1p16 : 0x1p32;
  double least = is_signed_type(type) ? -range / 2 : 0;
  return (int64_t)fmin(fmax(round_to_integer(value, mode), least), least + range - 1);
}

uint32_t wave_convert(uint32_t bits, enum wave_type from, enum wave_type to, enum round_mode mode) {
  if (from == to)
    return bits;
  uint32_t mask = is_half_type(to) ? 0xffff : UINT32_MAX;
  if (is_float_type(from)) {
    double value = float_value(bits, from == WAVE_F16);
    if (is_float_type(to))
      return float_bits(value, to == WAVE_F16, mode);
    return (uint32_t)saturated_integer(value, to, mode) & mask;
  }
  int64_t integer = bits;
  if (is_signed_type(from))
    integer = sign_extend(bits, from == WAVE_S16 ? 16 : 32);
  if (is_float_type(to))
    return float_bits((double)integer, to == WAVE_F16, mode);
  return (uint32_t)integer & mask;
}
