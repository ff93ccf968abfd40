#version 450
// Signed limits, as atomics on shared memory and on a buffer.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Inputs { ivec4 inputs[64]; };
layout(binding = 1) buffer Results { ivec4 results[64]; };
shared int limits[64];

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  int v = inputs[i].x + 30 - int(i);
  limits[i] = 0;
  barrier();
  atomicMin(limits[i & 3u], v);
  atomicMax(limits[4u + (i & 3u)], v);
  barrier();
  atomicMin(results[i].x, v);
  atomicMax(results[i].y, v);
  results[i].z = limits[i & 7u];
}
