// Helpers must finish their loops, since a derivative follows. A discarded lane never would.
#version 460
layout(push_constant) uniform Pushed { uint k; };
layout(location = 0) out vec4 o;

void main() {
  uvec2 pixel = uvec2(gl_FragCoord.xy);
  float turns = 0;
  for (uint i = 0; i < pixel.x + 2 * pixel.y; i++)
    turns += 1 + i;
  o = vec4(dFdxFine(turns), dFdyFine(turns), 0, 0);
  if (pixel.x < 2 || (k & 3) == 0)
    discard;
  for (uint i = 0; i < 9; i += pixel.x)
    o.z++;
  for (uint i = 0;; i++) {
    if (i % 2 == 0)
      continue;
    o.w += i;
    if (i > (k & 7))
      break;
  }
  o.z = dFdxFine(o.z);
}
