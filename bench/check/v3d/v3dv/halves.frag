// 16-bit texels and colours. The first target needs no configuration.
#version 450
layout(binding = 0) uniform mediump sampler2D image;
layout(location = 0) in vec2 place;
layout(location = 0) out mediump vec4 colour;
layout(location = 1) out mediump vec2 pair;

void main() {
  colour = texture(image, place);
  pair = place.yx;
}
