// Compacts the visible instances into a draw list, with one atomic for each subgroup.
// The order of the list depends on scheduling; its contents do not.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
#include "camera.glsl"

layout(local_size_x = 64) in;
layout(set = 1, binding = 0, std430) readonly buffer Bounds { vec4 spheres[]; };
layout(set = 1, binding = 1, std430) buffer DrawList {
  uint count;
  uint instances[];
} draws;

void main() {
  uint index = gl_GlobalInvocationID.x;
  bool visible =
      index < spheres.length() && sphere_in_frustum(spheres[index].xyz, spheres[index].w);
  if (!subgroupAny(visible)) {
    return;
  }
  uvec4 ballot = subgroupBallot(visible);
  uint base = 0u;
  if (subgroupElect()) {
    base = atomicAdd(draws.count, subgroupBallotBitCount(ballot));
  }
  uint slot = subgroupBroadcastFirst(base) + subgroupBallotExclusiveBitCount(ballot);
  if (visible && slot < draws.instances.length()) {
    draws.instances[slot] = index;
  }
}
