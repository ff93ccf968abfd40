// Cuts the holes of an alpha-tested caster and applies a slope-scaled bias.
#version 460

layout(constant_id = 0) const float ALPHA_CUTOFF = 0.5;
layout(location = 0) in vec2 in_uv;
layout(depth_greater) out float gl_FragDepth;
layout(set = 1, binding = 0) uniform sampler2D base_color;

void main() {
  float slope = fwidth(gl_FragCoord.z);
  if (texture(base_color, in_uv).a < ALPHA_CUTOFF) {
    discard;
  }
  gl_FragDepth = gl_FragCoord.z + min(2.0 * slope, 0.01);
}
