// Lights a path that leaves the scene from a latitude-longitude panorama.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing : require
#include "math.glsl"
#include "path.glsl"

layout(location = 0) rayPayloadInEXT PathHit hit;
layout(set = 1, binding = 2) uniform sampler2D panorama;

void main() {
  vec3 d = gl_WorldRayDirectionEXT;
  vec2 uv = vec2(atan(d.z, d.x) / TAU + 0.5, acos(clamp(d.y, -1.0, 1.0)) / PI);
  hit = PathHit(textureLod(panorama, uv, 0.0).rgb, -1.0, vec3(0.0), vec3(0.0));
}
