// Arrays in registers across branches and loops: defined on some paths only, written just before a
// break, carried round nested loops, and sharing their first values with scalars that live on.
#version 460
layout(local_size_x = 8) in;
layout(binding = 0) buffer O { uint r[]; }
o;
void main() {
  uint g = gl_GlobalInvocationID.x;
  uint x = o.r[g], y = x * 7 + g;
  uint a[7] = {x, y, 3, x ^ y, y, 6, g};
  uint late[5], sum = 0;
  a[x % 7] = 99;
  sum += x + y + a[y % 7];
  if ((x & 1) != 0) {
    for (uint i = 0; i < 5 + (x & 2); i++)
      late[i % 5] = a[i] + i;
    a[2] = sum;
  }
  for (uint i = 0; i < (y & 3); i++) {
    for (uint j = 0; j < (x & 7); j++) {
      uint before = a[j];
      if ((before & 3) == 1) {
        a[(i + j) % 7] += 5;
        sum += before;
        break;
      }
      sum += a[6 - j] * 3;
    }
    a[4] += a[0];
    a[5] = i;
  }
  if ((x & 1) != 0)
    sum += late[y % 5] + late[1];
  o.r[g] = sum + a[sum % 7] + a[4];
}
