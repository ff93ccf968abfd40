// Makes the sources of each `vec` that nothing demands undefined, so that dead-code can remove what
// computed them. Vectors keep their size: a narrower one would cost its users a shuffle.
//
// One walk, and then only what a `vec` flows into. Keeps the control flow.
#include "compiler/analysis/capabilities.h"
#include "compiler/analysis/demanded_components.h"
#include "compiler/opt/passes.h"

static bool trim(struct sn_module *m, sn_value vec, uint32_t mask) {
  bool changed = false;
  for (uint32_t slot = 0; slot < sn_num_srcs(m, vec); slot++) {
    if (mask >> slot & 1 || sn_op(m, sn_src_value(m, vec, slot)) == SN_OP_UNDEF ||
        sn_is_storage_only(m, sn_shape_of(m, vec)))
      continue;
    sn_set_src(m, vec, slot, sn_whole(sn_undef(m, sn_ref_type(m, sn_src(m, vec, slot)))));
    changed = true;
  }
  return changed;
}

bool sn_pass_dead_components(struct sn_module *m) {
  struct sn_values vecs = {0};
  const uint8_t *demanded = sn_demanded_components(m, SN_OP_VEC, &vecs);
  bool changed = false;
  for (uint32_t i = 0; i < vecs.count; i++)
    changed |= trim(m, vecs.items[i], demanded[sn_index(m, vecs.items[i])]);
  return changed;
}
