#version 450
// Storage images of every shape. Each invocation keeps to its own texels, or commutes.
layout(local_size_x = 2, local_size_y = 2) in;
layout(binding = 0, rgba8) uniform image2D plane;
layout(binding = 1, rg16f) uniform image1DArray lines;
layout(binding = 2, r32i) uniform iimage3D volume;
layout(binding = 3, rgba16ui) uniform uimageCubeArray cubes;
layout(binding = 4, r32ui) uniform uimageBuffer texels;
layout(binding = 5, r11f_g11f_b10f) uniform image2DArray planes;
layout(binding = 6, r32ui) uniform uimage2D counters;
layout(binding = 7) buffer Results { ivec4 results[]; };

void main() {
  if (gl_WorkGroupID != uvec3(0))
    return;
  ivec2 at = ivec2(gl_LocalInvocationID.xy);
  int own = int(gl_LocalInvocationIndex);
  imageStore(plane, at, imageLoad(plane, at).wzyx);
  imageStore(lines, at, imageLoad(lines, at).yxxx);
  imageStore(cubes, ivec3(at, 3), imageLoad(cubes, ivec3(at, 4)) + 1u);
  imageStore(planes, ivec3(at, 0), imageLoad(planes, ivec3(at, 1)));
  imageAtomicAdd(counters, ivec2(0), uint(own));
  imageAtomicMax(counters, ivec2(1), uint(-own));
  imageAtomicMin(volume, ivec3(0), -own);
  uint old = imageAtomicExchange(texels, own, 7u);
  uint seven = imageAtomicCompSwap(texels, own, 7u, old ^ 1u);
  results[2 * own] = ivec4(imageSize(cubes), old + seven);
  results[2 * own + 1] = ivec4(imageSize(lines), imageSize(volume).z, imageSize(texels));
}
