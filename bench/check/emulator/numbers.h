// Fields of words, and floats of 16 and 32 bits, for the emulators. Nothing here is shared with the
// compiler, whose constant folder they check.
#ifndef BENCH_CHECK_EMULATOR_NUMBERS_H
#define BENCH_CHECK_EMULATOR_NUMBERS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#include "bench/check/emulator/bits.h"

static inline uint32_t field(uint64_t word, uint32_t low, uint32_t high) {
  return (uint32_t)((word >> low) & ((2ULL << (high - low)) - 1));
}

static inline bool flag(uint64_t word, uint32_t bit) {
  return (word >> bit) & 1;
}

static inline int32_t sign_extend(uint32_t value, uint32_t bits) {
  return (int32_t)(value << (32 - bits)) >> (32 - bits);
}

// Of the low 16 bits. Denormals are kept.
static inline uint32_t half_to_single(uint32_t bits) {
  uint32_t sign = (bits & 0x8000) << 16;
  uint32_t exponent = field(bits, 10, 14);
  if (!exponent)
    return sign | bits_of((float)(bits & 0x3ff) * 0x1p-24F);
  return sign | (exponent == 31 ? 255 : exponent + 112) << 23 | (bits & 0x3ff) << 13;
}

// Of a value that a half can hold.
static inline uint32_t single_to_half(uint32_t bits) {
  uint32_t sign = bits >> 16 & 0x8000;
  uint32_t exponent = field(bits, 23, 30);
  if (exponent <= 112)
    return sign | (uint32_t)(fabsf(float_of(bits)) * 0x1p24F);
  return sign | (exponent == 255 ? 31 : exponent - 112) << 10 | field(bits, 13, 22);
}

// As the Adreno numbers them.
enum round_mode { TOWARD_ZERO, TO_NEAREST_EVEN, TOWARD_POSITIVE, TOWARD_NEGATIVE };

// `value` rounded to a float of that width.
double round_to_float(double value, bool half, enum round_mode mode, bool keeps_denormals);

// The nearest integer of that width to the rounded `value`, or zero for a NaN.
int64_t saturated_integer(double value, uint32_t bits, bool is_signed, enum round_mode mode);

#endif
