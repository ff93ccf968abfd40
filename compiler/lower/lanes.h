// What the passes that take vectors and aggregates apart share.
#ifndef SN_LOWER_LANES_H
#define SN_LOWER_LANES_H

#include "compiler/analysis/demanded_components.h"

// The flags that describe a value, and not the arithmetic that made it. Its copies keep them.
enum { SN_VALUE_FLAGS = SN_RELAXED | SN_NON_UNIFORM };

// Kinds of scalar below 32 bits, as a set.
enum sn_narrow_kind {
  SN_NARROW_BOOL = 1 << 0,
  SN_NARROW_INT8 = 1 << 1,
  SN_NARROW_INT16 = 1 << 2,
  SN_NARROW_FLOAT16 = 1 << 3,
};

// 0 for any other shape.
static inline uint32_t sn_narrow_kind(sn_shape shape) {
  if (!sn_shape_components(shape) || sn_shape_bits(shape) >= 32)
    return 0;
  if (sn_shape_is_int(shape))
    return sn_shape_bits(shape) == 8 ? SN_NARROW_INT8 : SN_NARROW_INT16;
  return sn_shape_is_bool(shape) ? SN_NARROW_BOOL : SN_NARROW_FLOAT16;
}

// The kinds for which sn_is_storage_only holds, so that a pass walks the preamble only once.
uint32_t sn_storage_only_kinds(const struct sn_module *m);

// Can a value of this type be taken apart into scalars and vectors that may have phis? Not if it
// has more than SN_MAX_SPLIT_PARTS parts, counted at every level.
enum { SN_MAX_SPLIT_PARTS = 128 };
bool sn_can_split(const struct sn_module *m, sn_type type, uint32_t storage_only);

static inline bool sn_is_geometric(sn_opcode op) {
  switch (op) {
  case SN_OP_DOT:
  case SN_OP_LENGTH:
  case SN_OP_DISTANCE:
  case SN_OP_NORMALIZE:
  case SN_OP_CROSS:
  case SN_OP_FACE_FORWARD:
  case SN_OP_REFLECT:
  case SN_OP_REFRACT:
    return true;
  default:
    return false;
  }
}

// Component `i` of a vector, or a scalar whatever `i` is. Looks through a vec or a constant.
sn_ref sn_lane(struct sn_module *m, sn_ref ref, uint32_t i);

// An element of any composite. Looks through a constructor or a constant.
sn_ref sn_element(struct sn_builder *b, sn_ref aggregate, uint32_t i);

// Points each source that reads one part of a constructor at that part. Then deletes the unused
// constructors, and the unused instructions with an index from `first_new` on, which must be pure.
void sn_forward_parts(struct sn_module *m, uint32_t first_new);

#endif
