// Arrays in registers of every shape: structs with booleans and 16-bit members, two dimensions,
// matrices, the longest that fits, and one that comes too late for a place.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer O { uint r[]; }
o;
struct T {
  bvec2 b;
  u16vec2 h;
  uint inner[2];
};
uint structs(uint x) {
  T t[5];
  for (uint i = 0; i < 5 + (x & 1); i++) {
    t[i % 5].b = bvec2(i & x, i & 2);
    t[i % 5].h = u16vec2(i + 9, x);
    t[i % 5].inner = uint[](i * x, i);
  }
  uint k = x % 5;
  t[4 - k].inner[x >> 31] += 11;
  t[k].h[x & 1] += uint16_t(3);
  return uint(t[k].b.x) + 2 * uint(t[4 - k].b.y) + t[k].h.x + t[2].h.y + t[k].inner[1] +
         t[3].inner[k & 1];
}
uint longest(uint x) {
  uint a[64];
  for (uint i = 0; i < 64 + (x & 1); i++)
    a[i & 63] = i * x;
  a[63] += o.r[9];
  a[(x >> 3) & 63] = o.r[8];
  return a[x & 63] + a[63] + a[min(x, 40)];
}
uint matrices(uint x) {
  mat2 m[3] = {mat2(x & 15), mat2(1, 2, 3, 4), mat2(x & 3, 0, 7, 8)};
  m[x % 3][(x >> 2) & 1] += vec2(16, 32);
  return uint(m[(x >> 4) % 3][x & 1].y + m[1][(x >> 1) & 1].x);
}
void main() {
  uint g = gl_GlobalInvocationID.x;
  uint x = o.r[g];
  o.r[g] = (x & 256) != 0 ? longest(x) + structs(x) : matrices(x);
}
