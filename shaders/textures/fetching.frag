#version 450
// Fetches and queries, of every shape of image.
#extension GL_GOOGLE_include_directive : require
#include "targets.glsl"
layout(binding = 0) uniform sampler1DArray lines;
layout(binding = 1) uniform isampler2D plane;
layout(binding = 2) uniform usampler3D volume;
layout(binding = 3) uniform samplerCubeArray cubes;
layout(binding = 4) uniform sampler2DMSArray samples;
layout(binding = 5) uniform samplerBuffer texels;
layout(binding = 6) uniform sampler2DArray planes;
layout(binding = 7, input_attachment_index = 0) uniform subpassInput attachment;

layout(location = 0) flat in ivec4 n;
layout(location = 1) in vec3 p;
LOWER_OUT(0) vec4 floats;
LOWER_OUT(1) ivec4 integers;
LOWER_OUT(2) ivec4 sizes;
LOWER_OUT(3) ivec4 more_sizes;
UPPER_OUT(4) ivec4 counts;
UPPER_OUT(5) vec4 attached;
UPPER_OUT(6) vec2 level;

void main() {
  ivec4 at = n & 1;
  floats = vec4(texelFetch(lines, at.xy, at.z).x, texelFetch(samples, at.xyz, at.w).y,
                texelFetch(texels, at.x).z, texelFetch(planes, at.xyz, 0).w);
  integers = ivec4(texelFetchOffset(plane, at.xy, 0, ivec2(1, 0)).xz,
                   texelFetch(volume, at.xyz, 0).yw);
  sizes = ivec4(textureSize(lines, at.x), textureSize(cubes, at.y).xz);
  more_sizes = ivec4(textureSize(volume, at.z), textureSize(texels));
  counts = ivec4(textureQueryLevels(cubes), textureSamples(samples), textureSize(samples).yz);
  attached = subpassLoad(attachment);
  level = floor(textureQueryLod(planes, p.xy) + 0.37);
}
