// Unit vectors in two components: the octahedron's lower half is folded over its upper half.
#ifndef PACKING_GLSL
#define PACKING_GLSL

vec2 fold_octahedron(vec2 p) {
  return (1.0 - abs(p.yx)) * mix(vec2(-1.0), vec2(1.0), greaterThanEqual(p, vec2(0.0)));
}

vec2 encode_normal(vec3 n) {
  vec2 p = n.xy / max(dot(abs(n), vec3(1.0)), 1e-6);
  return n.z < 0.0 ? fold_octahedron(p) : p;
}

vec3 decode_normal(vec2 p) {
  float z = 1.0 - abs(p.x) - abs(p.y);
  return normalize(vec3(z < 0.0 ? fold_octahedron(p) : p, z));
}

#endif
