#version 450
// Loads and stores of 8 and 16 bits.
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require

layout(local_size_x = 32) in;
layout(binding = 0) buffer Inputs { int8_t bytes[32]; uint16_t shorts[32]; float16_t halves[32]; };
layout(binding = 1) buffer Results {
  uint8_t new_bytes[32];
  int16_t new_shorts[32];
  float16_t new_halves[32];
  ivec2 widened[32];
};

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  int small = int(bytes[31u - i]);
  uint medium = uint(shorts[i]);
  new_bytes[i] = uint8_t(medium + i * 37u);
  new_shorts[i] = int16_t(small * 3 - 1000);
  new_halves[i] = float16_t(float(halves[i]) * 0.5);
  widened[i] = ivec2(small, medium);
}
