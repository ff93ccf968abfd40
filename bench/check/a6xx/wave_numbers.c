// Conversion between the hardware's types.
#include "bench/check/a6xx/wave_numbers.h"

uint32_t wave_convert(uint32_t bits, enum wave_type from, enum wave_type to, enum round_mode mode) {
  if (from == to)
    return bits;
  uint32_t mask = is_half_type(to) ? 0xffff : UINT32_MAX;
  if (is_float_type(from)) {
    double value = float_value(bits, from == WAVE_F16);
    if (is_float_type(to))
      return float_bits(value, to == WAVE_F16, mode);
    return (uint32_t)saturated_integer(value, is_half_type(to) ? 16 : 32, is_signed_type(to),
                                       mode) &
           mask;
  }
  int64_t integer = bits;
  if (is_signed_type(from))
    integer = sign_extend(bits, from == WAVE_S16 ? 16 : 32);
  if (is_float_type(to))
    return float_bits((double)integer, to == WAVE_F16, mode);
  return (uint32_t)integer & mask;
}
