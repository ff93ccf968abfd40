// RelaxedPrecision goes onto every unrolled copy, once, and not into the callee or across a zero.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 16) in;
layout(set = 0, binding = 0) buffer Data { uint words[]; };

highp uint scramble(highp uint x) { return x * 2654435761u >> 28u; }

void main() {
  highp uint x = words[gl_GlobalInvocationID.x];
  mediump uint small = x & 3u;
  [[unroll]] for (int i = 0; i < 3; i++) {
    mediump uint mixed = scramble(x + small);
    small = (small * 3u + mixed + 0u) & 15u;
  }
  words[gl_GlobalInvocationID.x] = x + small;
}
