// Deletes from functions the instructions of non-semantic sets, such as debug information and
// DebugPrintf, which by definition leave what a shader computes alone. Only others of their kind
// may use them, and come later. One walk, if the module imports such a set; keeps control flow.
#include "compiler/lower/passes.h"

static bool is_non_semantic_set(const struct sn_module *m, sn_value v) {
  static const char prefix[] = "NonSemantic.";
  return sn_op(m, v) == SN_OP_EXT_INST_IMPORT &&
         strncmp(sn_string(m, v, 0), prefix, sizeof prefix - 1) == 0;
}

bool sn_pass_drop_non_semantic(struct sn_module *m) {
  bool *is_dropped_set = NULL; // by value index
  sn_for_instrs (m, v, m->globals) {
    if (!is_non_semantic_set(m, v))
      continue;
    if (!is_dropped_set)
      is_dropped_set = sn_scratch_zeroed(m->env, bool, m->num_values);
    is_dropped_set[sn_index(m, v)] = true;
  }
  if (!is_dropped_set)
    return false;
  bool changed = false;
  sn_for_functions (m, function) {
    sn_for_blocks_reverse (m, block, function) {
      sn_for_instrs_reverse (m, v, block) {
        if (sn_num_srcs(m, v) && is_dropped_set[sn_index(m, sn_src_value(m, v, 0))] &&
            !sn_is_used(m, v)) {
          sn_delete(m, v);
          changed = true;
        }
      }
    }
  }
  return changed;
}
