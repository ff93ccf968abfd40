// A local array too long for an instruction's offset, with booleans and 16-bit members.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer O { uint r[]; }
o;
struct T {
  bvec2 b;
  uvec3 v;
  uint16_t h;
};
void main() {
  uint g = gl_GlobalInvocationID.x;
  T t[300];
  for (uint i = 0; i < 300; i++) {
    t[i].b = bvec2(i & 1, i & 2);
    t[i].v = uvec3(i, g, i * g);
    t[i].h = uint16_t(i + 9);
  }
  uint k = o.r[g] % 300;
  o.r[g] = t[k].v[k % 3] + uint(t[k].b.y) + uint(t[299 - k].h) + t[280].v.z;
}
