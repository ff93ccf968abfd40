#version 450
// Loads, stores and sizes of each shape of storage image, and each atomic operation on a texel.
layout(local_size_x = 2) in;
layout(binding = 0, r32i) uniform iimage1D line;
layout(binding = 1, r32i) uniform iimage1DArray lines;
layout(binding = 2, r32i) uniform iimage2D plane;
layout(binding = 3, r32i) uniform iimage2DArray planes;
layout(binding = 4, r32i) uniform iimage3D volume;
layout(binding = 5, r32i) uniform iimageCube cube;
layout(binding = 6, r32i) uniform iimageCubeArray cubes;
layout(binding = 7, r32i) uniform iimageBuffer texels;
layout(binding = 8, r32ui) uniform uimage2D naturals;
layout(binding = 9, r32f) uniform image2D reals;
layout(binding = 10) writeonly buffer Results { int results[2][128]; };

int own = int(gl_LocalInvocationIndex);
uint count = 0;

void put(int x) { results[own][count++] = x; }
void put(uint x) { put(int(x)); }
void put(ivec2 x) { put(x.x), put(x.y); }
void put(ivec3 x) { put(x.xy), put(x.z); }

#define ACCESS(image, at)                                                                          \
  put(imageLoad(image, at).x), put(imageSize(image)), imageStore(image, at, ivec4(count - 40));    \
  put(imageAtomicAdd(image, at, 3))

#define MODIFY(image, T)                                                                           \
  put(imageAtomicExchange(image, at.xy, T(5))), put(imageAtomicMin(image, at.xy, T(-2)));          \
  put(imageAtomicMax(image, at.xy, T(-9))), put(imageAtomicAnd(image, at.xy, T(0x3c)));            \
  put(imageAtomicOr(image, at.xy, T(0x47))), put(imageAtomicXor(image, at.xy, T(0x1e)));           \
  put(imageAtomicCompSwap(image, at.xy, T(1), T(2)))

void main() {
  if (gl_WorkGroupID != uvec3(0))
    return;
  ivec3 at = ivec3(own + 2, 0, 1);
  ACCESS(line, at.x);
  ACCESS(lines, at.xz);
  ACCESS(plane, at.zx);
  ACCESS(planes, at);
  ACCESS(volume, at);
  ACCESS(cube, at + 3);
  ACCESS(cubes, at + 4);
  ACCESS(texels, at.x);
  MODIFY(plane, int);
  MODIFY(naturals, uint);
  put(floatBitsToInt(imageAtomicExchange(reals, at.xy, 0.5)));
}
