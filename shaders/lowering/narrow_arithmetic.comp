// 8- and 16-bit operations whose results show a wrong extension, a missing wrap or a missing
// rounding, and phis that conversions can move across.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 32) in;
layout(set = 0, binding = 0) buffer Results { int results[]; };

uint cursor;
void put(int x) { results[cursor++] = x; }

#define INTEGERS(T, x, y, z)                                                     \
  {                                                                              \
    T a = T(x), b = T(y), divisor = T(z);                                        \
    put(int(T(a * b + a) >> T(3)) ^ int(T(a << T(2)) < b) ^ int(T(~a - b)));     \
    put(int(a / divisor) + int(min(a, b)) * 3 + int(clamp(a, T(1), T(100))));    \
    put(int(float(T(-a))) + int(a >= b ? a : T(b + b)));                         \
    T sum = a;                                                                   \
    bool odd = false;                                                            \
    for (T i = T(0); i < T(5); i++) {                                            \
      sum = odd ? T(sum * b) : T(sum + sum / T(3));                              \
      odd = !odd;                                                                \
    }                                                                            \
    put(int(sum));                                                               \
  }

void main() {
  uint id = gl_GlobalInvocationID.x % 32u;
  cursor = id * 24u;
  if (gl_GlobalInvocationID != uvec3(id, 0, 0))
    return;
  uint x = (id + 1u) * 0x9e3779b9u, y = x >> 13, z = y & 0xf0f0u | 2u;
  INTEGERS(int8_t, x, y, z)
  INTEGERS(uint8_t, x, y, z)
  INTEGERS(int16_t, x, y, z)
  INTEGERS(uint16_t, x, y, z)
  i16vec2 pair = i16vec2(x, y);
  put(int(abs(pair | i16vec2(1)).y) + int(sign(pair).x));

  // From 2048 on, a half holds only even numbers.
  precise float16_t rounded = float16_t(2048.0) + float16_t(id) - float16_t(2048.0);
  results[cursor++] = floatBitsToInt(float(rounded));

  int widened = -7;
  if ((x & 4u) != 0u)
    widened = int(int16_t(y));
  put(widened);
  uint narrowed = x;
  if ((y & 1u) != 0u)
    narrowed = y * 3u;
  put(int(uint16_t(narrowed)));
}
