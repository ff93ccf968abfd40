#version 450
// Nested loops that each lane leaves at another time.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Inputs { uvec4 inputs[64]; };
layout(binding = 1) buffer Results { uvec4 results[64]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  uvec4 v = inputs[i];
  uint n = (v.x + i) % 97u + 1u, steps = 0u, sum = 0u;
  while (n != 1u && steps < 40u) {
    n = (n & 1u) != 0u ? 3u * n + 1u : n >> 1;
    steps++;
    if ((n & 7u) == 3u)
      continue;
    for (uint j = 0u; j < (n & 3u); j++) {
      sum += j ^ v.y;
      if ((sum & 15u) == 9u)
        break;
    }
  }
  results[i] = uvec4(n, steps, sum, v.w);
}
