// Sphere-traces a signed distance field, with soft shadows and ambient occlusion.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "brdf.glsl"
#include "camera.glsl"

layout(location = 0) in vec2 in_uv;
layout(location = 0) out vec4 out_color;

struct Nearest {
  float distance;
  int material;
};

const vec3 TO_SUN = vec3(0.48, 0.8, 0.36);
const vec3 SKY = vec3(0.5, 0.7, 1.0);
const vec4 MATERIALS[3] =  // albedo and roughness
    vec4[](vec4(0.4, 0.4, 0.35, 0.9), vec4(0.8, 0.2, 0.1, 0.3), vec4(0.9, 0.8, 0.5, 0.5));

float box_distance(vec3 p, vec3 half_size) {
  vec3 excess = abs(p) - half_size;
  return length(max(excess, 0.0)) + min(max3(excess), 0.0);
}

float ring_distance(vec3 p, float radius, float thickness) {
  return length(vec2(length(p.xz) - radius, p.y)) - thickness;
}

float blend_union(float a, float b, float width) {
  return min(a, b) - 0.25 * width * square(saturate(1.0 - abs(a - b) / width));
}

Nearest closer(Nearest a, Nearest b) { return a.distance < b.distance ? a : b; }

Nearest scene(vec3 p) {
  vec3 cell = vec3(mod(p.x, 6.0) - 3.0, p.y - 2.0, mod(p.z, 6.0) - 3.0);
  float pillar = box_distance(cell, vec3(0.3, 2.0, 0.3)) - 0.05;
  float ball = length(p - vec3(0.0, 1.0 + 0.5 * sin(camera.time), 0.0)) - 0.6;
  float sculpture = blend_union(ball, ring_distance(p - vec3(0.0, 1.0, 0.0), 1.0, 0.2), 0.5);
  return closer(Nearest(p.y, 0), closer(Nearest(sculpture, 1), Nearest(pillar, 2)));
}

vec3 scene_normal(vec3 p) {
  vec3 gradient;
  for (int axis = 0; axis < 3; ++axis) {
    vec3 offset = mat3(0.01)[axis];
    gradient[axis] = scene(p + offset).distance - scene(p - offset).distance;
  }
  return safe_normalize(gradient);
}

bool march(vec3 origin, vec3 ray, out Nearest hit) {
  hit = Nearest(0.0, 0);
  for (int i = 0; i < 64 && hit.distance < 50.0; ++i) {
    Nearest nearest = scene(origin + ray * hit.distance);
    if (nearest.distance < 0.002) {
      hit.material = nearest.material;
      return true;
    }
    hit.distance += nearest.distance;
  }
  return false;
}

float soft_shadow(vec3 p) {
  float light = 1.0;
  float travelled = 0.1;
  do {
    float clearance = scene(p + TO_SUN * travelled).distance;
    light = min(light, 8.0 * clearance / travelled);
    travelled += max(clearance, 0.25);
  } while (light > 0.0 && travelled < 6.0);
  return saturate(light);
}

void main() {
  vec3 ray = view_ray(in_uv);
  Nearest hit;
  if (!march(camera.position, ray, hit)) {
    out_color = vec4(SKY, 1.0);
    return;
  }
  vec3 p = camera.position + ray * hit.distance;
  vec4 material = MATERIALS[hit.material];
  Surface s = make_surface(p, scene_normal(p), camera.position, material.rgb, 0.0, material.a);
  float open = saturate(scene(p + 0.4 * s.normal).distance / 0.4);
  vec3 color = 3.0 * reflectance(s, TO_SUN) * soft_shadow(p) + 0.3 * SKY * s.diffuse * open;
  out_color = vec4(mix(SKY, color, exp(-0.03 * hit.distance)), 1.0);
}
