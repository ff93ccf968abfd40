#version 450
// Workgroups so small that several share a batch, each with its own shared memory.

layout(local_size_x = 6) in;
layout(binding = 0) buffer Inputs { uint inputs[6]; };
layout(binding = 1) buffer Results { uint results[6]; };
shared uint ring[6];

void main() {
  uint i = gl_LocalInvocationIndex;
  uint value = inputs[i] + gl_WorkGroupID.x + 16u * gl_WorkGroupID.y + 256u * gl_WorkGroupID.z;
  for (uint turn = 0; turn <= (gl_NumWorkGroups.x & 3u); turn++) {
    ring[i] = value;
    barrier();
    value += ring[i == 5u ? 0u : i + 1u] << turn;
    barrier();
  }
  atomicAdd(results[i], value);
}
