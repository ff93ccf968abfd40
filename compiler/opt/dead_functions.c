// Deletes the functions that no entry point reaches. One walk over those that stay.
#include "compiler/opt/passes.h"

static void reach_sources(const struct sn_module *m, sn_block block, bool *live,
                          struct sn_values *pending) {
  sn_for_instrs (m, v, block) {
    for (uint32_t i = sn_is(m, v, SN_UNIQUE) ? sn_num_srcs(m, v) : 0; i-- > 0;) {
      sn_value src = sn_src_value(m, v, i);
      if (sn_op(m, src) == SN_OP_FUNCTION && !live[sn_index(m, src)]) {
        live[sn_index(m, src)] = true;
        sn_push(m->env, pending, src);
      }
    }
  }
}

bool sn_pass_dead_functions(struct sn_module *m) {
  bool *live = sn_scratch_zeroed(m->env, bool, m->num_values);
  struct sn_values pending = {0};
  reach_sources(m, m->preamble, live, &pending);
  reach_sources(m, m->globals, live, &pending);
  if (pending.count && sn_first_instr(m, m->functions) == sn_last_instr(m, m->functions))
    return false; // as inlining leaves most modules
  while (pending.count) {
    sn_value function = sn_pop(&pending);
    sn_for_blocks (m, block, function)
      reach_sources(m, block, live, &pending);
  }
  bool changed = false;
  sn_for_functions (m, function) {
    if (!live[sn_index(m, function)]) {
      sn_delete_function(m, function);
      changed = true;
    }
  }
  return changed;
}
