// Counts pixels by log luminance, first within the workgroup and then in a texel buffer.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "color.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 0, binding = 0) uniform sampler2D scene;
layout(set = 0, binding = 1, r32ui) uniform uimageBuffer histogram;
shared uint bins[64];

void main() {
  uint lane = gl_LocalInvocationIndex;
  bins[lane] = 0u;
  barrier();
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (all(lessThan(pixel, textureSize(scene, 0)))) {
    float stops = log2(max(luminance(texelFetch(scene, pixel, 0).rgb), 1e-4));
    atomicAdd(bins[uint(clamp(stops * 3.0 + 32.0, 0.0, 63.0))], 1u);
  }
  barrier();
  if (bins[lane] != 0u && lane < imageSize(histogram)) {
    imageAtomicAdd(histogram, int(lane), bins[lane]);
  }
}
