// Integer hashing, and the random numbers and noise built on it.
#ifndef RANDOM_GLSL
#define RANDOM_GLSL

#include "math.glsl"

uint hash(uint x) {
  x = (x ^ (x >> 15)) * 0x9e3779b1u;
  x = (x ^ (x >> 13)) * 0x6c8e9cf5u;
  return x ^ (x >> 16);
}

uint hash(uvec2 v) { return hash(v.x + hash(v.y)); }

// The top 24 bits as a float in [0, 1). The conversion is exact.
float unit_float(uint bits) { return float(bits >> 8) / 16777216.0; }

float next_float(inout uint state) {
  state = hash(state + 1u);
  return unit_float(state);
}

// A direction about +z, with density proportional to its cosine.
vec3 next_cosine_direction(inout uint state) {
  float radius_squared = next_float(state);
  float angle = TAU * next_float(state);
  return vec3(sqrt(radius_squared) * vec2(cos(angle), sin(angle)), sqrt(1.0 - radius_squared));
}

float lattice_value(ivec2 cell) { return unit_float(hash(uvec2(cell))); }

float value_noise(vec2 position) {
  vec2 p = clamp(position, -1e6, 1e6);
  ivec2 cell = ivec2(floor(p));
  vec2 t = smoothstep(0.0, 1.0, fract(p));
  float low = mix(lattice_value(cell), lattice_value(cell + ivec2(1, 0)), t.x);
  float high = mix(lattice_value(cell + ivec2(0, 1)), lattice_value(cell + 1), t.x);
  return mix(low, high, t.y);
}

float fractal_noise(vec2 p, int octaves) {
  float sum = 0.0;
  float amplitude = 0.5;
  for (int i = 0; i < octaves; ++i) {
    sum += amplitude * value_noise(p);
    p = mat2(1.6, 1.2, -1.2, 1.6) * p;
    amplitude *= 0.5;
  }
  return sum;
}

#endif
