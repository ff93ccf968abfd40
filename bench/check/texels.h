// The layout of a workload's texels.
#ifndef BENCH_CHECK_TEXELS_H
#define BENCH_CHECK_TEXELS_H

#include "bench/check/workload.h"

enum texel_kind { TEXEL_FLOAT, TEXEL_UNORM, TEXEL_SNORM, TEXEL_SINT, TEXEL_UINT };

struct texel_format {
  uint8_t size; // in bytes; 0 for a number that is no format
  uint8_t components;
  uint8_t bits; // of each component; 0 for the three packed formats
  enum texel_kind kind;
  uint32_t vulkan; // its VkFormat
};

struct texel_format texel_format(uint32_t format);

static inline uint32_t image_extent(const struct image *image, uint32_t axis, uint32_t level) {
  uint32_t extent = image->size[axis] >> level;
  return extent ? extent : 1;
}

// Where a level starts in the image's memory; for `image->levels`, the size of that memory.
size_t image_level_offset(const struct image *image, uint32_t level);

#endif
