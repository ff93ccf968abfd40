// Blends four ground layers, each projected along the three axes so that cliffs do not stretch.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "camera.glsl"
#include "shadows.glsl"

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 0) out vec4 out_color;

layout(set = 1, binding = 1) uniform texture2D splat_map;
layout(set = 1, binding = 2) uniform texture2DArray layers;
layout(set = 1, binding = 3) uniform sampler repeat;

// Takes explicit gradients, because layers of no weight are skipped.
vec3 triplanar(texture2DArray image, float layer, vec3 blend, vec3 dx, vec3 dy) {
  vec3 p = in_position;
  return blend.x * textureGrad(sampler2DArray(image, repeat), vec3(p.yz, layer), dx.yz, dy.yz).rgb +
         blend.y * textureGrad(sampler2DArray(image, repeat), vec3(p.xz, layer), dx.xz, dy.xz).rgb +
         blend.z * textureGrad(sampler2DArray(image, repeat), vec3(p.xy, layer), dx.xy, dy.xy).rgb;
}

void main() {
  vec3 normal = safe_normalize(in_normal);
  vec3 dx = dFdx(in_position);
  vec3 dy = dFdy(in_position);
  vec4 weights = texture(sampler2D(splat_map, repeat), in_position.xz / 1024.0);
  vec3 albedo = vec3(0.0);
  for (int i = 0; i < 4; ++i) {
    if (weights[i] > 0.01) {
      albedo += weights[i] * triplanar(layers, float(i), normal * normal, dx, dy);
    }
  }
  float lit = sun_visibility(in_position, view_depth(in_position));
  out_color = vec4(albedo * (0.1 + sun.color * lit * saturate(dot(normal, sun.to_light))), 1.0);
}
