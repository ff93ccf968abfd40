// Replaces each `vec` by moves into a vector register, which here is a local variable: a store for
// each component that is defined, and one load of the whole. Keeps control flow; linear.
#include "compiler/lower/lanes.h"
#include "compiler/lower/passes.h"

static void lower_vec(struct sn_module *m, sn_value function, sn_value vec) {
  sn_value variable = sn_add_local(m, function, sn_type_of(m, vec));
  sn_set_flags(m, variable, sn_flags(m, vec) & SN_RELAXED);
  struct sn_builder b = {.m = m};
  sn_cursor_before(&b, vec);
  for (uint32_t i = 0; i < sn_num_srcs(m, vec); i++) {
    if (sn_op(m, sn_src_value(m, vec, i)) != SN_OP_UNDEF)
      sn_build_store(&b, sn_build_deref_element(&b, variable, i), sn_src(m, vec, i));
  }
  b.flags = sn_flags(m, vec) & SN_VALUE_FLAGS;
  sn_replace_uses(m, vec, sn_build_load(&b, variable));
  sn_delete(m, vec);
}

bool sn_pass_vec_to_moves(struct sn_module *m) {
  uint32_t storage_only = sn_storage_only_kinds(m);
  bool changed = false;
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function) {
      sn_for_instrs (m, v, block) {
        if (sn_op(m, v) != SN_OP_VEC || sn_flags(m, v) & SN_DECORATED ||
            sn_narrow_kind(sn_shape_of(m, v)) & storage_only)
          continue;
        lower_vec(m, function, v);
        changed = true;
      }
    }
  }
  return changed;
}
