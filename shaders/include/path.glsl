// What a ray of the path tracer brings back.
#ifndef PATH_GLSL
#define PATH_GLSL

struct PathHit {
  vec3 radiance;
  float distance;  // negative for a miss
  vec3 albedo;
  vec3 normal;
};

#endif
