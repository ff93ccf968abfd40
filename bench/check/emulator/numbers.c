// Rounding for the emulators.
#include "bench/check/emulator/numbers.h"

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

double round_to_float(double value, bool half, enum round_mode mode, bool keeps_denormals) {
  if (!isfinite(value) || value == 0)
    return value;
  double least_normal = half ? 0x1p-14 : FLT_MIN;
  int exponent = ilogb(keeps_denormals ? fmax(fabs(value), least_normal) : value);
  int last_place = exponent - (half ? 10 : 23);
  double rounded = ldexp(round_to_integer(ldexp(value, -last_place), mode), last_place);
  if (!keeps_denormals && fabs(rounded) < least_normal)
    return copysign(0, value);
  double greatest = half ? 65504 : FLT_MAX;
  if (fabs(rounded) <= greatest)
    return rounded;
  bool outward = mode == TO_NEAREST_EVEN || mode == (value > 0 ? TOWARD_POSITIVE : TOWARD_NEGATIVE);
  return copysign(outward ? INFINITY : greatest, value);
}

int64_t saturated_integer(double value, uint32_t bits, bool is_signed, enum round_mode mode) {
  if (isnan(value))
    return 0;
  double range = (double)(UINT64_C(1) << bits);
  double least = is_signed ? -range / 2 : 0;
  return (int64_t)fmin(fmax(round_to_integer(value, mode), least), least + range - 1);
}
