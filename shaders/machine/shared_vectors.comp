// Vectors in shared memory that lie across multiples of 16 bytes, in workgroups of a few lanes.
#version 460
layout(local_size_x = 5) in;
layout(binding = 0) buffer B {
  uvec4 v[];
};
struct Record {
  uint tag;
  uvec4 four;
  uvec2 two;
};
shared uvec3 threes[5];
shared Record records[5];
shared uvec4 fours[5];
void main() {
  uint i = gl_LocalInvocationIndex, g = gl_GlobalInvocationID.x;
  threes[i] = v[g].xyz;
  records[i] = Record(g, v[g] * 3, v[g].wz);
  fours[i] = v[g].wzyx;
  barrier();
  Record other = records[4 - i];
  v[g] = other.four + other.two.xyxy + other.tag + threes[(i + 1) % 5].xyzx + fours[(i + 2) % 5] +
         records[1].four + uvec4(threes[1], fours[3].w);
}
