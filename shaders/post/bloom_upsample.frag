// Spreads a coarse bloom level with a tent filter and blends it into the next finer one.
#version 460
precision highp float;
precision highp int;

layout(location = 0) in vec2 in_uv;
layout(location = 0) out mediump vec3 out_color;
layout(set = 0, binding = 0) uniform mediump sampler2D coarse;
layout(set = 0, binding = 1) uniform mediump sampler2D fine;
layout(push_constant) uniform Bloom {
  vec2 radius;
  mediump float scatter;
};

void main() {
  mediump vec3 sum = vec3(0.0);
  for (int y = -1; y <= 1; ++y) {
    for (int x = -1; x <= 1; ++x) {
      mediump float weight = float((2 - abs(x)) * (2 - abs(y))) / 16.0;
      sum += weight * texture(coarse, in_uv + vec2(x, y) * radius).rgb;
    }
  }
  out_color = mix(texture(fine, in_uv).rgb, sum, scatter);
}
