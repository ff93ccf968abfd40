// Uniform buffers, push constants and a table, at known and run-time offsets, aligned or not.
#version 460
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 8, local_size_y = 3) in;
layout(binding = 0) buffer O {
  uint n;
  vec3 v[];
}
o;
layout(binding = 1) uniform U {
  vec4 a[8];
  mat3 m;
  layout(row_major) mat4 r[2];
  float f;
}
u;
layout(binding = 2, scalar) uniform S {
  float x;
  vec3 p[7];
  vec3 q;
}
sc;
layout(set = 2, binding = 0) uniform A { vec4 v; }
arr[3];
layout(push_constant) uniform P {
  float k;
  vec4 t[4];
}
pc;
const vec3 table[5] =
    vec3[](vec3(1, 2, 3), vec3(4, 5, 6), vec3(7, 8, 9), vec3(10, 11, 12), vec3(13, 14, 15));
void main() {
  uint i = gl_LocalInvocationIndex;
  vec3 r = u.a[i & 7].yzw + u.m[i % 3] + u.r[i & 1][2].xyz + u.a[3][i & 3] + u.f;
  r += sc.p[i % 7] + sc.q + arr[1].v.xyz + arr[gl_WorkGroupID.x % 3].v.w + pc.t[i & 3].xzw * pc.k +
       table[i % 5];
  uint g = gl_GlobalInvocationID.x + gl_GlobalInvocationID.y * 8 * gl_NumWorkGroups.x;
  if (g < o.v.length())
    o.v[g] = r;
  if (g == 0)
    o.n = o.v.length();
}
