#version 450
// Push constants, some indexed at run time, and the size of the dispatch.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Inputs { uvec4 inputs[64]; };
layout(binding = 1) buffer Results { uvec4 results[64]; };
layout(push_constant) uniform Push { uvec4 bias; uint factor; uint table[8]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  results[i] = inputs[i] * factor + bias + table[i & 7u] + uvec4(gl_NumWorkGroups, i);
}
