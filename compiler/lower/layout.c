#include "compiler/lower/layout.h"

static uint32_t scalar_bytes(sn_shape shape) {
  return sn_shape_is_bool(shape) ? 4 : sn_shape_bits(shape) / 8;
}

static uint32_t saturated(uint64_t count) {
  return (uint32_t)SN_MIN(count, UINT32_MAX);
}

static uint64_t rounded_up(uint64_t size, uint32_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

static struct sn_type_layout vector_layout(sn_shape shape, uint32_t count) {
  uint32_t bytes = scalar_bytes(shape);
  uint32_t scalars = sn_shape_components(shape) * count;
  return (struct sn_type_layout){.packed_size = bytes * scalars,
                                 .alignment = bytes,
                                 .pieces = scalars,
                                 .is_explicit = scalars && !sn_shape_is_bool(shape)};
}

struct sn_type_layout sn_type_layout(const struct sn_layouts *layouts, sn_type type) {
  const struct sn_module *m = layouts->m;
  uint32_t index = sn_index(m, type);
  if (sn_components(m, type))
    return vector_layout(sn_shape_of(m, type), 1);
  if (sn_op(m, type) == SN_OP_TYPE_MATRIX)
    return vector_layout(sn_shape_of(m, sn_element_type(m, type, 0)), sn_num_elements(m, type));
  struct sn_type_layout layout = {0};
  if (index < layouts->num_values)
    layout = layouts->types[index];
  if (sn_is_pointer(m, type) && sn_storage_class(m, type) == SN_StorageClassPhysicalStorageBuffer) {
    return (struct sn_type_layout){.stride = layout.stride,
                                   .packed_size = 8,
                                   .alignment = 8,
                                   .pieces = 1,
                                   .is_explicit = true};
  }
  // A variable pointer has no layout that a module can see, but a back end may keep one in memory.
  if (sn_is_pointer(m, type) && (sn_storage_class(m, type) == SN_StorageClassStorageBuffer ||
                                 sn_storage_class(m, type) == SN_StorageClassWorkgroup))
    return (struct sn_type_layout){.stride = layout.stride, .packed_size = 8, .alignment = 4};
  return layout;
}

static void read_decorations(const struct sn_module *m, sn_type type, struct sn_type_layout *layout,
                             struct sn_member_layouts *members) {
  sn_for_notes (m, note, type) {
    const uint32_t *words = sn_literals(m, note);
    if (sn_op(m, note) == SN_OP_DECORATE) {
      layout->is_block |= words[0] == SN_DecorationBlock || words[0] == SN_DecorationBufferBlock;
      layout->stride = words[0] == SN_DecorationArrayStride ? words[1] : layout->stride;
    } else if (sn_op(m, note) == SN_OP_MEMBER_DECORATE) {
      struct sn_member_layout *member = &members->items[layout->first_member + words[0]];
      member->row_major |= words[1] == SN_DecorationRowMajor;
      member->has_offset |= words[1] == SN_DecorationOffset;
      if (words[1] == SN_DecorationOffset)
        member->offset = words[2];
      if (words[1] == SN_DecorationMatrixStride)
        member->matrix_stride = words[2];
    }
  }
}

static void lay_out_struct(struct sn_layouts *layouts, sn_type type,
                           struct sn_type_layout *layout) {
  const struct sn_module *m = layouts->m;
  uint64_t size = 0;
  bool packs = true;
  layout->alignment = layout->pieces = 1;
  layout->is_explicit = true;
  for (uint32_t i = 0; i < sn_num_srcs(m, type); i++) {
    struct sn_member_layout *member = &layouts->members.items[layout->first_member + i];
    struct sn_type_layout inner = sn_type_layout(layouts, sn_src_value(m, type, i));
    packs &= inner.packed_size > 0;
    size = rounded_up(size, SN_MAX(inner.alignment, 1));
    member->packed_offset = (uint32_t)size;
    size += inner.packed_size;
    layout->alignment = SN_MAX(layout->alignment, inner.alignment);
    layout->pieces = saturated((uint64_t)layout->pieces + inner.pieces);
    layout->is_explicit &= member->has_offset && inner.is_explicit;
  }
  size = rounded_up(size, layout->alignment);
  layout->packed_size = packs && size <= INT32_MAX ? size : 0;
}

static void lay_out_array(struct sn_layouts *layouts, sn_type type, struct sn_type_layout *layout) {
  struct sn_type_layout inner = sn_type_layout(layouts, sn_element_type(layouts->m, type, 0));
  uint64_t count = sn_num_elements(layouts->m, type);
  layout->packed_size = count * inner.packed_size <= INT32_MAX ? count * inner.packed_size : 0;
  layout->alignment = inner.alignment;
  layout->pieces = count ? saturated(1 + count * inner.pieces) : UINT32_MAX;
  layout->is_explicit = layout->stride && inner.is_explicit;
}

struct sn_layouts sn_compute_layouts(const struct sn_module *m) {
  struct sn_layouts layouts = {.m = m, .num_values = m->num_values};
  layouts.types = sn_scratch_zeroed(m->env, struct sn_type_layout, m->num_values);
  // A type comes after those that it holds.
  sn_for_instrs (m, type, m->globals) {
    if (!sn_is_type(m, type))
      continue;
    sn_opcode op = sn_op(m, type);
    struct sn_type_layout *layout = &layouts.types[sn_index(m, type)];
    layout->first_member = layouts.members.count;
    for (uint32_t i = 0; op == SN_OP_TYPE_STRUCT && i < sn_num_srcs(m, type); i++)
      sn_push(m->env, &layouts.members, (struct sn_member_layout){0});
    read_decorations(m, type, layout, &layouts.members);
    if (op == SN_OP_TYPE_STRUCT)
      lay_out_struct(&layouts, type, layout);
    else if (op == SN_OP_TYPE_ARRAY || op == SN_OP_TYPE_RUNTIME_ARRAY)
      lay_out_array(&layouts, type, layout);
  }
  return layouts;
}

uint32_t sn_part_stride(const struct sn_layouts *layouts, struct sn_part part) {
  const struct sn_module *m = layouts->m;
  struct sn_type_layout element = sn_type_layout(layouts, sn_element_type(m, part.type, 0));
  if (part.packed)
    return element.packed_size;
  switch (sn_op(m, part.type)) {
  case SN_OP_TYPE_VECTOR:
    return part.row_major ? part.matrix_stride : element.packed_size;
  case SN_OP_TYPE_MATRIX:
    return part.row_major ? element.alignment : part.matrix_stride;
  default:
    return sn_type_layout(layouts, part.type).stride;
  }
}

struct sn_part sn_subpart(const struct sn_layouts *layouts, struct sn_part part, uint64_t index) {
  const struct sn_module *m = layouts->m;
  if (sn_op(m, part.type) != SN_OP_TYPE_STRUCT) {
    part.offset += index * sn_part_stride(layouts, part);
    part.type = sn_element_type(m, part.type, 0);
    return part;
  }
  uint32_t first = sn_type_layout(layouts, part.type).first_member;
  const struct sn_member_layout *member = &layouts->members.items[first + index];
  part.offset += part.packed ? member->packed_offset : member->offset;
  part.type = sn_element_type(m, part.type, index);
  part.matrix_stride = member->matrix_stride;
  part.row_major = member->row_major && member->matrix_stride && !part.packed;
  return part;
}
