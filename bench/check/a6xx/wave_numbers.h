// The hardware's floats, of 16 and 32 bits, and its conversions. Denormals are flushed to zero,
// read or written. Nothing here is shared with the compiler, whose constant folder it checks.
#ifndef BENCH_CHECK_A6XX_WAVE_NUMBERS_H
#define BENCH_CHECK_A6XX_WAVE_NUMBERS_H

#include <math.h>
#include <string.h>

#include "bench/check/a6xx/wave_code.h"

static inline double float_value(uint32_t bits, bool half) {
  if (half) {
    uint32_t exponent = field(bits, 10, 14);
    if (exponent)
      exponent = exponent == 31 ? 255 : exponent + 112;
    bits = (bits & 0x8000) << 16 | exponent << 23 | (bits & 0x3ff) << 13;
  }
  if (!(bits & 0x7f800000))
    bits &= 0x80000000;
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

// `value` rounded to a float of that width, as a double.
double wave_round_float(double value, bool half, enum round_mode mode);

static inline uint32_t float_bits(double value, bool half, enum round_mode mode) {
  float single =
      (float)(half || mode != TO_NEAREST_EVEN ? wave_round_float(value, half, mode) : value);
  uint32_t bits;
  memcpy(&bits, &single, sizeof bits);
  if (!(bits & 0x7f800000))
    bits &= 0x80000000;
  if (!half)
    return bits;
  uint32_t exponent = field(bits, 23, 30);
  if (exponent)
    exponent = exponent == 255 ? 31 : exponent - 112;
  return (bits >> 16 & 0x8000) | exponent << 10 | field(bits, 13, 22);
}

// What mov and cov do.
uint32_t wave_convert(uint32_t bits, enum wave_type from, enum wave_type to, enum round_mode mode);

// Between a type's own width and the 32 bits that the hooks deal in.
static inline uint32_t widen(uint32_t bits, enum wave_type type) {
  return is_half_type(type) ? wave_convert(bits, type, type + 1, TOWARD_ZERO) : bits;
}

static inline uint32_t narrow(uint32_t bits, enum wave_type type) {
  return is_half_type(type) ? wave_convert(bits, type + 1, type, TO_NEAREST_EVEN) : bits;
}

#endif
