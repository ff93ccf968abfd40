// Forward shading with a shadowed sun, clustered lights and image-based ambient light.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "brdf.glsl"
#include "camera.glsl"
#include "lights.glsl"
#include "shadows.glsl"

layout(early_fragment_tests) in;
layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec4 in_tangent;
layout(location = 3) in vec2 in_uv;
layout(location = 0) out vec4 out_color;

layout(set = 0, binding = 3, std430) readonly buffer Lights { Light lights[]; };
layout(set = 0, binding = 4, std430) readonly buffer Clusters { Cluster clusters[]; };
layout(set = 0, binding = 5) uniform samplerCube environment;
layout(set = 0, binding = 6) uniform sampler2D brdf_table;
layout(set = 2, binding = 0) uniform sampler2D base_color_map;
layout(set = 2, binding = 1) uniform sampler2D normal_map;
layout(set = 2, binding = 2) uniform sampler2D occlusion_roughness_metal_map;

vec3 clustered_light(Surface surface, float depth) {
  uint cluster = cluster_index(gl_FragCoord.xy / max(camera.resolution, 1.0), depth);
  if (cluster >= clusters.length()) {
    return vec3(0.0);
  }
  vec3 sum = vec3(0.0);
  for (uint i = 0u; i < min(clusters[cluster].count, LIGHTS_PER_CLUSTER); ++i) {
    uint index = clusters[cluster].lights[i];
    if (index < lights.length()) {
      vec3 to_light;
      vec3 incident = incident_light(lights[index], surface.position, to_light);
      sum += incident * reflectance(surface, to_light);
    }
  }
  return sum;
}

vec3 ambient_light(Surface s) {
  float last_level = float(textureQueryLevels(environment) - 1);
  float roughness = sqrt(s.alpha);
  vec2 response = texture(brdf_table, vec2(dot(s.normal, s.to_eye), roughness)).rg;
  vec3 glossy = textureLod(environment, reflect(-s.to_eye, s.normal), roughness * last_level).rgb;
  return s.diffuse * textureLod(environment, s.normal, last_level).rgb +
         glossy * (s.f0 * response.x + response.y);
}

void main() {
  vec4 base = texture(base_color_map, in_uv);
  vec3 orm = texture(occlusion_roughness_metal_map, in_uv).rgb;
  mat3 frame = mat3(in_tangent.xyz, cross(in_normal, in_tangent.xyz) * in_tangent.w, in_normal);
  vec3 normal = safe_normalize(frame * (texture(normal_map, in_uv).xyz * 2.0 - 1.0));
  Surface surface = make_surface(in_position, gl_FrontFacing ? normal : -normal, camera.position,
                                 base.rgb, orm.b, orm.g);
  float depth = view_depth(in_position);
  vec3 color = ambient_light(surface) * orm.r;
  color += sun.color * sun_visibility(in_position, depth) * reflectance(surface, sun.to_light);
  out_color = vec4(color + clustered_light(surface, depth), base.a);
}
