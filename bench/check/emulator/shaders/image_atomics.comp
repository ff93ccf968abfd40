#version 450
// Atomics on an integer image.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) buffer Inputs { uvec4 inputs[64]; };
layout(binding = 1) buffer Results { uvec4 results[64]; };
layout(binding = 2, r32ui) uniform uimage2D counts;

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  ivec2 at = ivec2(gl_LocalInvocationID.xy);
  if (any(greaterThanEqual(at, imageSize(counts))))
    return;
  uint old = imageAtomicExchange(counts, at, i & 1u);
  results[i] = uvec4(old, imageAtomicCompSwap(counts, at, 1u, i + 9u),
                     imageAtomicAdd(counts, at, inputs[i].x), imageAtomicMax(counts, at, i));
}
