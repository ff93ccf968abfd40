#version 450
// Low, high and signed products, and carries.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Inputs { uvec4 inputs[64]; };
layout(binding = 1) buffer Results { uvec4 results[64]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  uvec4 v = inputs[i] + i * uvec4(0x9e3779b9u, 0xc2b2ae35u, 0x85ebca6bu, 0x27d4eb2fu);
  uint high, low, carry;
  int signed_high, signed_low;
  umulExtended(v.x, v.y, high, low);
  imulExtended(int(v.z), int(v.w), signed_high, signed_low);
  uint sum = uaddCarry(v.x, v.z, carry);
  results[i] = uvec4(high, low + v.z * v.w, signed_high, sum ^ carry);
}
