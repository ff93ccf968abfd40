// A stencil reference, and interpolation inside a branch.
#version 450
#extension GL_ARB_shader_stencil_export : require
layout(location = 0) in vec4 a[2];
layout(location = 0) out vec4 o;

void main() {
  gl_FragStencilRefARB = int(gl_FragCoord.x);
  o = a[0];
  for (int i = 0; i < int(gl_FragCoord.y); i++)
    o += interpolateAtCentroid(a[1]) + interpolateAtOffset(a[i & 1].y, vec2(0.125 * i, 0));
}
