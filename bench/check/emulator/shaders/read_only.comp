#version 450
// A read-only buffer, which Turnip reads through the texture unit.

layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Inputs { uvec4 inputs[64]; };
layout(binding = 1) buffer Results { uvec4 results[64]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  results[i] = inputs[63u - i].wzyx + inputs[i].y;
}
