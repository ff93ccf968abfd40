// Expands each particle into a quad that faces the camera.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "camera.glsl"
#include "particles.glsl"

layout(location = 0) out vec2 out_corner;
layout(location = 1) flat out vec4 out_color;
layout(set = 1, binding = 0, std430) readonly buffer Particles { Particle particles[]; };

const vec2 CORNERS[6] =
    vec2[](vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1));

void main() {
  Particle particle = particles[min(gl_VertexIndex / 6, particles.length() - 1)];
  out_corner = CORNERS[gl_VertexIndex % 6];
  out_color = unpackUnorm4x8(particle.color);
  vec3 offset = vec3(out_corner * 0.1 * saturate(particle.life), 0.0) * mat3(camera.view);
  gl_Position = camera.view_projection * vec4(particle.position + offset, 1.0);
}
