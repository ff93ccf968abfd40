// Unrolling makes the guarded indices constants that are out of range, in code that never runs.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 16) in;
layout(set = 0, binding = 0) buffer Data { uint words[]; };

void main() {
  uint x = words[gl_GlobalInvocationID.x];
  uint pair[2] = uint[](x, x + 1u);
  uvec2 lanes = uvec2(x * 3u, x * 5u);
  uint count = x & 1u;
  uint sum = 0u;
  [[unroll]] for (uint i = 0u; i < 4u; i++) {
    if (i <= count) {
      lanes[i] += pair[i];
      sum += lanes[i];
    }
  }
  words[gl_GlobalInvocationID.x] = sum;
}
