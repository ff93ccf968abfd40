// The last pass: exposure, bloom, a tone curve, colour grading, vignette and dither.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "color.glsl"
#include "random.glsl"

const int CURVE_CLIP = 0;
const int CURVE_RATIONAL = 1;
const int CURVE_EXPONENTIAL = 2;

layout(constant_id = 0) const int CURVE = CURVE_RATIONAL;
layout(constant_id = 1) const uint OUTPUT_BITS = 8u;
const uint OUTPUT_STEPS = (1u << OUTPUT_BITS) - 1u;

layout(location = 0) in vec2 in_uv;
layout(location = 0) out vec4 out_color;
layout(set = 0, binding = 0) uniform sampler2D scene;
layout(set = 0, binding = 1) uniform sampler2D bloom;
layout(set = 0, binding = 2) uniform sampler3D grading;
layout(push_constant) uniform Look {
  float stops;
  float bloom_strength;
  float vignette;
};

vec3 tone_curve(vec3 color) {
  switch (CURVE) {
    case CURVE_RATIONAL:
      return color / (1.0 + max3(color));
    case CURVE_EXPONENTIAL:
      return 1.0 - exp(-color);
  }
  return saturate(color);
}

void main() {
  vec3 color = mix(texture(scene, in_uv).rgb, texture(bloom, in_uv).rgb, bloom_strength);
  color *= exp2(clamp(stops, -16.0, 16.0)) * (1.0 - vignette * dot(in_uv - 0.5, in_uv - 0.5));
  vec3 size = vec3(textureSize(grading, 0));
  vec3 cell = linear_to_srgb(tone_curve(max(color, 0.0))) * (size - 1.0) + 0.5;
  float dither = (unit_float(hash(uvec2(gl_FragCoord.xy))) - 0.5) / float(OUTPUT_STEPS);
  out_color = vec4(textureLod(grading, cell / size, 0.0).rgb + dither, 1.0);
}
