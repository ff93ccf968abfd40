#version 450
// Each of two images with each of two samplers, a comparison, and reads that take no sampler.
#extension GL_EXT_samplerless_texture_functions : require
layout(set = 0, binding = 0) uniform texture2D images[2];
layout(set = 0, binding = 1) uniform texture2D depths;
layout(set = 0, binding = 2) uniform textureBuffer texels;
layout(set = 1, binding = 0) uniform sampler filters[2];
layout(set = 1, binding = 1) uniform samplerShadow comparing;
layout(location = 0) in vec3 p;
layout(location = 1) flat in ivec2 n;
layout(location = 0) out vec4 paired;
layout(location = 1) out vec4 others;

vec4 filtered(texture2D image, sampler how) { return texture(sampler2D(image, how), p.xy); }

void main() {
  paired = vec4(filtered(images[0], filters[0]).x, filtered(images[0], filters[1]).x,
                filtered(images[1], filters[0]).x, filtered(images[1], filters[1]).x);
  others = vec4(texture(sampler2DShadow(depths, comparing), p), texelFetch(images[1], n & 1, 1).y,
                texelFetch(texels, n.x & 3).x, textureSize(texels) + textureSize(depths, 1).y);
}
