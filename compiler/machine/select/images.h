// What an image operation says: its image's type, its optional operands, and its texels' format.
#ifndef SN_MACHINE_SELECT_IMAGES_H
#define SN_MACHINE_SELECT_IMAGES_H

#include "compiler/ir/ir.h"

enum sn_image_operation {
  SN_NO_IMAGE_OPERATION,
  SN_IMAGE_SAMPLES,
  SN_IMAGE_GATHERS,
  SN_IMAGE_FETCHES, // or reads
  SN_IMAGE_ASKS_SIZE,
  SN_IMAGE_ASKS_LEVEL, // of detail
  SN_IMAGE_ASKS_COUNT, // of levels or of samples
  SN_IMAGE_WRITES,
  SN_IMAGE_IS_SPARSE,
};

static inline enum sn_image_operation sn_image_operation_of(sn_opcode op) {
  if (op >= SN_OP_IMAGE_SAMPLE_IMPLICIT_LOD && op < SN_OP_IMAGE_FETCH)
    return SN_IMAGE_SAMPLES;
  if (op >= SN_OP_IMAGE_SPARSE_SAMPLE_IMPLICIT_LOD && op <= SN_OP_IMAGE_SPARSE_TEXELS_RESIDENT)
    return SN_IMAGE_IS_SPARSE;
  switch (op) {
  case SN_OP_IMAGE_GATHER:
  case SN_OP_IMAGE_DREF_GATHER:
    return SN_IMAGE_GATHERS;
  case SN_OP_IMAGE_FETCH:
  case SN_OP_IMAGE_READ:
    return SN_IMAGE_FETCHES;
  case SN_OP_IMAGE_QUERY_SIZE_LOD:
  case SN_OP_IMAGE_QUERY_SIZE:
    return SN_IMAGE_ASKS_SIZE;
  case SN_OP_IMAGE_QUERY_LOD:
    return SN_IMAGE_ASKS_LEVEL;
  case SN_OP_IMAGE_QUERY_LEVELS:
  case SN_OP_IMAGE_QUERY_SAMPLES:
    return SN_IMAGE_ASKS_COUNT;
  case SN_OP_IMAGE_WRITE:
    return SN_IMAGE_WRITES;
  case SN_OP_IMAGE_SPARSE_READ:
    return SN_IMAGE_IS_SPARSE;
  default:
    return SN_NO_IMAGE_OPERATION;
  }
}

static inline bool sn_is_image_atomic(const struct sn_module *m, sn_value v) {
  return sn_op(m, v) >= SN_OP_ATOMIC_LOAD && sn_op(m, v) <= SN_OP_ATOMIC_XOR &&
         sn_op(m, sn_src_value(m, v, 0)) == SN_OP_IMAGE_TEXEL_POINTER;
}

struct sn_image_type {
  uint32_t dim;
  uint32_t format;
  uint32_t axes; // of a coordinate, without its layer
  bool is_array;
  bool is_multisampled;
  bool is_storage;
};

// Of v's first source: an image, a sampled image, or a pointer to an image. Refuses the dimensions
// that no target has, in the name of `gpu`.
struct sn_image_type sn_image_type_of(const struct sn_module *m, sn_value v, const char *gpu);

// SPIR-V's mask of image operands; 0 if the instruction has none.
static inline uint32_t sn_image_operands(const struct sn_module *m, sn_value v) {
  return sn_num_literals(m, v) ? sn_literal(m, v, 0) : 0;
}

// Each reference is SN_NO_REF if it is absent, as is an offset of zeros.
struct sn_image_options {
  bool is_projected;
  sn_ref reference; // of a depth comparison
  sn_ref bias;
  sn_ref level;
  sn_ref gradients[2];
  sn_ref offset;
  sn_ref offsets; // a gather's four, for sn_gather_offset
  sn_ref sample;
  sn_ref min_level;
};

// Of a sample, a gather, a fetch, a read or a write.
struct sn_image_options sn_image_options_of(const struct sn_module *m, sn_value v);

// One of four offsets; SN_NO_REF if all are zeros.
sn_ref sn_gather_offset(const struct sn_module *m, sn_ref offsets, uint32_t index);

// The component that a gather reads, from 0 to 3.
uint32_t sn_gathered_component(const struct sn_module *m, sn_value v);

enum sn_channel_kind { SN_CHANNEL_FLOAT, SN_CHANNEL_UNORM, SN_CHANNEL_SNORM, SN_CHANNEL_INTEGER };

struct sn_texel_format {
  uint8_t channels; // 0 for an unknown format
  uint8_t kind;
  uint8_t bits[4]; // of each channel, from the lowest up
};

struct sn_texel_format sn_texel_format_of(uint32_t image_format);

#endif
