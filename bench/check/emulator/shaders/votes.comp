#version 450
// Votes, ballots, election and broadcasts, partly in divergent code.
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require

layout(local_size_x = 256) in;
layout(binding = 0) buffer Inputs { uvec4 inputs[256]; };
layout(binding = 1) buffer Results { uvec4 results[256]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  uvec4 v = inputs[i] + i;
  uvec4 ballot = subgroupBallot((v.x & 3u) == 1u);
  uint flags = uint(subgroupAny(v.y == 70u)) + 2u * uint(subgroupAll(v.z > 2u));
  uint first = 0u;
  if ((i & 3u) == 2u) {
    first = subgroupBroadcastFirst(v.w);
    if (subgroupElect())
      flags += 4u;
  }
  results[i] = uvec4(ballot.x ^ ballot.y ^ ballot.w, flags + subgroupBroadcast(v.x, 5u), first,
                     gl_SubgroupInvocationID + 256u * gl_SubgroupID);
}
