#version 450
// A large array indexed at run time, which Turnip keeps in scratch memory.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Inputs { uvec4 inputs[64]; };
layout(binding = 1) buffer Results { uvec4 results[64]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  uvec4 v = inputs[i] + i;
  uvec2 table[128];
  for (uint j = 0u; j < 128u; j++)
    table[(j * 5u + i) & 127u] = v.xy * j + v.zw;
  results[i] = uvec4(table[v.x & 127u], table[v.y & 127u]);
}
