#version 450
// A vertex shader takes gradients one lane of a quad at a time.
layout(binding = 0) uniform sampler2D heights;
layout(location = 0) in vec4 p;

void main() {
  gl_Position = textureGrad(heights, p.xy, p.zw, p.wz);
}
