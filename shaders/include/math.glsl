// Constants and small geometric helpers.
#ifndef MATH_GLSL
#define MATH_GLSL

const float PI = 3.14159265359;
const float TAU = 2.0 * PI;
const float EPSILON = 1e-5;

float saturate(float x) { return clamp(x, 0.0, 1.0); }
vec3 saturate(vec3 x) { return clamp(x, 0.0, 1.0); }
float square(float x) { return x * x; }
float max3(vec3 v) { return max(v.x, max(v.y, v.z)); }
float min3(vec3 v) { return min(v.x, min(v.y, v.z)); }

// Like normalize, but defined for the zero vector.
vec3 safe_normalize(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-12)); }

// Divides by w, which is kept away from zero.
vec3 project(vec4 p) { return p.xyz / (abs(p.w) < EPSILON ? EPSILON : p.w); }

// An orthonormal frame whose third column is the unit vector n.
mat3 frame_around(vec3 n) {
  vec3 up = abs(n.z) < 0.99 ? vec3(0.0, 0.0, 1.0) : vec3(1.0, 0.0, 0.0);
  vec3 tangent = safe_normalize(cross(up, n));
  return mat3(tangent, cross(n, tangent), n);
}

vec3 rotate(vec4 quaternion, vec3 v) {
  vec3 twice_cross = 2.0 * cross(quaternion.xyz, v);
  return v + quaternion.w * twice_cross + cross(quaternion.xyz, twice_cross);
}

// Point i of count, spread evenly over the unit disc by steps of the golden angle.
vec2 spiral_point(int i, int count, float phase) {
  float angle = float(i) * 2.39996323 + phase;
  return sqrt((float(i) + 0.5) / float(count)) * vec2(cos(angle), sin(angle));
}

#endif
