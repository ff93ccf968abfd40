// The per-view constants, always at set 0, binding 0.
#ifndef CAMERA_GLSL
#define CAMERA_GLSL

#include "math.glsl"

layout(set = 0, binding = 0, std140) uniform Camera {
  mat4 view;
  mat4 view_projection;
  mat4 inverse_view_projection;
  layout(row_major) mat4 previous_view_projection;
  vec4 frustum[6];  // planes, with normals pointing inwards
  vec3 position;
  float time;
  vec2 resolution;
  float near;
  float far;
  uint frame;
} camera;

vec3 world_from_depth(vec2 uv, float depth) {
  return project(camera.inverse_view_projection * vec4(uv * 2.0 - 1.0, depth, 1.0));
}

// The texture coordinate and depth of a point.
vec3 screen_from_world(vec3 position) {
  vec3 ndc = project(camera.view_projection * vec4(position, 1.0));
  return vec3(ndc.xy * 0.5 + 0.5, ndc.z);
}

float view_depth(vec3 position) { return -(camera.view * vec4(position, 1.0)).z; }

vec3 view_ray(vec2 uv) { return safe_normalize(world_from_depth(uv, 1.0) - camera.position); }

bool sphere_in_frustum(vec3 center, float radius) {
  for (int i = 0; i < 6; ++i) {
    if (dot(camera.frustum[i], vec4(center, 1.0)) < -radius) {
      return false;
    }
  }
  return true;
}

#endif
