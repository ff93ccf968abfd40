// Attributes and outputs with gaps, and the built-ins of a vertex.
#version 460
layout(location = 0) in vec4 p;
layout(location = 1) in mat3 m;
layout(location = 5) in ivec4 k;
layout(location = 1) out vec3 n;
layout(location = 2, component = 2) out vec2 t;
layout(location = 3) out Blk {
  mat2 m;
  flat int k;
}
blk;
out float gl_ClipDistance[6];
void main() {
  gl_Position = p;
  gl_PointSize = 2;
  n = m[1];
  t = p.yx;
  blk.m = mat2(p);
  blk.k = k.z + gl_VertexIndex + gl_InstanceIndex * 3 + gl_BaseVertex + gl_DrawID;
  for (int i = 0; i < 6; i++)
    gl_ClipDistance[i] = p.x * i;
}
