// Loads and stores of 8 and 16 bits, scalars and vectors, at known and run-time offsets.
#version 460
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(local_size_x = 12) in;
struct Item {
  u8vec3 bytes;
  int8_t tiny;
  i16vec3 shorts;
  float16_t small;
  f16vec4 halves;
};
layout(binding = 0) buffer B {
  Item items[];
};
layout(binding = 1) readonly buffer R {
  Item first, others[5];
};
layout(binding = 2) buffer O {
  ivec4 sums[];
};
layout(push_constant) uniform P {
  uint8_t a, b;
  int16_t c;
  u16vec2 d[3];
}
pc;
void main() {
  uint g = gl_GlobalInvocationID.x;
  ivec3 sum = ivec3(uvec3(items[g].bytes)) + ivec3(items[g].shorts) + int(items[g].tiny);
  sum += ivec3(uvec3(first.bytes)) * ivec3(first.shorts) + int(first.tiny);
  sum += ivec3(others[g % 5].shorts).zxy + int(uint(pc.b)) + int(pc.c) + int(uvec2(pc.d[g % 3]).y);
  sums[g] = ivec4(sum, uint(pc.a));
  if ((g & 1) != 0) {
    items[g].bytes = u8vec3(uvec3(sum));
    items[g].small = float16_t(float(sum.x & 255));
  } else {
    items[g].shorts = i16vec3(sum);
    items[g].tiny = int8_t(sum.y);
    items[g].halves = f16vec4(vec4(sum.xyzx & 127) * 0.25);
  }
}
