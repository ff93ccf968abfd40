// Unsigned 4 / 4, negated, is 4294967295; and true lanes convert to the float 1.
#version 450
layout(local_size_x = 16) in;
layout(set = 0, binding = 0) buffer Data { uint words[]; };

void main() {
  uint x = words[gl_GlobalInvocationID.x];
  vec2 lanes = vec2(bvec2(x == x + 0u, (x & 1u) == 1u));
  words[gl_GlobalInvocationID.x] = -((x & 3u | 4u) / 4u) ^ floatBitsToUint(lanes.x + lanes.y);
}
