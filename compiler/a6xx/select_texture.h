// What sampling (select_texture.c) and storage images (select_image.c) have in common.
#ifndef SN_A6XX_SELECT_TEXTURE_H
#define SN_A6XX_SELECT_TEXTURE_H

#include "compiler/a6xx/select_memory.h"
#include "compiler/machine/select/images.h"

static inline struct sn_image_type sn_image_of(struct sn_selector *s, sn_value v) {
  return sn_image_type_of(s->m, v, "the Adreno 630");
}

// How the hardware is to convert the texels of this shape that v reads or writes.
enum sn_a6xx_type sn_texel_type(const struct sn_module *m, sn_value v, sn_shape shape);

// A component in 32 bits. Integers are taken as signed.
struct sn_operand sn_get_full(struct sn_selector *s, sn_ref ref, uint32_t component);

// Reads, writes, size queries and atomics. False if v is no such operation on a storage image.
bool sn_select_storage_image(struct sn_selector *s, sn_value v);

#endif
