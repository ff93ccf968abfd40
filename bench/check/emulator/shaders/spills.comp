#version 450
// More live values than registers, in a loop whose lanes part, with a partly filled batch.

layout(local_size_x = 22) in;
layout(binding = 0) buffer Inputs { uvec4 inputs[22]; };
layout(binding = 1) buffer Results { uvec4 results[22]; };

#define EACH(f) f(a, b) f(b, c) f(c, d) f(d, e) f(e, g) f(g, h) f(h, j) f(j, k) f(k, l) \
                f(l, m) f(m, n) f(n, o) f(o, p) f(p, q) f(q, r) f(r, s) f(s, a)
#define START(x, y) uvec4 x = seed += seed.yzwx + 5u;
#define STEP(x, y) x += y;
#define SUM(x, y) seed ^= x;

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  uvec4 seed = inputs[i] + i;
  EACH(START)
  for (uint turn = 0; turn < ((seed.x + i) & 3u); turn++) {
    EACH(STEP)
  }
  EACH(SUM)
  results[i] = seed;
}
