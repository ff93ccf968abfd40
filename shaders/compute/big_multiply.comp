// Multiplies 256-bit integers, and reports each product's length and population count.
#version 460

layout(local_size_x = 32) in;
const int LIMBS = 8;

struct Factors {
  uint a[LIMBS];
  uint b[LIMBS];
};

struct Product {
  uint limbs[2 * LIMBS];
  int bit_length;
  int ones;
};

layout(set = 0, binding = 0, std430) readonly buffer Inputs { Factors factors[]; };
layout(set = 0, binding = 1, std430) writeonly buffer Outputs { Product products[]; };

// Adds a * b + carry to limb, and leaves the high word in carry.
void multiply_add(uint a, uint b, inout uint limb, inout uint carry) {
  uint high, low, first_carry, second_carry;
  umulExtended(a, b, high, low);
  limb = uaddCarry(uaddCarry(limb, low, first_carry), carry, second_carry);
  carry = high + first_carry + second_carry;
}

void main() {
  uint index = gl_GlobalInvocationID.x;
  if (index >= min(factors.length(), products.length())) {
    return;
  }
  Product p = Product(uint[](0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0), 0, 0);
  for (int i = 0; i < LIMBS; ++i) {
    uint carry = 0u;
    for (int j = 0; j < LIMBS; ++j) {
      multiply_add(factors[index].a[i], factors[index].b[j], p.limbs[i + j], carry);
    }
    p.limbs[i + LIMBS] = carry;
  }
  for (int i = 0; i < 2 * LIMBS; ++i) {
    p.ones += bitCount(p.limbs[i]);
    if (p.limbs[i] != 0u) {
      p.bit_length = 32 * i + findMSB(p.limbs[i]) + 1;
    }
  }
  products[index] = p;
}
