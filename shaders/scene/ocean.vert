// Displaces a water grid by a sum of trochoidal waves.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "camera.glsl"

layout(constant_id = 0) const int WAVE_COUNT = 6;
layout(location = 0) in vec2 in_grid;
layout(location = 0) out Water {
  vec3 position;
  vec3 normal;
  float foam;
} water;
out float gl_ClipDistance[1];

layout(set = 1, binding = 0) uniform Sea {
  vec4 clip_plane;
  vec4 waves[WAVE_COUNT];  // heading, wavelength, steepness, phase
};

void main() {
  vec3 position = vec3(in_grid.x, 0.0, in_grid.y);
  mat2x3 tangents = mat2x3(1.0, 0.0, 0.0, 0.0, 0.0, 1.0);
  for (int i = 0; i < WAVE_COUNT; ++i) {
    vec2 heading = vec2(cos(waves[i].x), sin(waves[i].x));
    float k = TAU / max(waves[i].y, 0.1);
    float phase = mod(k * dot(heading, in_grid) - sqrt(9.81 * k) * camera.time + waves[i].w, TAU);
    float c = waves[i].z * cos(phase);
    float s = waves[i].z * sin(phase);
    position += vec3(heading.x * c, s, heading.y * c) / k;
    tangents += outerProduct(vec3(-heading.x * s, c, -heading.y * s), heading);
  }
  water.position = position;
  water.normal = safe_normalize(cross(tangents[1], tangents[0]));
  water.foam = saturate(1.0 - determinant(mat2(tangents[0].xz, tangents[1].xz)));
  gl_ClipDistance[0] = dot(clip_plane, vec4(position, 1.0));
  gl_Position = camera.view_projection * vec4(position, 1.0);
}
