// Builds two levels of a farthest-depth pyramid. A quad of invocations covers 2x2 texels.
#version 460
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_EXT_samplerless_texture_functions : require

layout(local_size_x = 64) in;
layout(set = 0, binding = 0) uniform texture2D depth;
layout(set = 0, binding = 1, r32f) uniform writeonly image2D levels[2];

void main() {
  uint lane = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
  uvec2 in_tile = uvec2(lane & 1u | lane >> 1 & 6u, lane >> 1 & 1u | lane >> 3 & 6u);
  ivec2 texel = ivec2(gl_WorkGroupID.xy * 8u + in_tile);
  float farthest = 0.0;
  for (int i = 0; i < 4; ++i) {
    ivec2 at = min(2 * texel + ivec2(i & 1, i >> 1), textureSize(depth, 0) - 1);
    farthest = max(farthest, texelFetch(depth, at, 0).r);
  }
  if (all(lessThan(texel, imageSize(levels[0])))) {
    imageStore(levels[0], texel, vec4(farthest));
  }
  farthest = max(farthest, subgroupQuadSwapHorizontal(farthest));
  farthest = max(farthest, subgroupQuadSwapVertical(farthest));
  if ((lane & 3u) == 0u && all(lessThan(texel / 2, imageSize(levels[1])))) {
    imageStore(levels[1], texel / 2, vec4(farthest));
  }
}
