// Punctual lights, and the grid of view-space clusters that they are sorted into.
#ifndef LIGHTS_GLSL
#define LIGHTS_GLSL

#include "math.glsl"

const uint LIGHT_DIRECTIONAL = 0u;
const uint LIGHT_POINT = 1u;
const uint LIGHT_SPOT = 2u;

const uvec3 CLUSTER_GRID = uvec3(8u, 4u, 8u);
const uint LIGHTS_PER_CLUSTER = 15u;

struct Light {
  vec3 position;
  float range;
  vec3 direction;
  uint kind;
  vec3 color;
  float cos_cone;
};

struct Cluster {
  uint count;
  uint lights[LIGHTS_PER_CLUSTER];
};

// Depth slices double in thickness.
uint cluster_index(vec2 uv, float depth) {
  vec3 cell = vec3(uv * vec2(CLUSTER_GRID.xy), log2(max(depth, 1.0)));
  uvec3 c = uvec3(clamp(cell, vec3(0.0), vec3(CLUSTER_GRID - 1u)));
  return (c.z * CLUSTER_GRID.y + c.y) * CLUSTER_GRID.x + c.x;
}

// The light that arrives at a point, and the direction that it comes from.
vec3 incident_light(Light light, vec3 position, out vec3 to_light) {
  vec3 offset = light.position - position;
  float distance_squared = dot(offset, offset);
  float strength = 1.0;
  to_light = safe_normalize(offset);
  switch (light.kind) {
    case LIGHT_SPOT:
      strength = smoothstep(0.0, 0.1, dot(-to_light, light.direction) - light.cos_cone);
      // Falls through: a spot light fades with distance as a point light does.
    case LIGHT_POINT:
      strength *= square(saturate(1.0 - distance_squared / max(square(light.range), EPSILON)));
      strength /= distance_squared + 0.01;
      break;
    default:
      to_light = safe_normalize(-light.direction);
      break;
  }
  return light.color * strength;
}

#endif
