// Moves particles under gravity and wind, bounces them off the ground and respawns the dead.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "particles.glsl"
#include "random.glsl"

layout(local_size_x = 64) in;
layout(set = 0, binding = 0, std430) buffer Particles { Particle particles[]; };
layout(set = 0, binding = 1, std430) buffer Counters {
  uint respawned;
  int highest;  // in whole metres
};
layout(push_constant) uniform Emitter {
  vec3 origin;
  float time_step;
  vec3 wind;
  uint seed;
} emitter;

Particle spawn(uint state) {
  vec3 direction = next_cosine_direction(state).xzy;
  float heat = next_float(state);
  uint color = packUnorm4x8(vec4(1.0, heat, heat * heat, 1.0));
  return Particle(emitter.origin, 1.0 + 2.0 * heat, 5.0 * direction, color);
}

void main() {
  uint index = gl_GlobalInvocationID.x;
  if (index >= particles.length()) {
    return;
  }
  Particle p = particles[index];
  float dt = clamp(emitter.time_step, 0.0, 0.1);
  p.life -= dt;
  if (p.life <= 0.0) {
    p = spawn(hash(uvec2(index, emitter.seed)));
    atomicAdd(respawned, 1u);
  }
  p.velocity += dt * (vec3(0.0, -9.81, 0.0) + emitter.wind * value_noise(p.position.xz));
  p.position += dt * p.velocity;
  if (p.position.y < 0.0 && p.velocity.y < 0.0) {
    p.velocity = 0.6 * reflect(p.velocity, vec3(0.0, 1.0, 0.0));
  }
  atomicMax(highest, int(clamp(p.position.y, 0.0, 1e4)));
  particles[index] = p;
}
