#version 450
// The first lane of a subgroup. Not inside a choice, where v3dv 22.3.6 tests the wrong mask.
#extension GL_KHR_shader_subgroup_basic : require

layout(local_size_x = 32) in;
layout(binding = 0) buffer Inputs { uint inputs[32]; };
layout(binding = 1) buffer Results { uvec2 results[32]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  bool is_first = subgroupElect();
  if (gl_WorkGroupID != uvec3(0))
    return;
  uint code = is_first ? inputs[i] | 1u : 0u;
  results[i] = uvec2(code, gl_SubgroupInvocationID + 16u * gl_SubgroupID);
}
