#version 450
// A load and a store in each format that SPIR-V can name, but the two of 64 bits. What is stored
// comes from the invocation, so that a channel which is left out shows.
layout(local_size_x = 2, local_size_y = 2) in;
layout(set = 1, binding = 0) writeonly buffer Results {
  vec4 floats[4][21];
  ivec4 integers[4][20];
};

#define FLOATS(X)                                                                                  \
  X(0, rgba32f) X(1, rgba16f) X(2, rg32f) X(3, rg16f) X(4, r11f_g11f_b10f) X(5, r32f) X(6, r16f)   \
  X(7, rgba16) X(8, rgb10_a2) X(9, rgba8) X(10, rg16) X(11, rg8) X(12, r16) X(13, r8)              \
  X(14, rgba16_snorm) X(15, rgba8_snorm) X(16, rg16_snorm) X(17, rg8_snorm) X(18, r16_snorm)       \
  X(19, r8_snorm)
#define SIGNED(X)                                                                                  \
  X(0, rgba32i) X(1, rgba16i) X(2, rgba8i) X(3, rg32i) X(4, rg16i) X(5, rg8i) X(6, r32i)           \
  X(7, r16i) X(8, r8i)
#define UNSIGNED(X)                                                                                \
  X(9, rgba32ui) X(10, rgba16ui) X(11, rgb10_a2ui) X(12, rgba8ui) X(13, rg32ui) X(14, rg16ui)      \
  X(15, rg8ui) X(16, r32ui) X(17, r16ui) X(18, r8ui)

#define DECLARE_FLOAT(n, format) layout(binding = n, format) uniform image2D of_##format;
#define DECLARE_SIGNED(n, format) layout(binding = 20 + n, format) uniform iimage2D of_##format;
#define DECLARE_UNSIGNED(n, format) layout(binding = 20 + n, format) uniform uimage2D of_##format;
FLOATS(DECLARE_FLOAT)
SIGNED(DECLARE_SIGNED)
UNSIGNED(DECLARE_UNSIGNED)
#extension GL_EXT_shader_image_load_formatted : require
layout(binding = 40) uniform image2D of_any;
layout(binding = 41) uniform iimage2D of_any_integer;

#define USE_FLOAT(n, format)                                                                       \
  floats[own][n] = imageLoad(of_##format, at);                                                     \
  imageStore(of_##format, at, vec4(own + 1, 6 - own, 7, 16) / 16);
#define USE_SIGNED(n, format)                                                                      \
  integers[own][n] = imageLoad(of_##format, at);                                                   \
  imageStore(of_##format, at, ivec4(-100, 101, -7, 9) + own);
#define USE_UNSIGNED(n, format)                                                                    \
  integers[own][n] = ivec4(imageLoad(of_##format, at));                                            \
  imageStore(of_##format, at, uvec4(200, 131, 7, 0) + own);

void main() {
  if (gl_WorkGroupID != uvec3(0))
    return;
  ivec2 at = ivec2(gl_LocalInvocationID.xy);
  int own = int(gl_LocalInvocationIndex);
  FLOATS(USE_FLOAT)
  SIGNED(USE_SIGNED)
  UNSIGNED(USE_UNSIGNED)
#ifdef NO_UNFORMATTED_STORES
  floats[own][20] = imageLoad(of_any, at);
  integers[own][19] = imageLoad(of_any_integer, at);
#else
  USE_FLOAT(20, any)
  USE_SIGNED(19, any_integer)
#endif
}
