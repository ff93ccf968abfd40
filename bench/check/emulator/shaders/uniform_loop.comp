#version 450
// A loop that all lanes leave together, which reads a uniform buffer at the counter's offset.

layout(local_size_x = 19) in;
layout(binding = 0) buffer Results { uvec2 results[][19]; };
layout(binding = 1) uniform Table { uint count; uvec4 rows[8]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  uvec2 sum = uvec2(i, 1);
  for (uint row = 0; row <= (count & 7u); row++) {
    if ((rows[row].x & 1u) != 0u)
      sum = sum.yx * 3u + rows[row].yz;
    else
      sum ^= rows[row].w + i;
  }
  if (gl_WorkGroupID == uvec3(0))
    results[0][i] = sum;
}
