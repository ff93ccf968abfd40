// Atomics and barriers on a buffer, and on shared memory that starts as zeros.
#version 460
#extension GL_EXT_null_initializer : require
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 20) in;
layout(binding = 0) buffer O {
  int a, b, c, d;
  uint e, f, g, h;
  uint r[];
}
o;
shared uint z[100] = {};
shared int sm;
shared bool flags[20];
void main() {
  uint i = gl_LocalInvocationIndex;
  if (i == 0)
    sm = 0;
  flags[i] = (i & 2) != 0;
  barrier();
  atomicAdd(z[i % 3], i);
  atomicMin(sm, 5 - int(i));
  atomicCompSwap(z[10 + i], 0, i + 7);
  atomicExchange(z[40 + i], 3);
  atomicAdd(o.a, int(i));
  atomicMin(o.b, -int(i));
  atomicMax(o.c, int(i));
  atomicOr(o.e, 1u << i);
  atomicXor(o.f, i);
  atomicMax(o.g, i);
  memoryBarrier();
  barrier();
  uint g = gl_GlobalInvocationID.x;
  o.r[g] = 4;
  uint old = atomicCompSwap(o.r[g], 4,
                            z[i % 3] + z[10 + i] + z[40 + i] + z[99] + sm + uint(flags[19 - i]));
  atomicAdd(o.r[g], old);
}
