// The daytime sky, by integrating single Rayleigh and Mie scattering along the view ray.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "camera.glsl"

layout(constant_id = 0) const int VIEW_STEPS = 12;
layout(constant_id = 1) const int SUN_STEPS = 4;
layout(location = 0) in vec2 in_uv;
layout(location = 0) out vec4 out_color;
layout(push_constant) uniform Sky {
  vec3 sun_direction;
  float intensity;
};

// Lengths are in kilometres.
const float GROUND_RADIUS = 6371.0;
const float TOP_RADIUS = 6471.0;
const vec3 RAYLEIGH = vec3(5.8e-3, 13.5e-3, 33.1e-3);
const float MIE = 4e-3;

float distance_to_space(vec3 origin, vec3 direction) {
  float b = dot(origin, direction);
  return sqrt(max(b * b - dot(origin, origin) + TOP_RADIUS * TOP_RADIUS, 0.0)) - b;
}

// The densities of air and of haze, relative to sea level.
vec2 density(vec3 p) { return exp(-max(length(p) - GROUND_RADIUS, 0.0) / vec2(8.0, 1.2)); }

vec2 optical_depth(vec3 origin, vec3 direction) {
  float stride = distance_to_space(origin, direction) / float(SUN_STEPS);
  vec2 sum = vec2(0.0);
  for (int i = 0; i < SUN_STEPS; ++i) {
    sum += density(origin + direction * (float(i) + 0.5) * stride);
  }
  return sum * stride;
}

void main() {
  vec3 ray = view_ray(in_uv);
  vec3 to_sun = safe_normalize(sun_direction);
  vec3 eye = vec3(0.0, GROUND_RADIUS + 0.2, 0.0);
  float stride = distance_to_space(eye, ray) / float(VIEW_STEPS);
  vec2 view_path = vec2(0.0);
  mat2x3 scattered = mat2x3(0.0);
  for (int i = 0; i < VIEW_STEPS; ++i) {
    vec3 p = eye + ray * (float(i) + 0.5) * stride;
    vec2 here = density(p) * stride;
    view_path += here;
    vec2 path = view_path + optical_depth(p, to_sun);
    scattered += outerProduct(exp(-RAYLEIGH * path.x - 1.1 * MIE * path.y), here);
  }
  const float g = 0.76;
  float mu = dot(ray, to_sun);
  float air_phase = 3.0 / (16.0 * PI) * (1.0 + mu * mu);
  float haze_phase = (1.0 - g * g) / (4.0 * PI * pow(1.0 + g * g - 2.0 * g * mu, 1.5));
  vec3 color = scattered[0] * RAYLEIGH * air_phase + scattered[1] * MIE * haze_phase;
  out_color = vec4(intensity * color, 1.0);
}
