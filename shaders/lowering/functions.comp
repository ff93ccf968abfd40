// Every operation that expand-arithmetic has a formula for, each with a result of its own.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x = 64) in;

struct Result {
  float floats[48];
  uint words[64];
};

layout(binding = 0) readonly buffer Reals { vec4 reals[]; };
layout(binding = 1) readonly buffer Integers { uvec4 integers[]; };
layout(binding = 2) writeonly buffer Results { Result results[]; };

uint num_floats = 0;
uint num_words = 0;

void put(float x) { results[gl_LocalInvocationIndex].floats[num_floats++] = x; }
void put(uint x) { results[gl_LocalInvocationIndex].words[num_words++] = x; }
void put(int x) { put(uint(x)); }

void elementary(vec4 v) {
  float unit = v.x / (abs(v.x) + abs(v.y));
  put(sin(v.x * 9)), put(cos(v.y * 9)), put(tan(unit));
  put(asin(unit)), put(acos(unit)), put(atan(v.x * v.y)), put(atan(v.z - v.x, v.w - v.y + 0.01));
  put(sinh(v.x)), put(cosh(v.y)), put(tanh(v.z * 4));
  put(asinh(v.x)), put(acosh(abs(v.y) + 1.5)), put(atanh(unit));
  put(pow(abs(v.x), v.y)), put(pow(abs(v.x), 3)), put(exp(v.z)), put(log(abs(v.w)));
  put(radians(v.x)), put(degrees(v.y));
  put(float(atan(float16_t(v.x)))), put(float(float16_t(v.x) / float16_t(v.y)));
}

void common_functions(vec4 v, uint n) {
  put(v.x / v.y), put(v.x / sqrt(abs(v.y))), put(mod(v.x, v.y)), put(fract(v.z)), put(round(v.w));
  put(clamp(v.x, -0.5, 0.75)), put(mix(v.x, v.y, v.z)), put(mix(2, 5, v.z)), put(mix(v.x, v.y, 0.3));
  put(step(v.x, v.y)), put(smoothstep(-3, abs(v.x), v.y));
  put(ldexp(v.x, int(n % 200) - 100));
  int exponent;
  put(frexp(v.y, exponent)), put(exponent);
  float whole;
  put(modf(v.z * 3, whole)), put(whole);
  put(int(isnan(v.x))), put(int(isinf(v.y))), put(int(!(v.z < v.w)));
}

void packing(uint n) {
  vec4 unorm = unpackUnorm4x8(n);
  vec4 snorm = unpackSnorm4x8(n);
  put(unorm.y), put(snorm.x), put(snorm.w), put(unpackUnorm2x16(n).y), put(unpackSnorm2x16(n).x);
  put(packUnorm4x8(unorm.wzyx)), put(packSnorm4x8(snorm.yxwz));
  put(packUnorm2x16(unorm.xy)), put(packSnorm2x16(vec2(n & 1, -float(n >> 1 & 1))));
  put(packHalf2x16(unpackHalf2x16(n & 0xbfffbfff | 0x04000400).yx));
}

void division(uint n, uint d) {
  int s = int(n) | 1;
  put(n / d), put(n % d), put(~0u / d), put((d * (n >> 20) - 1) / d), put(d * (n >> 20) % d);
  put(n / 3), put(n / 7), put(~(n & 1) / 7), put(n % 10), put(n / 0xfffffff1), put(n % 641);
  put(s / int(d)), put(s % int(d)), put(s / 8), put(s / 7), put(s / -5), put(s % 12), put(s % -4);
  put(uint(uint16_t(n) / uint16_t(d | 1))), put(int(int16_t(s) / int16_t(d | 1)));
  put(int(int16_t(s) % int16_t(d | 1)));
}

void bits(uint x, uint y) {
  uint first, second;
  umulExtended(x, y, first, second), put(first), put(second);
  int high, low;
  imulExtended(int(x), int(y), high, low), put(high), put(low);
  put(uaddCarry(x, y, first)), put(first), put(usubBorrow(x, y, second)), put(second);
  int count = int(y % 33);
  int offset = int(x % (33 - count));
  put(bitfieldExtract(x, offset, count)), put(bitfieldExtract(int(x), offset, count));
  put(bitfieldInsert(x, y, offset, count)), put(bitfieldInsert(x, y, 4, 9));
  put(bitfieldExtract(int(x), 3, 5)), put(findLSB(x << 3)), put(sign(int(x)));
  put(clamp(x, 5, 1 << 30)), put(clamp(int(x), -9, 1 << 20));
}

void main() {
  vec4 v = reals[gl_LocalInvocationIndex];
  uvec4 n = (integers[gl_LocalInvocationIndex] + gl_LocalInvocationIndex) * 0x9e3779b1;
  elementary(v);
  common_functions(v, n.x);
  packing(n.x);
  division(n.x, max(n.y * 0x85ebca6b >> gl_LocalInvocationIndex % 32, 1));
  bits(n.z, n.w * 0x85ebca6b);
}
