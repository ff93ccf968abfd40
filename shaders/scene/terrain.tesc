// Culls terrain patches, and splits each edge by its apparent size.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "camera.glsl"

layout(vertices = 4) out;
layout(location = 0) in vec3 in_corner[];
layout(location = 0) out vec3 out_corner[];
layout(location = 1) patch out float out_detail;
layout(push_constant) uniform Terrain {
  float height_scale;
  float density;
};

// Symmetric and precise, so that the two patches on an edge agree and leave no crack.
float edge_level(vec3 a, vec3 b) {
  precise float size = distance(a, b) / max(distance(0.5 * (a + b), camera.position), 0.1);
  return clamp(size * density, 1.0, 64.0);
}

void main() {
  out_corner[gl_InvocationID] = in_corner[gl_InvocationID];
  if (gl_InvocationID != 0) {
    return;
  }
  vec3 center = 0.5 * (in_corner[0] + in_corner[2]);
  vec4 levels = vec4(0.0);
  if (sphere_in_frustum(center, distance(center, in_corner[0]) + height_scale)) {
    for (int i = 0; i < 4; ++i) {
      levels[i] = edge_level(in_corner[(i + 3) % 4], in_corner[i]);
    }
  }
  gl_TessLevelOuter = float[](levels.x, levels.y, levels.z, levels.w);
  gl_TessLevelInner = float[](max(levels.y, levels.w), max(levels.x, levels.z));
  out_detail = dot(levels, vec4(1.0 / 256.0));
}
