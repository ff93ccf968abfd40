// The material system's one fragment shader. Each variant is a set of these defines:
//
//   LAYERS=1..4         blended material layers
//   LIGHTS=2|4|8        per-object lights
//   SOFT_SHADOWS=16|32  contact-hardening shadows of those lights, with this many taps
//   SUN                 the sun and its cascaded shadows
//   NORMAL_MAPS         tangent-space normals
//   PARALLAX            height-field ray marching
//   COAT_AND_SHEEN      two more reflection lobes
//   DECALS              projected decals
//   WEATHER             rain, snow and height fog
//
// Layers and lights are expanded by macro, as a material graph's generator would, so that each
// names its own textures and needs no descriptor indexing.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "brdf.glsl"
#include "camera.glsl"
#include "lights.glsl"
#include "random.glsl"
#include "shadows.glsl"

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec4 in_tangent;
layout(location = 3) in vec2 in_uv;
layout(location = 0) out vec4 out_color;

#include "uber_lighting.glsl"
#include "uber_material.glsl"

void main() {
  vec3 normal = safe_normalize(gl_FrontFacing ? in_normal : -in_normal);
  mat3 frame = mat3(in_tangent.xyz, cross(normal, in_tangent.xyz) * in_tangent.w, normal);
  Texel texel = evaluate_material(frame);
  Surface surface = make_surface(in_position, safe_normalize(frame * texel.normal),
                                 camera.position, texel.albedo, texel.metallic, texel.roughness);
  vec3 color = ambient_light(surface) * texel.occlusion + direct_light(surface, normal);
#ifdef WEATHER
  color = apply_fog(color);
#endif
  out_color = vec4(color, 1.0);
}
