// The exclusive prefix sum of each block of 256 values, and the blocks' totals for the next level.
#version 460
#extension GL_GOOGLE_include_directive : require

layout(local_size_x = 64) in;
#include "workgroup_scan.glsl"

const uint PER_LANE = 4u;

layout(set = 0, binding = 0, std430) buffer Values { uint values[]; };
layout(set = 0, binding = 1, std430) writeonly buffer Totals { uint totals[]; };

void main() {
  uint first = gl_GlobalInvocationID.x * PER_LANE;
  uint before[PER_LANE];
  uint sum = 0u;
  for (uint i = 0u; i < PER_LANE; ++i) {
    before[i] = sum;
    sum += first + i < values.length() ? values[first + i] : 0u;
  }
  uint total;
  uint base = workgroup_exclusive_sum(sum, total);
  for (uint i = 0u; i < PER_LANE && first + i < values.length(); ++i) {
    values[first + i] = base + before[i];
  }
  if (gl_LocalInvocationIndex == 0u && gl_WorkGroupID.x < totals.length()) {
    totals[gl_WorkGroupID.x] = total;
  }
}
