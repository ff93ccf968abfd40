#version 450
// A prefix sum in shared memory, over several waves.

layout(local_size_x = 16, local_size_y = 8, local_size_z = 2) in;
layout(binding = 0) buffer Inputs { uvec2 inputs[256]; };
layout(binding = 1) buffer Results { uvec2 results[256]; };
shared uvec2 sums[256];

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  sums[i] = inputs[i] + i;
  barrier();
  for (uint reach = 1u; reach < 256u; reach *= 2u) {
    uvec2 before = i >= reach ? sums[i - reach] : uvec2(0);
    barrier();
    sums[i] += before;
    barrier();
  }
  results[i] = sums[255u - i];
}
