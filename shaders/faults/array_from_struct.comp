// A local array is filled from the members of a uniform struct, then indexed at run time.
#version 450
layout(local_size_x = 16) in;
layout(set = 0, binding = 0) buffer Data { uint words[]; };
struct Corners { uvec4 a, b, c; };
layout(set = 0, binding = 1) uniform Parameters { Corners corners; };

void main() {
  uvec4 table[3];
  table[0] = corners.a;
  table[1] = corners.b;
  table[2] = corners.c;
  uvec4 picked = table[words[gl_GlobalInvocationID.x] % 3u];
  words[gl_GlobalInvocationID.x] = picked.x + picked.w;
}
