// Transforms an instanced mesh, with optional skinning (SKINNED) and morph targets (MORPHED).
#version 460
#extension GL_GOOGLE_include_directive : require
#include "camera.glsl"

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec4 in_tangent;
layout(location = 3) in vec2 in_uv;

layout(location = 0) out vec3 out_position;
layout(location = 1) out vec3 out_normal;
layout(location = 2) out vec4 out_tangent;
layout(location = 3) out vec2 out_uv;
invariant gl_Position;  // must match the depth prepass

layout(set = 1, binding = 0, std430) readonly buffer Instances { mat4 models[]; };

#ifdef SKINNED
layout(location = 4) in uvec4 in_joints;
layout(location = 5) in vec4 in_weights;
layout(set = 1, binding = 1, std140) uniform Skeleton { mat4 joints[64]; };

mat4 skin_matrix() {
  mat4 sum = mat4(0.0);
  for (int i = 0; i < 4; ++i) {
    sum += joints[min(in_joints[i], 63u)] * in_weights[i];
  }
  return sum;
}
#endif

#ifdef MORPHED
layout(set = 1, binding = 2) uniform samplerBuffer morph_deltas;
layout(push_constant) uniform Morph {
  float weights[8];
  int target_count;
} morph;

void apply_morphs(inout vec3 position, inout vec3 normal) {
  int count = clamp(morph.target_count, 0, 8);
  for (int i = 0; i < count; ++i) {
    int texel = 2 * (gl_VertexIndex * count + i);
    if (morph.weights[i] == 0.0 || texel + 1 >= textureSize(morph_deltas)) {
      continue;
    }
    position += morph.weights[i] * texelFetch(morph_deltas, texel).xyz;
    normal += morph.weights[i] * texelFetch(morph_deltas, texel + 1).xyz;
  }
}
#endif

void main() {
  vec3 position = in_position;
  vec3 normal = in_normal;
  mat4 model = models[min(gl_InstanceIndex, models.length() - 1)];
#ifdef MORPHED
  apply_morphs(position, normal);
#endif
#ifdef SKINNED
  model *= skin_matrix();
#endif
  mat3 linear = mat3(model);
  mat3 normal_matrix = abs(determinant(linear)) > EPSILON ? transpose(inverse(linear)) : linear;
  out_position = (model * vec4(position, 1.0)).xyz;
  out_normal = safe_normalize(normal_matrix * normal);
  out_tangent = vec4(safe_normalize(linear * in_tangent.xyz), in_tangent.w);
  out_uv = in_uv;
  gl_Position = camera.view_projection * vec4(out_position, 1.0);
}
