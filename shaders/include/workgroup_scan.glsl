// A prefix sum across a one-dimensional workgroup. Declare the workgroup's size first.
#ifndef WORKGROUP_SCAN_GLSL
#define WORKGROUP_SCAN_GLSL

shared uint scan_rows[2][gl_WorkGroupSize.x];

// The sum of the values of all earlier invocations. Every invocation must call it.
uint workgroup_exclusive_sum(uint value, out uint total) {
  uint lane = gl_LocalInvocationIndex;
  uint row = 0u;
  scan_rows[row][lane] = value;
  barrier();
  for (uint stride = 1u; stride < gl_WorkGroupSize.x; stride <<= 1) {
    uint earlier = lane >= stride ? scan_rows[row][lane - stride] : 0u;
    scan_rows[row ^ 1u][lane] = scan_rows[row][lane] + earlier;
    row ^= 1u;
    barrier();
  }
  total = scan_rows[row][gl_WorkGroupSize.x - 1u];
  uint inclusive = scan_rows[row][lane];
  barrier();  // the next call overwrites the rows
  return inclusive - value;
}

#endif
