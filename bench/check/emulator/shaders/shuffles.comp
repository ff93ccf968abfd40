#version 450
// Shuffles, and the masks and counts of a ballot.
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_ballot : require

layout(local_size_x = 128) in;
layout(binding = 0) buffer Inputs { uvec4 inputs[128]; };
layout(binding = 1) buffer Results { uvec4 results[128]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  uvec4 v = inputs[i] + i;
  results[i] = uvec4(subgroupShuffleXor(v.x, 3u), subgroupShuffle(v.y, (i * 5u) & 63u),
                     subgroupBallotExclusiveBitCount(subgroupBallot((v.z & 1u) != 0u)),
                     gl_SubgroupLtMask.x ^ gl_SubgroupGeMask.y);
}
