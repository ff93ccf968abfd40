#version 450
// A gather, an offset, and a layer of an array.

layout(local_size_x = 4, local_size_y = 4) in;
layout(binding = 0) buffer Results { vec4 results[16][2]; };
layout(binding = 1) uniform sampler2D picture;
layout(binding = 2) uniform sampler2DArray layers;

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  vec2 at = (vec2(gl_LocalInvocationID.xy) + 0.3) / 4.0;
  results[i][0] = textureGather(picture, at, 1);
  results[i][1] = textureLodOffset(layers, vec3(at, i & 1u), 0.0, ivec2(1, -2));
}
