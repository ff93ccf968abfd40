// Where the parts of a type lie in memory: as its decorations say, or else packed, with each scalar
// at a multiple of its size and a boolean in four bytes.
#ifndef SN_LOWER_LAYOUT_H
#define SN_LOWER_LAYOUT_H

#include "compiler/ir/ir.h"

// A part of a block or of a shared variable.
struct sn_part {
  sn_type type;
  uint32_t matrix_stride; // from the struct member that it lies in
  bool row_major;         // likewise; of a vector, says that it is a column of such a matrix
  bool packed;
  uint64_t offset;
};

struct sn_type_layout {
  uint32_t first_member;
  uint32_t stride;      // ArrayStride
  uint32_t packed_size; // 0 if it cannot be packed
  uint32_t alignment;
  uint32_t pieces; // a bound on its parts, at all levels; saturates
  bool is_block;
  bool is_explicit; // it has every decoration that it needs, but for a matrix's own
};

struct sn_member_layout {
  uint32_t offset;
  uint32_t packed_offset;
  uint32_t matrix_stride;
  bool has_offset;
  bool row_major;
};

struct sn_member_layouts SN_VECTOR(struct sn_member_layout);

struct sn_layouts {
  const struct sn_module *m;
  struct sn_type_layout *types; // by index, for the module's globals
  uint32_t num_values;
  struct sn_member_layouts members;
};

// Linear in the globals and their notes. In scratch memory.
struct sn_layouts sn_compute_layouts(const struct sn_module *m);

struct sn_type_layout sn_type_layout(const struct sn_layouts *layouts, sn_type type);

// The distance between the elements, columns or components of a part. 0 if nothing states it.
uint32_t sn_part_stride(const struct sn_layouts *layouts, struct sn_part part);

// The offset wraps, so a negative index leads backwards.
struct sn_part sn_subpart(const struct sn_layouts *layouts, struct sn_part part, uint64_t index);

#endif
