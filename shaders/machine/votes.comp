#version 450
// Each vote, in uniform flow, under a mask, and in a loop that lanes leave at different times.
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 24) in;
layout(binding = 0) buffer B { uint v[]; };

void main() {
  uint lane = gl_LocalInvocationIndex, place = gl_WorkGroupID.x * 24 + lane, seen = 0;
  seen |= subgroupAny(lane == 17) ? 1 : 0;
  seen |= subgroupAll(lane < 20) ? 2 : 0;
  seen |= subgroupAllEqual(uvec2(7, lane / 20 << 31)) ? 4 : 0;
  seen |= subgroupAllEqual(uintBitsToFloat(lane << 31)) ? 8 : 0;
  if (lane % 3 == 1)
    seen |= (subgroupAllEqual(lane % 3) ? 16 : 0) | (subgroupAny(lane == 0) ? 32 : 0);
  for (uint i = 0; i < lane % 5; i++)
    seen += subgroupAllEqual(lane % 5) ? 64 : subgroupAll(lane % 5 > 1) ? 1024 : 0;
  v[place] = seen;
}
