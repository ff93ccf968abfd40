#version 450
// A filtered sample, a fetch and the size of a texture.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) buffer Inputs { vec4 inputs[64]; };
layout(binding = 1) buffer Results { vec4 results[64]; };
layout(binding = 2) uniform sampler2D picture;

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  ivec2 size = textureSize(picture, 0), at = ivec2(gl_LocalInvocationID.xy);
  results[i] = textureLod(picture, (vec2(at) + 0.3) / 8.0, 0.0) +
               texelFetch(picture, min(at, size - 1), 0) * inputs[i];
}
