// What sampling (select_texture.c) and storage images (select_image.c) have in common.
#ifndef SN_A6XX_SELECT_TEXTURE_H
#define SN_A6XX_SELECT_TEXTURE_H

#include "compiler/a6xx/select_memory.h"

struct sn_image_type {
  uint32_t dim;
  uint32_t format;
  uint32_t axes; // of a coordinate, without its layer
  bool is_array;
  bool is_multisampled;
  bool is_storage;
};

// Of an image, a sampled image, or a pointer to an image.
struct sn_image_type sn_image_type_of(struct sn_selector *s, sn_value image);

// SPIR-V's mask of image operands; 0 if the instruction has none.
static inline uint32_t sn_image_operands(const struct sn_module *m, sn_value v) {
  return sn_num_literals(m, v) ? sn_literal(m, v, 0) : 0;
}

// How the hardware is to convert the texels of this shape that v reads or writes.
enum sn_a6xx_type sn_texel_type(const struct sn_module *m, sn_value v, sn_shape shape);

// A component in 32 bits. Integers are taken as signed.
struct sn_operand sn_get_full(struct sn_selector *s, sn_ref ref, uint32_t component);

// Reads, writes, size queries and atomics. False if v is no such operation on a storage image.
bool sn_select_storage_image(struct sn_selector *s, sn_value v);

#endif
