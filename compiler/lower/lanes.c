#include "compiler/lower/lanes.h"

#include "compiler/analysis/capabilities.h"

uint32_t sn_storage_only_kinds(const struct sn_module *m) {
  static const sn_shape shapes[] = {SN_SHAPE(SN_BASE_UINT, 8, 1), SN_SHAPE(SN_BASE_UINT, 16, 1),
                                    SN_SHAPE(SN_BASE_FLOAT, 16, 1)};
  uint32_t kinds = 0;
  for (size_t i = 0; i < SN_COUNT(shapes); i++)
    kinds |= sn_is_storage_only(m, shapes[i]) ? sn_narrow_kind(shapes[i]) : 0;
  return kinds;
}

bool sn_can_split(const struct sn_module *m, sn_type type, uint32_t storage_only) {
  sn_type parts[SN_MAX_SPLIT_PARTS];
  parts[0] = type;
  for (uint32_t next = 0, count = 1; next < count; next++) {
    sn_type part = parts[next];
    if (sn_narrow_kind(sn_shape_of(m, part)) & storage_only)
      return false;
    if (sn_components(m, part))
      continue;
    sn_opcode op = sn_op(m, part);
    uint32_t elements = sn_num_elements(m, part);
    if ((op != SN_OP_TYPE_STRUCT && op != SN_OP_TYPE_ARRAY && op != SN_OP_TYPE_MATRIX) ||
        !elements || elements > SN_MAX_SPLIT_PARTS - count)
      return false;
    for (uint32_t i = 0; i < elements; i++)
      parts[count++] = sn_element_type(m, part, i);
  }
  return true;
}

// ---- Looking through constructors ----

// A non-uniform constructor must stay the source of what needs that mark.
static inline bool is_transparent(const struct sn_module *m, sn_value v) {
  sn_opcode op = sn_op(m, v);
  bool lists_elements = op == SN_OP_VEC || op == SN_OP_CONSTANT_COMPOSITE ||
                        (op == SN_OP_COMPOSITE_CONSTRUCT && !sn_components(m, v) &&
                         sn_op(m, sn_type_of(m, v)) != SN_OP_TYPE_VECTOR);
  return lists_elements && !(sn_flags(m, v) & (SN_DECORATED | SN_NON_UNIFORM)) &&
         sn_num_srcs(m, v) ==
             (sn_components(m, v) > 1 ? sn_components(m, v) : sn_num_elements(m, sn_type_of(m, v)));
}

sn_ref sn_lane(struct sn_module *m, sn_ref ref, uint32_t i) {
  ref = sn_component(m, ref, sn_ref_components(m, ref) == 1 ? 0 : i);
  if (!ref.swizzle)
    return ref;
  if (sn_op(m, ref.value) == SN_OP_UNDEF)
    return sn_whole(sn_undef(m, sn_ref_type(m, ref)));
  return is_transparent(m, ref.value) ? sn_src(m, ref.value, sn_ref_lane(ref, 0)) : ref;
}

sn_ref sn_element(struct sn_builder *b, sn_ref aggregate, uint32_t i) {
  struct sn_module *m = b->m;
  if (sn_components(m, aggregate.value))
    return sn_lane(m, aggregate, i);
  sn_type type = sn_element_type(m, sn_type_of(m, aggregate.value), i);
  if (sn_op(m, aggregate.value) == SN_OP_UNDEF)
    return sn_whole(sn_undef(m, type));
  if (is_transparent(m, aggregate.value))
    return sn_src(m, aggregate.value, i);
  return sn_build_extract(b, aggregate, i);
}

static SN_ALWAYS_INLINE void forward_sources(struct sn_module *m, sn_value v) {
  sn_for_srcs (m, use, v) {
    sn_ref src = sn_use_ref(m, use);
    if (src.swizzle >> 8 == 1)
      sn_set_use(m, use, sn_lane(m, src, 0));
  }
  if (sn_op(m, v) == SN_OP_COMPOSITE_EXTRACT && is_transparent(m, sn_src_value(m, v, 0)) &&
      !(sn_flags(m, v) & (SN_DECORATED | SN_NON_UNIFORM)))
    sn_replace_uses(m, v, sn_src(m, sn_src_value(m, v, 0), sn_literal(m, v, 0)));
}

static bool only_moves_parts(sn_opcode op) {
  return op == SN_OP_VEC || op == SN_OP_COMPOSITE_CONSTRUCT || op == SN_OP_COMPOSITE_EXTRACT;
}

void sn_forward_parts(struct sn_module *m, uint32_t first_new) {
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function) {
      sn_for_instrs (m, v, block)
        forward_sources(m, v);
    }
    // What a back edge brings was not final when its phi was visited.
    sn_for_blocks (m, block, function) {
      sn_for_phis (m, phi, block)
        forward_sources(m, phi);
    }
    sn_for_blocks_reverse (m, block, function) {
      sn_for_instrs_reverse (m, v, block) {
        if (!sn_is_used(m, v) && (sn_index(m, v) >= first_new || only_moves_parts(sn_op(m, v))))
          sn_delete(m, v);
      }
    }
  }
}
