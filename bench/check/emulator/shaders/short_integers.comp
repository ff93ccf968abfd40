#version 450
// Arithmetic on 16-bit integers.
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require

layout(local_size_x = 64) in;
layout(binding = 0) buffer Inputs { uvec4 inputs[64]; };
layout(binding = 1) buffer Results { uvec4 results[64]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  u16vec4 v = u16vec4(inputs[i] + i * uvec4(40503u, 977u, 12345u, 3u));
  int16_t s = int16_t(v.z);
  results[i] = uvec4(v.x * v.y + 300us, int(s >> 3s), v.x < v.y ? v.z : v.w ^ v.x,
                     int(min(s, -5s)) + int(v.y >> (v.w & 7us)));
}
