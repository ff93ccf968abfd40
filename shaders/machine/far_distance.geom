#version 450
// Reads only the second slot of the clip distances.
layout(triangles) in;
layout(points, max_vertices = 1) out;

in gl_PerVertex { float gl_ClipDistance[6]; } gl_in[];

void main() {
  gl_Position = vec4(gl_in[2].gl_ClipDistance[4]);
  EmitVertex();
}
