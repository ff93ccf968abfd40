#version 450
// Loads, stores and the size of a storage image.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) buffer Inputs { vec4 inputs[64]; };
layout(binding = 1) buffer Results { vec4 results[64]; };
layout(binding = 2, rgba32f) uniform image2D picture;

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  ivec2 size = imageSize(picture), at = ivec2(gl_LocalInvocationID.xy);
  if (any(greaterThanEqual(at, size)))
    return;
  vec4 texel = imageLoad(picture, at);
  imageStore(picture, at, texel.wzyx + inputs[i]);
  results[i] = texel + vec4(size, at);
}
