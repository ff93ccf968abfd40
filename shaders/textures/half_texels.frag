#version 450
// Samples that land in half registers, one of them prefetched from a second set.
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
precision highp float;
precision highp int;
layout(set = 0, binding = 0) uniform mediump sampler2D first;
layout(set = 1, binding = 0) uniform mediump sampler2D second;
layout(location = 0) in vec4 p;
layout(location = 0) out vec4 colour;

void main() {
  f16vec3 swapped = f16vec3(texture(first, p.yx).xyw);
  colour = vec4(swapped * f16vec3(textureOffset(second, p.zw, ivec2(0)).xzw), 1);
}
