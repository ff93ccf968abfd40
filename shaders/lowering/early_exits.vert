// Switches, returns, outputs that are read back, and run-time indices into inputs and small arrays.
#version 460

layout(location = 0) in vec4 position;
layout(location = 1) in vec2 weights[3];
layout(location = 0) out vec4 colour;
layout(location = 1) out float shades[3];

struct Pair {
  vec2 points[2];
  mat2 turn;
};

void main() {
  uint n = gl_VertexIndex;
  Pair pair = Pair(vec2[](position.xy, position.zw), mat2(position));
  gl_Position = position;
  colour = vec4(weights[n % 3], position[n % 4], 1);
  shades = float[](0, 1, 2);
  for (uint i = 0; i < n % 3; i++)
    pair = Pair(vec2[](pair.points[1], pair.turn * pair.points[0]), transpose(pair.turn));
  switch (n % 9) {
  case 0:
  case 5:
    colour.x += 1;
  case 1:
    if (position.x < 0.5)
      break;
    colour.y *= 2;
  default:
    colour[n % 4] -= 3;
  case 2:
    shades[n % 3] = colour.y;
    break;
  case 3:
    return;
  case 4:
    colour.z = 7;
  case 6:
    pair.points[n & 1] += colour.zw;
  }
  gl_Position.xy += pair.points[n >> 1 & 1];
}
