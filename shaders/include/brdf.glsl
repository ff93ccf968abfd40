// Microfacet reflection: the GGX distribution, Smith visibility and Schlick's Fresnel term.
#ifndef BRDF_GLSL
#define BRDF_GLSL

#include "math.glsl"

struct Surface {
  vec3 position;
  vec3 normal;
  vec3 to_eye;
  vec3 diffuse;
  vec3 f0;
  float alpha;  // roughness squared
};

Surface make_surface(vec3 position, vec3 normal, vec3 eye, vec3 albedo, float metallic,
                     float roughness) {
  float metal = saturate(metallic);
  return Surface(position, normal, safe_normalize(eye - position), albedo * (1.0 - metal),
                 mix(vec3(0.04), albedo, metal), square(clamp(roughness, 0.05, 1.0)));
}

float ggx_distribution(float n_dot_h, float alpha) {
  float a2 = alpha * alpha;
  return a2 / (PI * square(mix(1.0, a2, n_dot_h * n_dot_h)));
}

float smith_visibility(float n_dot_v, float n_dot_l, float alpha) {
  float a2 = alpha * alpha;
  float masking = n_dot_l * sqrt(mix(n_dot_v * n_dot_v, 1.0, a2));
  float shadowing = n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1.0, a2));
  return 0.5 / max(masking + shadowing, EPSILON);
}

vec3 fresnel(vec3 f0, float cosine) {
  float x = 1.0 - saturate(cosine);
  return mix(f0, vec3(1.0), square(x * x) * x);
}

// The BRDF times the cosine of incidence.
vec3 reflectance(Surface s, vec3 to_light) {
  vec3 halfway = safe_normalize(s.to_eye + to_light);
  float n_dot_l = saturate(dot(s.normal, to_light));
  float n_dot_v = saturate(dot(s.normal, s.to_eye));
  vec3 f = fresnel(s.f0, dot(halfway, to_light));
  float lobe = ggx_distribution(saturate(dot(s.normal, halfway)), s.alpha) *
               smith_visibility(n_dot_v, n_dot_l, s.alpha);
  return ((1.0 - f) * s.diffuse / PI + f * lobe) * n_dot_l;
}

#endif
