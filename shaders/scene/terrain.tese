// Lifts tessellated terrain by its height map, and adds noise near the camera.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "camera.glsl"
#include "random.glsl"

layout(quads, fractional_even_spacing, ccw) in;
layout(location = 0) in vec3 in_corner[];
layout(location = 1) patch in float in_detail;
layout(location = 0) out vec3 out_position;
layout(location = 1) out vec3 out_normal;

layout(set = 1, binding = 0) uniform sampler2D height_map;
layout(push_constant) uniform Terrain { float height_scale; };

void main() {
  precise vec3 position = mix(mix(in_corner[0], in_corner[1], gl_TessCoord.x),
                              mix(in_corner[3], in_corner[2], gl_TessCoord.x), gl_TessCoord.y);
  vec2 uv = position.xz / vec2(textureSize(height_map, 0));
  float height = textureLod(height_map, uv, 0.0).r;
  float east = textureLodOffset(height_map, uv, 0.0, ivec2(1, 0)).r;
  float north = textureLodOffset(height_map, uv, 0.0, ivec2(0, 1)).r;
  position.y += height * height_scale + in_detail * fractal_noise(position.xz, 3);
  out_position = position;
  vec2 fall = (height - vec2(east, north)) * height_scale;
  out_normal = normalize(vec3(fall.x, 1.0, fall.y));
  gl_Position = camera.view_projection * vec4(position, 1.0);
}
