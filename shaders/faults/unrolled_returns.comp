// Each unrolled copy of a call with two returns needs merge blocks of its own.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 16) in;
layout(set = 0, binding = 0) buffer Data { uint words[]; };

uint search(uint x) {
  for (uint bit = 0u; bit < (x & 7u); bit++) {
    if ((x >> (bit + 3u) & 1u) != 0u)
      return bit;
  }
  return x * 3u;
}

void main() {
  uint x = words[gl_GlobalInvocationID.x];
  [[unroll]] for (uint i = 0u; i < 3u; i++)
    x += search(x + i);
  words[gl_GlobalInvocationID.x] = x;
}
