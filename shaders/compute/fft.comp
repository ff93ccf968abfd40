// A 128-point complex FFT for each workgroup: radix 2, in place in shared memory.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "math.glsl"

layout(local_size_x = 64) in;
layout(constant_id = 0) const bool INVERSE = false;
const uint LOG_POINTS = 7u;
const uint POINTS = 1u << LOG_POINTS;

layout(set = 0, binding = 0, std430) buffer Signal { vec2 signal[]; };
shared vec2 points[POINTS];

vec2 complex_multiply(vec2 a, vec2 b) { return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

void main() {
  uint lane = gl_LocalInvocationIndex;
  uint first = gl_WorkGroupID.x * POINTS;
  if (first + POINTS > signal.length()) {
    return;
  }
  for (uint i = lane; i < POINTS; i += POINTS / 2u) {
    points[bitfieldReverse(i) >> (32u - LOG_POINTS)] = signal[first + i];
  }
  [[unroll]] for (uint stage = 0u; stage < LOG_POINTS; ++stage) {
    barrier();
    uint span = 1u << stage;
    uint k = lane & (span - 1u);
    uint low = 2u * lane - k;
    float angle = (INVERSE ? PI : -PI) * float(k) / float(span);
    vec2 even = points[low];
    vec2 odd = complex_multiply(points[low + span], vec2(cos(angle), sin(angle)));
    points[low] = even + odd;
    points[low + span] = even - odd;
  }
  barrier();
  for (uint i = lane; i < POINTS; i += POINTS / 2u) {
    signal[first + i] = INVERSE ? points[i] / float(POINTS) : points[i];
  }
}
