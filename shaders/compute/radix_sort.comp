// Sorts each block of 64 key-value pairs by one byte of the key, two bits at a time. Stable.
#version 460
#extension GL_GOOGLE_include_directive : require

layout(local_size_x = 64) in;
#include "workgroup_scan.glsl"

layout(set = 0, binding = 0, std430) buffer Pairs { uvec2 pairs[]; };
layout(push_constant) uniform Pass { uint key_byte; };
shared uvec2 exchange[gl_WorkGroupSize.x];

void main() {
  uint index = gl_GlobalInvocationID.x;
  bool in_range = index < pairs.length();
  uvec2 pair = in_range ? pairs[index] : uvec2(~0u);  // padding stays at the end
  for (int bit = 0; bit < 8; bit += 2) {
    // One scan counts all four digits, each in its own byte.
    int field = 8 * int(bitfieldExtract(pair.x, 8 * int(key_byte & 3u) + bit, 2));
    uint totals;
    uint ranks = workgroup_exclusive_sum(1u << field, totals);
    uint starts = totals * 0x01010100u;
    exchange[bitfieldExtract(starts + ranks, field, 8)] = pair;
    barrier();
    pair = exchange[gl_LocalInvocationIndex];
  }
  if (in_range) {
    pairs[index] = pair;
  }
}
