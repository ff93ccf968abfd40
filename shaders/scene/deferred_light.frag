// Lights the G-buffer in a second subpass, so that it never leaves tile memory.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "brdf.glsl"
#include "camera.glsl"
#include "lights.glsl"
#include "packing.glsl"

layout(constant_id = 0) const int LIGHT_COUNT = 8;
layout(location = 0) in vec2 in_uv;
layout(location = 0) out vec4 out_color;

layout(input_attachment_index = 0, set = 1, binding = 0) uniform subpassInput g_albedo;
layout(input_attachment_index = 1, set = 1, binding = 1) uniform subpassInput g_surface;
layout(input_attachment_index = 2, set = 1, binding = 2) uniform subpassInput g_depth;
layout(set = 1, binding = 3, std140) uniform Lights {
  vec3 ambient;
  Light lights[LIGHT_COUNT];
};

void main() {
  vec4 albedo = subpassLoad(g_albedo);
  vec4 encoded = subpassLoad(g_surface);
  Surface surface = make_surface(world_from_depth(in_uv, subpassLoad(g_depth).r),
                                 decode_normal(encoded.xy), camera.position, albedo.rgb,
                                 encoded.w, encoded.z);
  vec3 color = ambient * surface.diffuse * albedo.a;
  for (int i = 0; i < LIGHT_COUNT; ++i) {
    vec3 to_light;
    vec3 incident = incident_light(lights[i], surface.position, to_light);
    color += incident * reflectance(surface, to_light);
  }
  out_color = vec4(color, 1.0);
}
