// Screen-space reflections: a coarse march through the depth buffer, then bisection.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "camera.glsl"
#include "packing.glsl"

layout(location = 0) in vec2 in_uv;
layout(location = 0) out vec4 out_reflection;
layout(set = 1, binding = 0) uniform sampler2D depth;
layout(set = 1, binding = 1) uniform sampler2D surface;
layout(set = 1, binding = 2) uniform sampler2D scene;
layout(push_constant) uniform March {
  float stride;
  int step_count;
};

bool is_behind(vec3 screen) { return screen.z > textureLod(depth, screen.xy, 0.0).r; }

bool trace(vec3 origin, vec3 ray, out vec2 hit) {
  hit = vec2(0.0);
  for (int i = 1; i <= min(step_count, 48); ++i) {
    vec3 far = screen_from_world(origin + ray * float(i));
    if (far != saturate(far)) {
      break;
    }
    if (!is_behind(far)) {
      continue;
    }
    vec3 near = screen_from_world(origin + ray * float(i - 1));
    int halvings = 5;
    do {
      vec3 middle = 0.5 * (near + far);
      if (is_behind(middle)) {
        far = middle;
      } else {
        near = middle;
      }
    } while (--halvings > 0);
    hit = far.xy;
    return true;
  }
  return false;
}

void main() {
  vec4 encoded = texture(surface, in_uv);
  vec3 origin = world_from_depth(in_uv, texture(depth, in_uv).r);
  vec3 ray = reflect(view_ray(in_uv), decode_normal(encoded.xy));
  vec2 hit;
  out_reflection = vec4(0.0);
  if (encoded.z < 0.7 && trace(origin, ray * stride, hit)) {
    vec2 margin = min(hit, 1.0 - hit);
    out_reflection.rgb = textureLod(scene, hit, 6.0 * encoded.z).rgb;
    out_reflection.a = smoothstep(0.0, 0.1, min(margin.x, margin.y));
  }
}
