#version 450
// Every way to sample, each into an output of its own kind so that a fault names itself.
#extension GL_GOOGLE_include_directive : require
#include "targets.glsl"
layout(set = 0, binding = 0) uniform sampler1D line;
layout(set = 0, binding = 1) uniform sampler2D plane;
layout(set = 0, binding = 2) uniform sampler3D volume;
layout(set = 0, binding = 3) uniform samplerCube cube;
layout(set = 0, binding = 4) uniform sampler1DArray lines;
layout(set = 0, binding = 5) uniform sampler2DArray planes;
layout(set = 0, binding = 6) uniform samplerCubeArray cubes;
layout(set = 0, binding = 7) uniform sampler2DShadow shadow;
layout(set = 0, binding = 8) uniform sampler2DArrayShadow shadows;
layout(set = 0, binding = 9) uniform samplerCubeArrayShadow cube_shadows;
layout(set = 1, binding = 0) uniform texture2D separate[3];
layout(set = 2, binding = 0) uniform sampler filtering;
layout(push_constant) uniform Choice { uint which; };

layout(location = 0) in vec4 p;
layout(location = 1) in vec4 q;
LOWER_OUT(0) vec4 implicit;
LOWER_OUT(1) vec4 levels;
LOWER_OUT(2) vec4 gradients;
LOWER_OUT(3) vec4 projected;
UPPER_OUT(4) vec4 compared;
UPPER_OUT(5) vec4 gathered;
UPPER_OUT(6) vec4 indexed;
UPPER_OUT(7) vec4 derivatives;

void main() {
  implicit = vec4(texture(line, p.x).y + texture(plane, p.xy).w, texture(volume, p.xyz).x,
                  texture(cube, p.xyz).z + texture(cubes, p).x,
                  texture(lines, p.xy).x + texture(planes, p.xyz).y);
  levels = vec4(texture(plane, p.zw, q.x).x, textureLod(cube, p.xyz, q.y).y,
                textureLodOffset(volume, p.xyz, q.z, ivec3(1, -2, 3)).z,
                textureOffset(line, p.x, -1, q.w).w);
  gradients = vec4(textureGrad(line, p.x, q.x, q.y).x, textureGrad(cubes, p, q.xyz, q.wzy).y,
                   textureGradOffset(planes, p.xyz, q.xy, q.zw, ivec2(2, -1)).zw);
  vec4 far = vec4(p.xyz, 2.0 + abs(q.w));
  projected = vec4(textureProj(line, far.xw).x, textureProj(plane, far).y,
                   textureProjLod(volume, far, q.x).z, textureProj(shadow, far));
  compared = vec4(texture(shadow, p.xyz), texture(shadows, p), texture(cube_shadows, p, q.x),
                  textureGrad(shadows, p, q.xy, q.zw));
  const ivec2 corners[4] = ivec2[](ivec2(-1, 0), ivec2(2, 1), ivec2(0, -3), ivec2(1, 1));
  gathered = textureGather(plane, p.xy, 2) + textureGather(shadows, p.xyz, q.x) +
             textureGatherOffset(planes, p.xyz, ivec2(which & 3u, 1), 1) +
             textureGatherOffsets(plane, p.zw, corners, 3);
  indexed = texture(sampler2D(separate[which % 3u], filtering), p.xy) +
            texture(sampler2D(separate[1], filtering), q.zw);
  float product = p.x * q.y;
  derivatives = vec4(dFdxFine(product) + dFdyCoarse(p.y), dFdyFine(product) + dFdx(p.z),
                     fwidthFine(product), fwidth(q.x));
}
