#version 450
// A minimum level, with and without a bias.
#extension GL_ARB_sparse_texture_clamp : require
layout(binding = 0) uniform sampler2D plane;
layout(location = 0) in vec2 p;
layout(location = 0) out vec4 colour;

void main() {
  colour = textureClampARB(plane, p, 1.3) + textureClampARB(plane, p.yx, 1.0, -1.0);
}
