#version 450
// Atomics on shared memory and on a buffer, whose results do not depend on their order.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Inputs { uvec4 inputs[64]; };
layout(binding = 1) buffer Results { uvec4 results[64]; };
shared uint bins[64];

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  uvec4 v = inputs[i] + i * 0x9e3779b9u;
  bins[i] = i;
  barrier();
  atomicAdd(bins[v.x & 7u], v.y);
  atomicMax(bins[8u + (v.y & 7u)], v.z);
  atomicXor(bins[16u + (v.z & 7u)], v.w);
  barrier();
  uint old = atomicCompSwap(bins[i], 40u, v.x);
  atomicAdd(results[i & 3u].x, old);
  atomicMin(results[i & 7u].y, bins[i]);
  atomicOr(results[i].z, atomicCompSwap(inputs[i].x, v.x - i * 0x9e3779b9u, i));
  inputs[i].y = atomicExchange(results[i].w, v.w);
}
