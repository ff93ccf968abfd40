// Values that are the same for a whole dispatch: floats, halves, integers, tests and loads at
// uniform indices, in branches and loops, and more of them than a preamble has words for.
#version 460
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_debug_printf : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 16) in;
layout(binding = 0) buffer Results {
  vec4 floats[16];
  uvec4 words[16];
};
layout(binding = 1) uniform Scene {
  vec4 table[8];
  uvec4 keys[4];
};
layout(push_constant) uniform Push {
  vec4 scale;
  uint pick;
  uint limit;
};

#define MIX(n) hash = (hash ^ (keys[(n) % 4] + (n)*pick)) + (hash >> 3);
#define MIX4(n) MIX(n) MIX(n + 1) MIX(n + 2) MIX(n + 3)
#define MIX16(n) MIX4(n) MIX4(n + 4) MIX4(n + 8) MIX4(n + 12)

void main() {
  uint i = gl_LocalInvocationIndex;
  debugPrintfEXT("invocation %u", i);
  vec4 sum = scale * table[1] + float(i);
  if (pick > limit)
    sum += table[pick & 7] * -abs(scale.x + scale.y);
  f16vec2 narrow = f16vec2(clamp(scale.zw, -4, 4)) * 0.5hf;
  sum.xy += vec2(narrow * float16_t(i));

  uvec4 hash = uvec4(i, uint16_t(i) + uint16_t(pick) * 3us, 1, limit / (pick | 1));
  [[dont_unroll]] for (uint round = 0; round < (i & 3); round++)
    hash.z = (limit & 1) == 0 && round != 1 ? hash.z * 5 : pick * limit;
  MIX16(0) MIX16(16) MIX16(32) MIX16(48) MIX4(64);
  floats[i] = sum;
  words[i] = hash;
}
