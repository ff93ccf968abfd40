// Comparisons and logic of every shape, read once, many times and from other blocks; then signs,
// constants at the edge of a short encoding, and products at the edge of 24 bits.
#version 460
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer Seeds { uint seeds[32]; };
layout(binding = 1) writeonly buffer Results { uint words[32][96]; float floats[32][32]; };
layout(push_constant) uniform Constants { uint first, second; };

uint own = gl_LocalInvocationIndex;
uint num_words = 0, num_floats = 0;

void put(uint x) { words[own][num_words++] = x; }
void put(int x) { put(uint(x)); }
void put(bool x) { put(x ? own + 100 : 7u); }
void put(float x) { floats[own][num_floats++] = x; }

#define COMPARE(a, b) put(a == b), put(a != b), put(a < b), put(a <= b), put(a > b), put(a >= b)

void logic(uint x, uint y, float f, float g) {
  bool a = (own & 1) != 0, b = (own & 2) == 0, c = x < y, d = f >= g, e = int(x) > 5;
  put(a && b), put(a || c), put(!a && d), put(!(b || d)), put(a != e), put(c == d);
  put(a && b && c && d), put(a && !b && c && d && e), put(a || b || !c || d || e);
  put((a || c) && (b || d)), put(a && c || b && e), put(!(a && d) && !(c && e));
  bool often = a && c || f < 0.5;
  put(often ? x : 0u), put(often ? 0u : y), put(often ? x + y : x), put(often ? y : x ^ y);
  put(often ? first : second), put(often ? 1000u : 2000u), put(first < second ? x : y);
  for (uint i = 0; i < x % 4; i++) {
    y = often ? y * 3 : c ? y + i : y >> 1;
    often = often != (y > x);
  }
  put(y), put(often);
}

void signs(float f, float g, float h) {
  put(-f * g + h), put(h - f * -g), put(-f * -g), put(-f - g), put(-abs(f)), put(-f * g);
  put(abs(f) * abs(g) - abs(h)), put(min(abs(f), -g)), put(floor(abs(g))), put(sign(f));
  put(f - 4.0), put(f + -0.25), put(2.0 - f), put(fma(-f, g, -h)), put(sqrt(abs(f)));
  put(int(roundEven(f * 0.37))), put(abs(f) < abs(g));
  uint halves = packHalf2x16(vec2(f, abs(g)));
  vec2 back = unpackHalf2x16(own * 0x9e3779b9u & 0x8fff8fffu | 0x30003000u);
  put(halves), put(back.x + back.y), put(abs(back.x) * back.y), put(back.x < back.y);
}

void integers(uint x, uint y) {
  put(x + 16), put(x - 16), put(x + 17), put(x << 16), put(x >> 31), put(int(x) >> 17);
  put(first + 1000), put(first * second), put(first - second), put(5000 - first);
  put((x >> 9) * (y >> 9)), put((x >> 8) * (y >> 9)), put((x & 0xffffff) * 3);
  put(((x >> 9) + (y >> 9)) * 5), put((x >> 10 << 2) * (y & 255)), put((x >> 9 | y >> 8) * 7);
  put(min(x, 0x7fffff) * 0x7fffff), put((x >> 20) * (y >> 20) * 9), put((x >> (y & 31)) * 11);
  put(x / (y >> own | 1)), put(x % (y >> own | 1)), put(x / 7);
}

// One of a few numbers, with no rounding on the way that could decide a comparison.
float exact(uint x) { return uintBitsToFloat(x % 8 == 0 ? 0 : x & 0x80c00000u | 0x40000000u); }

void main() {
  if (gl_WorkGroupID != uvec3(0))
    return;
  uint x = (seeds[own] + own + 1) * 0x9e3779b9u, y = own % 5 == 0 ? x : x * 0x85ebca6bu;
  float f = exact(x), g = exact(y);
  COMPARE(x, y), COMPARE(int(x), int(y)), COMPARE(f, g), COMPARE(int(own) - 9, 0);
  logic(x, y, f, g);
  signs(f, g, float(own));
  integers(x, y);
}
