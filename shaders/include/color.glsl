// Colour spaces. Values are linear Rec. 709 unless a name says otherwise.
#ifndef COLOR_GLSL
#define COLOR_GLSL

float luminance(vec3 rgb) { return dot(rgb, vec3(0.2126, 0.7152, 0.0722)); }

vec3 linear_to_srgb(vec3 rgb) {
  vec3 curve = 1.055 * pow(max(rgb, 1e-6), vec3(1.0 / 2.4)) - 0.055;
  return mix(curve, rgb * 12.92, lessThan(rgb, vec3(0.0031308)));
}

vec3 srgb_to_linear(vec3 srgb) {
  vec3 curve = pow((max(srgb, 0.0) + 0.055) / 1.055, vec3(2.4));
  return mix(curve, srgb / 12.92, lessThan(srgb, vec3(0.04045)));
}

vec3 rgb_to_ycocg(vec3 rgb) {
  return mat3(0.25, 0.5, -0.25, 0.5, 0.0, 0.5, 0.25, -0.5, -0.25) * rgb;
}

vec3 ycocg_to_rgb(vec3 c) { return vec3(c.x + c.y - c.z, c.x + c.z, c.x - c.y - c.z); }

#endif
