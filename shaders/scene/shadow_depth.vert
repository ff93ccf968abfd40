// Draws a caster into every shadow cascade at once, one view for each.
#version 460
#extension GL_EXT_multiview : require

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec2 in_uv;
layout(location = 0) out vec2 out_uv;

layout(set = 0, binding = 0) uniform Cascades { mat4 cascades[4]; };
layout(push_constant) uniform Draw { mat4x3 model; };

void main() {
  precise vec4 clip = cascades[gl_ViewIndex & 3] * vec4(model * vec4(in_position, 1.0), 1.0);
  clip.z = max(clip.z, 0.0);  // casters behind the near plane still cast
  out_uv = in_uv;
  gl_Position = clip;
}
