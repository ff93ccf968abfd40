// Cascaded shadow maps with percentage-closer filtering, at set 0, bindings 1 and 2.
#ifndef SHADOWS_GLSL
#define SHADOWS_GLSL

#include "math.glsl"

const int CASCADE_COUNT = 4;

layout(set = 0, binding = 1, std140) uniform Sun {
  mat4 cascades[CASCADE_COUNT];
  vec4 cascade_ends;
  vec3 to_light;
  float bias;
  vec3 color;
} sun;
layout(set = 0, binding = 2) uniform sampler2DArrayShadow sun_shadow_map;

int select_cascade(float depth) {
  for (int i = 0; i < CASCADE_COUNT - 1; ++i) {
    if (depth < sun.cascade_ends[i]) {
      return i;
    }
  }
  return CASCADE_COUNT - 1;
}

float sun_visibility(vec3 position, float depth) {
  int cascade = select_cascade(depth);
  vec3 p = project(sun.cascades[cascade] * vec4(position, 1.0));
  vec2 texel = 1.0 / vec2(textureSize(sun_shadow_map, 0).xy);
  float lit = 0.0;
  for (int y = -1; y <= 1; y += 2) {
    for (int x = -1; x <= 1; x += 2) {
      vec3 at = vec3(p.xy * 0.5 + 0.5 + vec2(x, y) * texel, float(cascade));
      lit += dot(textureGather(sun_shadow_map, at, p.z - sun.bias), vec4(1.0 / 16.0));
    }
  }
  return lit;
}

#endif
