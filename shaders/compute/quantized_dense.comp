// A dense neural layer on 8-bit weights and activations, with a fixed-point rescale and ReLU.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_scalar_block_layout : require

layout(local_size_x = 32) in;
layout(constant_id = 0) const uint INPUTS = 64u;
const uint QUADS = (INPUTS + 3u) / 4u;

struct Neuron {
  int bias;
  int16_t multiplier;
  uint8_t shift;
  int8_t zero_point;
};

layout(set = 0, binding = 0, scalar) readonly buffer Inputs { u8vec4 inputs[]; };
layout(set = 0, binding = 1, scalar) readonly buffer Weights { i8vec4 weights[]; };
layout(set = 0, binding = 2, scalar) readonly buffer Neurons { Neuron neurons[]; };
layout(set = 0, binding = 3, scalar) writeonly buffer Outputs { uint8_t outputs[]; };

void main() {
  uint row = gl_GlobalInvocationID.x;
  if (row >= min(neurons.length(), outputs.length()) || (row + 1u) * QUADS > weights.length() ||
      QUADS > inputs.length()) {
    return;
  }
  Neuron neuron = neurons[row];
  int sum = neuron.bias;
  for (uint i = 0u; i < QUADS; ++i) {
    i16vec4 products = i16vec4(inputs[i]) * i16vec4(weights[row * QUADS + i]);
    sum += int(products.x) + int(products.y) + int(products.z) + int(products.w);
  }
  int64_t scaled = (int64_t(sum) * int64_t(neuron.multiplier)) >> (uint(neuron.shift) & 63u);
  outputs[row] = uint8_t(clamp(max(scaled, 0l) + int64_t(neuron.zero_point), 0l, 255l));
}
