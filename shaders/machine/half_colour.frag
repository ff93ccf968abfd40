// RelaxedPrecision from varyings, uniforms and texels to a colour, beside a result in full.
#version 460
precision highp float;
precision highp int;
layout(binding = 0) uniform mediump sampler2D albedo;
layout(binding = 1) uniform Material {
  mediump vec4 tint;
  mediump float gain;
};
layout(location = 0) in vec2 place;
layout(location = 1) in mediump vec3 light;
layout(location = 0) out mediump vec4 colour;
layout(location = 1) out vec2 exact;

void main() {
  mediump vec3 lit = texture(albedo, place).rgb * tint.rgb * max(light, 0.25);
  lit = lit * (gain * tint.a) + min(lit.gbr, 0.5);
  colour = vec4(lit, 1);
  exact = place * 1.001;
}
