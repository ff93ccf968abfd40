// Screen-space ambient occlusion from the depth buffer alone.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "camera.glsl"
#include "random.glsl"

layout(constant_id = 0) const int SAMPLE_COUNT = 12;
layout(location = 0) in vec2 in_uv;
layout(location = 0) out float out_visibility;
layout(set = 1, binding = 0) uniform sampler2D depth;
layout(push_constant) uniform Occlusion {
  float radius;
  float strength;
};

vec3 surface_at(vec2 uv) { return world_from_depth(uv, textureLod(depth, uv, 0.0).r); }

void main() {
  vec3 center = surface_at(in_uv);
  vec3 normal = safe_normalize(cross(dFdyFine(center), dFdxFine(center)));
  float phase = TAU * unit_float(hash(uvec2(gl_FragCoord.xy)));
  float reach = radius / max(view_depth(center), 0.1);
  float occlusion = 0.0;
  for (int i = 0; i < SAMPLE_COUNT; ++i) {
    vec3 offset = surface_at(in_uv + reach * spiral_point(i, SAMPLE_COUNT, phase)) - center;
    float falloff = saturate(1.0 - dot(offset, offset) / max(radius * radius, EPSILON));
    occlusion += falloff * saturate(dot(normal, safe_normalize(offset)) - 0.05);
  }
  out_visibility = saturate(1.0 - strength * occlusion / float(SAMPLE_COUNT));
}
