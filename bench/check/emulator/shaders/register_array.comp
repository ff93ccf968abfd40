#version 450
// A small array indexed at run time, which Turnip keeps in registers.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Inputs { uvec4 inputs[64]; };
layout(binding = 1) buffer Results { uvec4 results[64]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  uvec4 v = inputs[i] + i;
  uint table[8] = uint[](v.x, v.y, v.z, v.w, 1u, 2u, 3u, i);
  for (uint j = 0u; j < (i & 3u); j++)
    table[(v.x + j) & 7u] += table[(v.y + 3u * j) & 7u];
  results[i] = uvec4(table[v.z & 7u], table[0], table[5], table[i >> 3]);
}
