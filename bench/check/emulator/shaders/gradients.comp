#version 450
// Samples with gradients and offsets, a gather and a count of levels.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) buffer Inputs { vec4 inputs[64]; };
layout(binding = 1) buffer Results { vec4 results[64]; };
layout(binding = 2) uniform sampler2D picture;

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  vec2 at = (vec2(gl_LocalInvocationID.xy) + 0.3) / 8.0;
  results[i] = textureGrad(picture, at, vec2(0.3, 0.0), vec2(0.0, 0.1)) +
               2.0 * textureLodOffset(picture, at, 1.0, ivec2(1, -2)) +
               4.0 * textureGather(picture, at, 1) + float(textureQueryLevels(picture));
}
