#version 450
// Subgroup reductions and scans.
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(local_size_x = 128) in;
layout(binding = 0) buffer Inputs { uvec4 inputs[128]; };
layout(binding = 1) buffer Results { uvec4 results[128]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  uvec4 v = inputs[i] + i;
  uvec4 sums = uvec4(subgroupAdd(v.x), subgroupExclusiveAdd(v.y), subgroupInclusiveMax(v.z), 0u);
  if ((i & 1u) != 0u)
    sums.w = subgroupXor(v.w);
  results[i] = sums;
}
