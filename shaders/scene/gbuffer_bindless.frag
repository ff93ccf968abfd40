// Fills the G-buffer from a table of materials, whose textures may differ within a draw.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_nonuniform_qualifier : require
#include "math.glsl"
#include "packing.glsl"

struct Material {
  vec4 tint;
  uint albedo_texture;
  uint surface_texture;
  uint sampler_index;
  float alpha_cutoff;
};

layout(location = 0) in vec3 in_normal;
layout(location = 1) centroid in vec2 in_uv;
layout(location = 1, component = 2) centroid in float in_occlusion;
layout(location = 2) flat in uint in_material;
layout(location = 0) out vec4 out_albedo;
layout(location = 1) out vec4 out_surface;
layout(location = 2) out uint out_material;

layout(set = 0, binding = 0, std430) readonly buffer Materials { Material materials[]; };
layout(set = 0, binding = 1) uniform sampler samplers[4];
layout(set = 1, binding = 0) uniform texture2D textures[];
layout(push_constant) uniform Table { uint last_texture; };

vec4 sample_table(uint image, uint filtering) {
  return texture(nonuniformEXT(sampler2D(textures[nonuniformEXT(min(image, last_texture))],
                                         samplers[nonuniformEXT(filtering & 3u)])), in_uv);
}

void main() {
  Material material = materials[min(in_material, materials.length() - 1)];
  vec4 albedo = material.tint * sample_table(material.albedo_texture, material.sampler_index);
  if (albedo.a < material.alpha_cutoff) {
    demote;  // neighbours still need this invocation for the derivatives below
  }
  vec2 roughness_metal = sample_table(material.surface_texture, material.sampler_index).gb;
  out_albedo = vec4(albedo.rgb, in_occlusion);
  out_surface = vec4(encode_normal(safe_normalize(in_normal)), roughness_metal);
  out_material = in_material;
}
