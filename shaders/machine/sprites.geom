#version 450
// The usual quad from a point, or nothing.
layout(points) in;
layout(triangle_strip, max_vertices = 4) out;

layout(location = 0) in vec4 tint[];
layout(location = 0) out vec4 colour;
layout(location = 1) out vec2 uv;

void corner(vec2 at) {
  gl_Position = gl_in[0].gl_Position + vec4((at - 0.5) * gl_in[0].gl_PointSize, 0.0, 0.0);
  colour = tint[0];
  uv = at;
  EmitVertex();
}

void main() {
  if (tint[0].a < 0.0)
    return;
  corner(vec2(0.0, 0.0));
  corner(vec2(1.0, 0.0));
  corner(vec2(0.0, 1.0));
  corner(vec2(1.0, 1.0));
}
