// Helpers need their loads and their local arrays, even where lanes part, for a later derivative.
#version 460
layout(binding = 0) uniform U {
  vec4 weights[8];
  int count;
};
layout(binding = 1) readonly buffer R {
  vec2 points[16];
};
layout(location = 0) out vec4 colour;
const bool is_prime[8] = {false, false, true, true, false, true, false, true};
void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  float row[9];
  for (int i = 0; i < 9; i++)
    row[i] = float(i * pixel.y);
  float sum = 0;
  for (int i = 0; i <= (count & 7); i++)
    sum += clamp(weights[i].x, -4, 4);
  if (((pixel.x ^ pixel.y) & 1) != 0) {
    row[pixel.x % 9] = clamp(weights[pixel.y & 7].z, -4, 4);
    row[2] = clamp(points[pixel.x & 15].y, -4, 4);
  } else if (is_prime[pixel.x & 7]) {
    sum += row[(pixel.x + 1) % 9];
  }
  sum += row[pixel.x % 9] + row[2];
  colour = vec4(sum, dFdxFine(sum), dFdyFine(sum), 1);
}
