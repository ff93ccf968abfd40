// Loops that end, and an address that is valid, only for the lanes that were not discarded.
#version 460
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) readonly buffer Table { float v[]; };
layout(push_constant) uniform Pushed { Table table; };
layout(location = 0) out vec4 o;

void main() {
  uvec2 pixel = uvec2(gl_FragCoord.xy);
  if (pixel.x == 0)
    discard;
  o = vec4(0);
  for (uint i = 0; i < 9; i += pixel.x)
    o.x++;
  for (uint i = pixel.y; i != 6; i += 2) {
    if (i > 6)
      discard;
    o.y++;
  }
  if (pixel.x == 3)
    discard;
  o.z = table.v[(pixel.x + 1) / 4 << 26];
}
