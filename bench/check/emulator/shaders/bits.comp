#version 450
// Bit counts, searches and fields, shifts, and signed limits.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Inputs { uvec4 inputs[64]; };
layout(binding = 1) buffer Results { uvec4 results[64]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  uvec4 v = inputs[i] + i * uvec4(0x9e3779b9u, 0xc2b2ae35u, 0x85ebca6bu, 3u);
  int s = int(v.y) >> (i & 31u);
  results[i] = uvec4(bitCount(v.x) + (findMSB(v.z >> (i & 31u)) << 8) + (findLSB(v.w) << 16),
                     bitfieldReverse(v.x) ^ uint(findMSB(s)),
                     bitfieldInsert(v.x, v.z, int(i & 15u), 9) + bitfieldExtract(s, 3, 11),
                     clamp(s, -1000, 5000) + abs(s >> 1) * sign(s) + min(v.x, ~v.z));
}
