// Rasterises a point cloud. Depth and colour share 64 bits, so one atomic is the depth test.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_scalar_block_layout : require
#include "camera.glsl"

layout(local_size_x = 64) in;
layout(set = 1, binding = 0, scalar) readonly buffer Positions { vec3 positions[]; };
layout(set = 1, binding = 1) uniform usamplerBuffer colors;
layout(set = 1, binding = 2, std430) buffer Frame { uint64_t pixels[]; };

void main() {
  int index = int(gl_GlobalInvocationID.x);
  if (index >= min(positions.length(), textureSize(colors))) {
    return;
  }
  vec3 screen = screen_from_world(positions[index]);
  if (!all(greaterThan(screen, vec3(0.0))) || !all(lessThan(screen, vec3(1.0)))) {
    return;
  }
  vec2 size = clamp(camera.resolution, 1.0, 16384.0);
  uvec2 at = uvec2(screen.xy * size);
  uint pixel = at.y * uint(size.x) + at.x;
  if (pixel < pixels.length()) {
    uint64_t depth = uint64_t(floatBitsToUint(screen.z));
    atomicMin(pixels[pixel], depth << 32 | texelFetch(colors, index).r);
  }
}
