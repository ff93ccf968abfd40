#version 450
// Rounding, packing into halves, carries and every comparison.

layout(local_size_x = 32) in;
layout(binding = 0) buffer Inputs { vec2 floats[32]; uvec2 words[32]; };
layout(binding = 1) buffer Results { vec4 rounded[32]; vec2 halves[32]; uvec4 integers[32]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  vec2 f = clamp(floats[i], -1000.0, 1000.0);
  uvec2 u = words[i];
  ivec2 s = ivec2(u);
  uint carry, borrow;
  uint mixed = uaddCarry(u.x, u.y, carry) ^ usubBorrow(u.x, u.y, borrow);
  uvec4 order = uvec4(f.x < f.y, f.x >= f.y, f.x == f.y, sign(f.x) > 0.0) +
                16u * uvec4(s.x < s.y, s.x >= s.y, u.x < u.y, u.x >= u.y);
  rounded[i] = vec4(floor(f.x), ceil(f.x), trunc(f.y), roundEven(f.y));
  halves[i] = unpackHalf2x16(packHalf2x16(f)).yx;
  integers[i] = uvec4(mixed, carry + 2u * borrow, int(roundEven(f.x)) + int(f.y) + uint(abs(f.x)),
                      order.x + 2u * order.y + 4u * order.z + 8u * order.w);
}
