// The particle record that simulation and drawing share.
#ifndef PARTICLES_GLSL
#define PARTICLES_GLSL

struct Particle {
  vec3 position;
  float life;  // seconds left
  vec3 velocity;
  uint color;  // RGBA8
};

#endif
