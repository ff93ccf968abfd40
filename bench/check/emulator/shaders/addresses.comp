#version 450
// Loads, stores and atomics through a device address.
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 64) in;
layout(binding = 0) buffer Inputs { uvec4 inputs[64]; };
layout(binding = 1) buffer Results { uvec4 results[64]; };
layout(buffer_reference) buffer Far { uint first; uint words[64]; uvec2 pairs[64]; };
layout(push_constant) uniform Push { Far far; };

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  uint word = far.words[i] + i;
  far.pairs[i] = uvec2(word, far.pairs[i].x);
  results[i] = uvec4(word, atomicCompSwap(far.words[i], word - (i & 62u), i + 9u),
                     atomicAdd(far.words[i], 3u), far.first);
}
