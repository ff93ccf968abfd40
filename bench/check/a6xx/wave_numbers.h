// The hardware's floats, of 16 and 32 bits, and its conversions. Denormals are flushed to zero,
// read or written.
#ifndef BENCH_CHECK_A6XX_WAVE_NUMBERS_H
#define BENCH_CHECK_A6XX_WAVE_NUMBERS_H

#include "bench/check/a6xx/wave_code.h"

static inline uint32_t flushed(uint32_t single) {
  return single & 0x7f800000 ? single : single & 0x80000000;
}

static inline double float_value(uint32_t bits, bool half) {
  if (half)
    bits = half_to_single(bits & 0x7c00 ? bits : bits & 0x8000);
  return float_of(flushed(bits));
}

static inline uint32_t float_bits(double value, bool half, enum round_mode mode) {
  if (half || mode != TO_NEAREST_EVEN)
    value = round_to_float(value, half, mode, false);
  uint32_t bits = flushed(bits_of((float)value));
  return half ? single_to_half(bits) : bits;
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
