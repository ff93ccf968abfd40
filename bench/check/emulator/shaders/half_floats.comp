#version 450
// Arithmetic on 16-bit floats, and packing.
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require

layout(local_size_x = 64) in;
layout(binding = 0) buffer Inputs { vec4 inputs[64]; };
layout(binding = 1) buffer Results { vec4 results[64]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  f16vec4 v = f16vec4(clamp(inputs[i], -4.0, 4.0));
  float16_t ramp = float16_t(i) * 0.125hf;
  f16vec2 product = v.xy * ramp + v.zw;
  vec2 unpacked = unpackHalf2x16(0x3c00c000u + i * 0x00110023u);
  results[i] = vec4(product.x, max(product.y, -ramp) * 3.5hf, sqrt(ramp + 1.0hf) + floor(ramp),
                    float(ramp > 2.0hf ? v.x : v.y) + unpacked.x * unpacked.y);
}
