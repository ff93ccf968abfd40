#include "compiler/base/float16.h"

#include <string.h>

enum { HALF_BIAS = 15, DOUBLE_BIAS = 1023, DROPPED_BITS = 52 - 10, HALF_INFINITY = 0x7c00 };

double sn_half_to_double(uint16_t half) {
  int exponent = (half >> 10) & 0x1f;
  uint64_t fraction = half & 0x3ffU;
  uint64_t bits = (uint64_t)(half >> 15) << 63;
  if (exponent == 0x1f) {
    bits |= (uint64_t)0x7ff << 52 | fraction << DROPPED_BITS;
  } else if (exponent != 0 || fraction != 0) {
    if (exponent == 0) {
      for (exponent = 1; !(fraction & 0x400); exponent--)
        fraction <<= 1;
    }
    bits |= (uint64_t)(exponent - HALF_BIAS + DOUBLE_BIAS) << 52;
    bits |= (fraction & 0x3ff) << DROPPED_BITS;
  }
  double number;
  memcpy(&number, &bits, sizeof number);
  return number;
}

uint16_t sn_half_from_double(double number) {
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  uint16_t sign = (uint16_t)(bits >> 63 << 15);
  int exponent = (int)((bits >> 52) & 0x7ff) - DOUBLE_BIAS + HALF_BIAS;
  uint64_t fraction = bits & (((uint64_t)1 << 52) - 1);
  if (exponent == 0x7ff - DOUBLE_BIAS + HALF_BIAS && fraction) {
    uint16_t payload = (uint16_t)(fraction >> DROPPED_BITS);
    return sign | HALF_INFINITY | (payload ? payload : 0x200);
  }
  if (exponent >= 0x1f)
    return sign | HALF_INFINITY;
  if (exponent < -10)
    return sign;
  uint64_t significand = fraction | (uint64_t)1 << 52;
  int shift = DROPPED_BITS + (exponent < 1 ? 1 - exponent : 0);
  uint64_t kept = significand >> shift;
  uint64_t rest = significand - (kept << shift);
  uint64_t half_way = (uint64_t)1 << (shift - 1);
  kept += rest > half_way || (rest == half_way && (kept & 1));
  // The leading one adds 1 to the exponent field, and so does a carry out of the fraction.
  return sign | (uint16_t)(kept + (exponent < 1 ? 0 : (uint64_t)(exponent - 1) << 10));
}
