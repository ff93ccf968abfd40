#version 320 es
// Blinn-Phong with a light map and fog, at the medium precision of a phone's renderer.
precision mediump float;

layout(location = 0) in highp vec4 in_uvs;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in highp vec3 in_to_eye;
layout(location = 0) out vec4 out_color;

layout(set = 0, binding = 0) uniform Scene {
  vec3 to_light;
  float shininess;
  vec3 light_color;
  vec4 fog;  // colour and density
} scene;
layout(set = 1, binding = 0) uniform mediump sampler2D albedo_map;
layout(set = 1, binding = 1) uniform lowp sampler2D light_map;

void main() {
  vec4 albedo = texture(albedo_map, in_uvs.xy);
  vec4 baked = texture(light_map, in_uvs.zw);  // RGB with a multiplier in alpha
  vec3 normal = normalize(in_normal);
  vec3 halfway = normalize(normalize(in_to_eye) + scene.to_light);
  float diffuse = max(dot(normal, scene.to_light), 0.0);
  float specular = pow(max(dot(normal, halfway), 0.001), clamp(scene.shininess, 1.0, 64.0));
  vec3 color = albedo.rgb * (baked.rgb * baked.a * 4.0 + scene.light_color * diffuse);
  color += scene.light_color * specular * albedo.a;
  float clear = exp2(-abs(scene.fog.a) * length(in_to_eye));
  out_color = vec4(mix(scene.fog.rgb, color, clear), 1.0);
}
