#version 450
// A divergent switch with a fall-through, nested branches and an early return.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Inputs { uvec4 inputs[64]; };
layout(binding = 1) buffer Results { uvec4 results[64]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  uvec4 v = inputs[i] + i;
  switch (v.x & 7u) {
  case 0u:
    results[i].w = v.y;
    return;
  case 1u:
    v.y += inputs[i ^ 1u].z;
  case 2u:
    v.z ^= v.y << 3;
    break;
  case 5u:
    if (v.y > v.z || (i & 8u) != 0u)
      v.w = inputs[63u - i].x;
    else
      results[i].w = 7u;
    break;
  default:
    v = v.wzyx;
  }
  results[i].xyz = v.xyz + v.w;
}
