// Temporal anti-aliasing: reprojects the history and clips it to the neighbourhood's colours.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "camera.glsl"
#include "color.glsl"

layout(location = 0) in vec2 in_uv;
layout(location = 0) out vec4 out_color;
layout(set = 1, binding = 0) uniform sampler2D current;
layout(set = 1, binding = 1) uniform sampler2D history;
layout(set = 1, binding = 2) uniform sampler2D depth;

// A Catmull-Rom filter: bilinear history would blur a little more with each frame.
vec3 sample_history(vec2 uv) {
  vec2 size = vec2(textureSize(history, 0));
  vec2 t = fract(uv * size - 0.5);
  vec2 weights[4] = vec2[](t * (t * (1.0 - 0.5 * t) - 0.5), 1.0 + t * t * (1.5 * t - 2.5),
                           t * (0.5 + t * (2.0 - 1.5 * t)), t * t * (0.5 * t - 0.5));
  vec3 sum = vec3(0.0);
  [[unroll]] for (int y = 0; y < 4; ++y) {
    [[unroll]] for (int x = 0; x < 4; ++x) {
      vec2 at = uv + (vec2(x, y) - 1.0 - t) / size;
      sum += textureLod(history, at, 0.0).rgb * weights[x].x * weights[y].y;
    }
  }
  return sum;
}

void neighbourhood(out vec3 mean, out vec3 deviation) {
  vec2 texel = 1.0 / vec2(textureSize(current, 0));
  vec3 squares = vec3(0.0);
  mean = vec3(0.0);
  [[unroll]] for (int i = 0; i < 9; ++i) {
    vec3 c = rgb_to_ycocg(textureLod(current, in_uv + vec2(i % 3 - 1, i / 3 - 1) * texel, 0.0).rgb);
    mean += c / 9.0;
    squares += c * c / 9.0;
  }
  deviation = sqrt(max(squares - mean * mean, EPSILON));
}

void main() {
  vec3 color = texture(current, in_uv).rgb;
  vec4 depths = textureGather(depth, in_uv);
  vec3 world = world_from_depth(in_uv, min(min3(depths.xyz), depths.w));
  vec2 previous = project(camera.previous_view_projection * vec4(world, 1.0)).xy * 0.5 + 0.5;
  if (previous == clamp(previous, 0.0, 1.0)) {
    vec3 mean;
    vec3 deviation;
    neighbourhood(mean, deviation);
    vec3 offset = rgb_to_ycocg(sample_history(previous)) - mean;
    vec3 clipped = mean + offset / max(max3(abs(offset) / (1.25 * deviation)), 1.0);
    color = mix(color, ycocg_to_rgb(clipped), 0.9);
  }
  // One bad pixel would otherwise stay in the history for ever.
  out_color = any(isnan(color)) || any(isinf(color)) ? vec4(0.0) : vec4(color, 1.0);
}
