#version 450
// Signed and unsigned division, by variables and by constants.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Inputs { uvec4 inputs[64]; };
layout(binding = 1) buffer Results { uvec4 results[64]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  uvec4 v = inputs[i] + i * uvec4(0x9e3779b9u, 77u, 0x85ebca6bu, 5u);
  uint divisor = (v.y >> (i & 31u)) | 1u;
  int positive = int(v.w & 0xffffu) + 1;
  results[i] = uvec4(v.x / divisor, v.z % divisor, int(v.x) / positive, v.z / 7u + v.x % 1000u);
}
