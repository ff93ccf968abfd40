// Resolves HDR samples, weighting bright ones down so that edges stay smooth after tone mapping.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "color.glsl"

layout(location = 0) out vec4 out_color;
layout(set = 0, binding = 0) uniform sampler2DMS scene;

void main() {
  ivec2 pixel = min(ivec2(gl_FragCoord.xy), textureSize(scene) - 1);
  vec4 sum = vec4(0.0);
  for (int i = 0; i < textureSamples(scene); ++i) {
    vec3 color = max(texelFetch(scene, pixel, i).rgb, 0.0);
    sum += vec4(color, 1.0) / (1.0 + luminance(color));
  }
  out_color = sum / sum.a;
}
