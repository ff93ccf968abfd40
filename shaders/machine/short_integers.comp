// Each operation on 16-bit integers, in registers, in shared memory and in a local array.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer Seeds { uint seeds[32]; };
layout(binding = 1) writeonly buffer Results { int results[32][112]; };
shared i16vec3 neighbours[32];

uint own = gl_LocalInvocationIndex;
uint count = 0;

void put(int x) { results[own][count++] = x; }

#define OPERATIONS(T)                                                                              \
  {                                                                                                \
    T a = T(x), b = T(y), d = T(y >> own % 16 & 0xfffd | 1), s = T(own % 16);                      \
    put(int(a + b)), put(int(a - b)), put(int(a * b)), put(int(-a)), put(int(a * T(-3)));          \
    put(int(a / d)), put(int(a % d)), put(int(a / T(7))), put(int(a % T(10))), put(int(a / T(8))); \
    put(int(a << s)), put(int(a >> s)), put(int(a >> (y & 15))), put(int(x >> s));                 \
    put(int(a & b)), put(int(a | T(-512))), put(int(a ^ T(0x8001))), put(int(~a));                 \
    put(int(min(a, b))), put(int(max(a, T(-5)))), put(int(clamp(a, T(300), T(20000))));            \
    put(int(a < b)), put(int(a >= T(-100))), put(int(a == T(x))), put(int(a > T(511)));            \
    put(int(x > y ? a : T(-1))), put(int(a + T(-1))), put(int(a * b + T(40000)));                  \
    put(int(float(a))), put(int(T(float(x & 0x7fff)))), put(int(T(float16_t(x & 1023))));          \
    put(int(float16_t(a >> 6))), put(int(T(x > y))), put(int(T(x + y))), put(int(T(x >> 20)));     \
    T table[9];                                                                                    \
    for (int i = 0; i < 9; i++)                                                                    \
      table[i] = a * T(i);                                                                         \
    table[y % 9] = b;                                                                              \
    put(int(table[x % 9]));                                                                        \
    const T constants[6] = T[](T(-1), T(2), T(-300), T(0x7fff), T(5), T(0x8000));                  \
    put(int(constants[uint16_t(x) % 6us]));                                                        \
  }

void main() {
  if (gl_WorkGroupID != uvec3(0))
    return;
  uint x = (seeds[own] + own + 1) * 0x9e3779b9u, y = x * 0x85ebca6bu >> 7;
  OPERATIONS(int16_t)
  OPERATIONS(uint16_t)
  i16vec2 pair = unpack16(int(x));
  put(abs(pair.x | 1s)), put(sign(pair.y)), put(pack32(pair.yx));
  put(float16BitsToInt16(-int16BitsToFloat16(pair.x & 0x3fffs | 0x400s)));
  neighbours[own] = i16vec3(pair, y);
  barrier();
  put(neighbours[31 - own].z), put(neighbours[own ^ 1][y % 3]);
}
