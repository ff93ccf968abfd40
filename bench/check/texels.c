#include "bench/check/texels.h"

static const struct texel_format formats[] = {
    [1] = {16, 4, 32, TEXEL_FLOAT, 109}, // Rgba32f
    [2] = {8, 4, 16, TEXEL_FLOAT, 97},   // Rgba16f
    [3] = {4, 1, 32, TEXEL_FLOAT, 100},  // R32f
    [4] = {4, 4, 8, TEXEL_UNORM, 37},    // Rgba8
    [5] = {4, 4, 8, TEXEL_SNORM, 38},    // Rgba8Snorm
    [6] = {8, 2, 32, TEXEL_FLOAT, 103},  // Rg32f
    [7] = {4, 2, 16, TEXEL_FLOAT, 83},   // Rg16f
    [8] = {4, 3, 0, TEXEL_FLOAT, 122},   // R11fG11fB10f
    [9] = {2, 1, 16, TEXEL_FLOAT, 76},   // R16f
    [10] = {8, 4, 16, TEXEL_UNORM, 91},  // Rgba16
    [11] = {4, 4, 0, TEXEL_UNORM, 64},   // Rgb10A2
    [12] = {4, 2, 16, TEXEL_UNORM, 77},  // Rg16
    [13] = {2, 2, 8, TEXEL_UNORM, 16},   // Rg8
    [14] = {2, 1, 16, TEXEL_UNORM, 70},  // R16
    [15] = {1, 1, 8, TEXEL_UNORM, 9},    // R8
    [16] = {8, 4, 16, TEXEL_SNORM, 92},  // Rgba16Snorm
    [17] = {4, 2, 16, TEXEL_SNORM, 78},  // Rg16Snorm
    [18] = {2, 2, 8, TEXEL_SNORM, 17},   // Rg8Snorm
    [19] = {2, 1, 16, TEXEL_SNORM, 71},  // R16Snorm
    [20] = {1, 1, 8, TEXEL_SNORM, 10},   // R8Snorm
    [21] = {16, 4, 32, TEXEL_SINT, 108}, // Rgba32i
    [22] = {8, 4, 16, TEXEL_SINT, 96},   // Rgba16i
    [23] = {4, 4, 8, TEXEL_SINT, 42},    // Rgba8i
    [24] = {4, 1, 32, TEXEL_SINT, 99},   // R32i
    [25] = {8, 2, 32, TEXEL_SINT, 102},  // Rg32i
    [26] = {4, 2, 16, TEXEL_SINT, 82},   // Rg16i
    [27] = {2, 2, 8, TEXEL_SINT, 21},    // Rg8i
    [28] = {2, 1, 16, TEXEL_SINT, 75},   // R16i
    [29] = {1, 1, 8, TEXEL_SINT, 14},    // R8i
    [30] = {16, 4, 32, TEXEL_UINT, 107}, // Rgba32ui
    [31] = {8, 4, 16, TEXEL_UINT, 95},   // Rgba16ui
    [32] = {4, 4, 8, TEXEL_UINT, 41},    // Rgba8ui
    [33] = {4, 1, 32, TEXEL_UINT, 98},   // R32ui
    [34] = {4, 4, 0, TEXEL_UINT, 68},    // Rgb10a2ui
    [35] = {8, 2, 32, TEXEL_UINT, 101},  // Rg32ui
    [36] = {4, 2, 16, TEXEL_UINT, 81},   // Rg16ui
    [37] = {2, 2, 8, TEXEL_UINT, 20},    // Rg8ui
    [38] = {2, 1, 16, TEXEL_UINT, 74},   // R16ui
    [39] = {1, 1, 8, TEXEL_UINT, 13},    // R8ui
    [40] = {8, 1, 64, TEXEL_UINT, 110},  // R64ui
    [41] = {8, 1, 64, TEXEL_SINT, 111},  // R64i
    [FORMAT_DEPTH32F] = {4, 1, 32, TEXEL_FLOAT, 126},
    [FORMAT_BGRA8] = {4, 4, 8, TEXEL_UNORM, 44},
};

struct texel_format texel_format(uint32_t format) {
  return formats[format < COUNT_OF(formats) ? format : 0];
}

size_t image_level_offset(const struct image *image, uint32_t level) {
  size_t texels = 0;
  for (uint32_t i = 0; i < level; i++)
    texels +=
        (size_t)image_extent(image, 0, i) * image_extent(image, 1, i) * image_extent(image, 2, i);
  return texels * image->layers * texel_format(image->format).size;
}
