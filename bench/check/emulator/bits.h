// Words, as the emulators of GPUs hold them.
#ifndef BENCH_CHECK_EMULATOR_BITS_H
#define BENCH_CHECK_EMULATOR_BITS_H

#include <stdint.h>
#include <string.h>

// What stands wherever the hardware promises nothing: a NaN, and no plausible integer.
enum { GARBAGE = 0x7fedbad5 };

static inline float float_of(uint32_t bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static inline uint32_t bits_of(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

#endif
