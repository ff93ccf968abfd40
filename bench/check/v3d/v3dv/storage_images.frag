// Stores of packed texels, a load and atomics.
#version 450
layout(binding = 0, rgba8) uniform writeonly image2D bytes;
layout(binding = 1, rgba32f) uniform image2DArray floats;
layout(binding = 2, r32ui) uniform uimage2D counters;
layout(binding = 3, rg16i) uniform writeonly iimageBuffer pairs;
layout(location = 0) in vec4 shade;
layout(location = 0) out uvec2 before;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  imageStore(bytes, pixel, shade);
  imageStore(floats, ivec3(pixel, 1), imageLoad(floats, ivec3(pixel.yx, 0)).wzyx);
  imageStore(pairs, pixel.x + 16 * pixel.y, ivec4(-pixel.x, pixel.y, 0, 0));
  before.x = imageAtomicAdd(counters, pixel, 1u);
  before.y = imageAtomicMax(counters, pixel + 16, 3u);
}
