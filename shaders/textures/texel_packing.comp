#version 450
// Stores for a target that packs texels itself: numbers that must be clamped or rounded, constant
// channels, and integers with a sign beside others. Each is read back.
layout(local_size_x = 4) in;
layout(binding = 0, rgba8) uniform image2D bytes;
layout(binding = 1, rgba8_snorm) uniform image2D signed_bytes;
layout(binding = 2, rgba16_snorm) uniform image2D signed_shorts;
layout(binding = 3, rgb10_a2) uniform image2D tens;
layout(binding = 4, r11f_g11f_b10f) uniform image2D small_floats;
layout(binding = 5, rgba8i) uniform iimageBuffer integers;
layout(binding = 6, rg16f) uniform imageBuffer halves;
layout(binding = 7) writeonly buffer Results { vec4 results[4][10]; };

#define STORE(n, image, at, texel)                                                                 \
  imageStore(image, at, texel), results[own][n] = vec4(imageLoad(image, at))

void main() {
  if (gl_WorkGroupID != uvec3(0))
    return;
  int own = int(gl_LocalInvocationIndex);
  ivec2 at = ivec2(own, 0), below = ivec2(own, 1);
  vec4 x = vec4(own * 1.25 - 2, 0.3125 * own, 1.5 - own, own - 0.75);
  STORE(0, bytes, at, x);
  STORE(1, bytes, below, vec4(-3, x.y, 0.75, 1));
  STORE(2, signed_bytes, at, x);
  STORE(3, signed_bytes, below, vec4(-3, -0.25, x.z, 7));
  STORE(4, signed_shorts, at, vec4(x.x, -1, 0.25, 0));
  STORE(5, tens, at, x);
  STORE(6, small_floats, at, x);
  STORE(7, small_floats, below, vec4(-1, 0.5, x.y, 0));
  STORE(8, integers, own, ivec4(-own, -128, own - 2, 127));
  STORE(9, halves, own, x);
}
