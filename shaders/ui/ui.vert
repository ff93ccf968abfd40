// Places the user interface's vertices, which arrive in pixels.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "color.glsl"

layout(location = 0) in vec2 in_position;
layout(location = 1) in vec2 in_uv;
layout(location = 2) in vec4 in_srgb;
layout(location = 0) noperspective out vec2 out_uv;
layout(location = 1) out vec4 out_color;
layout(push_constant) uniform Viewport {
  vec2 scale;
  vec2 offset;
};

void main() {
  out_uv = in_uv;
  out_color = vec4(srgb_to_linear(in_srgb.rgb), 1.0) * in_srgb.a;
  gl_Position = vec4(fma(in_position, scale, offset), 0.0, 1.0);
}
