#version 450
// The combinations of projection, comparison, level and offset that sampling.frag leaves out. No
// component is a sum, so each is compared with its own tolerance.
#extension GL_GOOGLE_include_directive : require
#include "targets.glsl"
layout(binding = 0) uniform sampler2D plane;
layout(binding = 1) uniform sampler3D volume;
layout(binding = 2) uniform sampler1DArray lines;
layout(binding = 3) uniform sampler1DShadow line_shadow;
layout(binding = 4) uniform sampler1DArrayShadow line_shadows;
layout(binding = 5) uniform sampler2DShadow shadow;
layout(binding = 6) uniform samplerCubeShadow cube_shadow;
layout(binding = 7) uniform samplerCubeArrayShadow cube_shadows;
layout(binding = 8) uniform samplerCubeArray cubes;
layout(binding = 9) uniform isampler2D integers;
layout(binding = 10) uniform sampler1D line;
layout(binding = 11) uniform sampler2DMS samples;
layout(location = 0) in vec4 p;
layout(location = 1) in vec4 q;
layout(location = 2) flat in ivec4 n;
LOWER_OUT(0) vec4 results[4];
UPPER_OUT(4) vec4 more[3];
UPPER_OUT(7) ivec4 whole;

void main() {
  const ivec2 shift = ivec2(-2, 3);
  const ivec2 corners[4] = ivec2[](ivec2(-1, 0), ivec2(2, 1), ivec2(0, -3), ivec2(1, 1));
  vec4 far = vec4(p.xyz, 2.0 + abs(q.w));
  ivec4 at = n & 1;
  results[0] = vec4(textureProjOffset(plane, far.xyw, shift, q.x).x,
                    textureProjLodOffset(plane, far, q.y, shift).y,
                    textureProjGrad(volume, far, q.xyz, q.wzy).z,
                    textureProjGradOffset(plane, far, q.xy, q.zw, shift).w);
  results[1] = vec4(textureProjLod(shadow, far, q.x),
                    textureProjGradOffset(shadow, far, q.xy, q.zw, shift),
                    textureLodOffset(shadow, p.xyz, q.y, shift),
                    textureOffset(shadow, p.xyz, shift, q.z));
  results[2] = vec4(texture(line_shadow, p.xyz), textureProj(line_shadow, far),
                    textureLodOffset(line_shadows, p.xyz, q.x, 2),
                    textureGrad(line_shadows, p.xyz, q.x, q.y));
  results[3] = vec4(texture(cube_shadow, p, q.x), textureGrad(cube_shadow, p, q.xyz, q.wzy),
                    textureGather(cube_shadows, p, q.x).y, textureGather(cubes, p, 1).z);
  more[0] = vec4(textureGatherOffsets(shadow, p.xy, q.x, corners).xw,
                 textureGatherOffset(shadow, p.xy, q.y, at.xy).z,
                 textureGradOffset(lines, p.xy, q.x, q.y, -3).x);
  more[1] = vec4(textureQueryLod(line, p.x).y, textureQueryLod(volume, p.xyz).x,
                 textureQueryLod(cubes, p.xyz).y, textureQueryLod(shadow, p.xy).y);
  more[2] = vec4(texelFetchOffset(line, at.x, at.y, 1).x, texelFetchOffset(lines, at.xy, 0, 2).y,
                 texelFetchOffset(volume, at.xyz, 0, ivec3(1, 0, 1)).z,
                 texelFetch(samples, at.xy, at.z).w);
  whole = ivec4(textureLod(integers, p.xy, 1).x, textureGather(integers, p.zw, 3).y,
                textureSize(line, at.x), textureSize(cube_shadow, at.y).y);
}
