// Halves the bloom image. The first level also removes what lies under a soft threshold.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "color.glsl"
#include "math.glsl"

layout(constant_id = 0) const bool FIRST_LEVEL = true;
layout(location = 0) in vec2 in_uv;
layout(location = 0) out vec3 out_color;
layout(set = 0, binding = 0) uniform sampler2D source;
layout(push_constant) uniform Bloom { float threshold; };

vec4 weigh(vec3 color, float weight) {
  if (FIRST_LEVEL) {
    weight /= 1.0 + abs(luminance(color));  // tames single bright pixels
    color *= smoothstep(-0.5, 0.5, max3(color) - threshold);
  }
  return vec4(color, 1.0) * weight;
}

void main() {
  vec4 sum = weigh(texture(source, in_uv).rgb, 4.0);
  sum += weigh(textureOffset(source, in_uv, ivec2(-1, -1)).rgb, 1.0);
  sum += weigh(textureOffset(source, in_uv, ivec2(1, -1)).rgb, 1.0);
  sum += weigh(textureOffset(source, in_uv, ivec2(-1, 1)).rgb, 1.0);
  sum += weigh(textureOffset(source, in_uv, ivec2(1, 1)).rgb, 1.0);
  out_color = sum.rgb / sum.a;
}
