// Lanes that part in every way, in a workgroup that leaves some of a subgroup's lanes unstarted.
#version 460
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 21) in;
layout(push_constant) uniform Pushed { uint k; };
layout(binding = 0) readonly buffer Table { uint table[8]; };
layout(binding = 1) buffer Results { uint results[21][7]; };
shared uint ring[21];

// More levels than are masked by their conditions, with long arms and short ones.
uint nest(uint x) {
  if (x % 2 == 0) {
    if (x % 3 != 0) {
      x += table[x & 7];
    } else if (x > 5) {
      if (x % 4 == 0 || x == 6) {
        if (x <= 10) {
          x ^= table[x >> 1 & 7];
        } else if (x != 18) {
          if (x + (k & 1) == 12)
            x = table[x & 7];
          x += table[x + 1 & 7];
        }
      }
      x++;
    }
  } else if ((k & 1) != 0) {
    x = table[x & 7] * 3;
  }
  return x;
}

// Values of every kind leave two loops at once, and `sum` leaves by way of a continue part.
uint search(uint x) {
  uint sum = 0, turns = 0;
  do {
    if ((x + turns) % 3 == 0)
      continue;
    for (uint j = 0; j < x % 5; j++) {
      uint loaded = table[turns + j & 7];
      sum += loaded;
      if ((loaded + x) % 7 == 0)
        return loaded + j * 16 + turns;
    }
    sum = sum * 3 + 1;
  } while (++turns < 2 + x % 3);
  return sum;
}

// A uniform loop and uniform branches, where some lanes or all have left.
uint under_mask(uint x) {
  if (x > 3 + (k & 15))
    return 7;
  for (uint i = 0;; i++) {
    uint step = table[i + k & 7];
    if ((step & 1) != 0)
      x += step;
    else if (x % 4 == i)
      continue;
    x = x * 5 + i;
    if (i > 3)
      return x;
  }
}

uint cases(uint x) {
  switch (x % 5) {
  case 0:
    x += table[x & 7];
  case 1:
    x *= 3;
    break;
  case 3:
    if (x > 9)
      break;
  default:
    x = table[x + 1 & 7];
  }
  return x;
}

// The two phis exchange their values, and each lane stops at its own turn.
uint exchange(uint x) {
  uint a = x, b = k;
  for (uint i = 0; i < x % 4; i++) {
    uint old = a;
    a = b;
    b = old;
  }
  return a - 2 * b;
}

void main() {
  uint x = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  uint passed = x;
  for (uint i = 0; i <= (k & 3); i++) {
    ring[x] = passed;
    barrier();
    if (x % 3 != 0)
      passed += ring[(x + 1) % 21];
    barrier();
  }
  uint elected = 0;
  if (x % 8 > 2)
    elected = subgroupElect() ? 1 : 2;
  results[x] = uint[](nest(x), search(x), under_mask(x), cases(x), exchange(x), passed, elected);
}
