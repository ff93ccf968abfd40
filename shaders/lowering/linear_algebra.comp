// Every operation that mixes components, on well-conditioned matrices that are not symmetric.
#version 450
layout(local_size_x = 8) in;
layout(set = 0, binding = 0) buffer Results { vec4 results[]; };

uint cursor;
void put(vec4 x) { results[cursor++] = x; }

void main() {
  uint id = gl_GlobalInvocationID.x % 8u;
  cursor = id * 24u;
  if (gl_GlobalInvocationID != uvec3(id, 0, 0))
    return;
  float t = float(id) * 0.25;
  mat4 m = mat4(9, 1, t, 2, -1, 8, 3, t, 2, t, 7, -3, t, -2, 1, 11);
  mat2x3 wide = mat2x3(1, t, 3, -4, 5, t);
  vec3 a = vec3(t, -1, 2), b = vec3(3, t, 0.75);
  mat4 undone = inverse(m);
  for (int i = 0; i < 4; i++)
    put(undone[i]);
  put(vec4(inverse(mat3(m)) * a, determinant(m)));
  put(vec4(inverse(mat2(m)) * a.xy, determinant(mat3(m)), determinant(mat2(m))));
  put(vec4(wide * a.xy, dot(a, b)));
  put(vec4(a * wide, (transpose(wide) * mat3(m))[2]));
  put(vec4((outerProduct(a, b.xy) * t)[1], distance(a, b)));
  put(vec4(cross(a, b), length(a)));
  put(vec4(normalize(a), length(t - 1.0)));
  put(vec4(reflect(a, normalize(b)), any(lessThan(a, b))));
  put(vec4(refract(normalize(a), normalize(b), 0.3 + t), all(lessThan(a.xy, b.xy))));
  put(vec4(faceforward(a, b, a.yzx), (a + b)[id % 3u]));
  uvec2 carry, sum = uaddCarry(uvec2(id, ~id), uvec2(5u), carry);
  put(vec4(sum & 15u, carry));

  // Columns that trade places, through phis of matrices and vectors.
  for (uint i = 0u; i < id; i++) {
    vec3 old = a;
    a = b.zxy;
    b = old;
    wide = mat2x3(wide[1], wide[0] + old);
  }
  put(vec4(a, b.y));
  put(vec4(wide[0], wide[1].z));
}
