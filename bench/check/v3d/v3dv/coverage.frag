// A discard and a depth.
#version 450
layout(location = 0) in vec2 shade;
layout(location = 0) out vec4 colour;

void main() {
  if ((int(gl_FragCoord.x) + 2 * int(gl_FragCoord.y)) % 3 == 0)
    discard;
  gl_FragDepth = shade.x;
  colour = vec4(shade, gl_SampleMaskIn[0], 1);
}
