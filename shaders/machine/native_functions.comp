// The functions that take one instruction or a few, in both widths. lowering/functions.comp has
// those that need a formula.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer Inputs { vec4 reals[32]; uint integers[32]; };
layout(binding = 1) writeonly buffer Results { float floats[32][64]; int words[32][8]; };

uint own = gl_LocalInvocationIndex;
uint count = 0;

void put(float x) { floats[own][count++] = x; }

#define FUNCTIONS(T)                                                                               \
  {                                                                                                \
    T a = T(reals[own].x), b = T(reals[own].y), c = T(reals[own].z), q = T(own) / T(4) - T(4);     \
    put(roundEven(q)), put(trunc(q)), put(floor(q)), put(ceil(q)), put(fract(q)), put(sign(q));    \
    put(exp2(a)), put(log2(abs(b) + T(2))), put(sqrt(abs(c))), put(inversesqrt(abs(a)));           \
    put(min(a, b)), put(max(a, -b)), put(fma(a, b, c)), put(clamp(a, T(0), T(1)));                 \
    put(sin(a)), put(cos(b)), put(exp(c)), put(log(abs(a) + T(2))), put(pow(abs(a), b));           \
    put(mix(a, b, c)), put(step(a, q)), put(smoothstep(T(-4), T(4), q)), put(mod(q, T(1.5)));      \
    put(ldexp(a, int(own % 8) - 4)), put(tanh(a)), put(asin(q / T(4))), put(atan(a, b));           \
  }

void main() {
  if (gl_WorkGroupID != uvec3(0))
    return;
  FUNCTIONS(float)
  FUNCTIONS(float16_t)
  uint n = (integers[own] + own) * 0x9e3779b1u >> own;
  words[own] = int[](findMSB(n), findMSB(int(n)), findMSB(~int(n)), findLSB(n), bitCount(n),
                     int(bitfieldReverse(n)), abs(int(n >> 1) - 9), floatBitsToInt(float(n >> 8)));
}
