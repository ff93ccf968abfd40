// Drops the debug instructions that would keep code alive: those that track variables and values,
// and those that tie a function other than an entry point to its description. Lines, scopes, types
// and names stay.
#include "compiler/ir/debug_info.h"
#include "compiler/opt/passes.h"

static bool is_entry_point(const struct sn_module *m, sn_value function) {
  sn_for_uses (m, use, function) {
    if (sn_op(m, sn_user(m, use)) == SN_OP_ENTRY_POINT)
      return true;
  }
  return false;
}

static bool holds_code(const struct sn_module *m, sn_value v) {
  if (sn_is_declared(m, v) || sn_is_used(m, v))
    return false;
  return sn_literal(m, v, 0) != SN_DEBUG_FUNCTION_DEFINITION || sn_num_srcs(m, v) < 3 ||
         !is_entry_point(m, sn_src_value(m, v, 2));
}

static bool is_private_variable(const struct sn_module *m, sn_value v) {
  return sn_op(m, v) == SN_OP_VARIABLE && sn_literal(m, v, 0) == SN_StorageClassPrivate;
}

static bool forget_private_variables(struct sn_module *m, sn_value v) {
  bool changed = false;
  for (uint32_t slot = 1; slot < sn_num_srcs(m, v); slot++) {
    if (!is_private_variable(m, sn_src_value(m, v, slot)))
      continue;
    sn_ref set = sn_src(m, v, 0);
    uint32_t number = SN_DEBUG_INFO_NONE;
    sn_value none =
        sn_create(m, &(struct sn_expr){SN_OP_DEBUG_INST, 0, sn_type_of(m, v), 1, 1, &set, &number});
    sn_insert(m, none, m->globals, v);
    sn_set_src(m, v, slot, sn_whole(none));
    changed = true;
  }
  return changed;
}

bool sn_pass_drop_debug_values(struct sn_module *m) {
  bool changed = false;
  sn_for_instrs (m, set, m->globals) {
    if (sn_op(m, set) != SN_OP_EXT_INST_IMPORT)
      continue;
    sn_for_uses (m, use, set) {
      sn_value v = sn_user(m, use);
      if (sn_op(m, v) != SN_OP_DEBUG_INST)
        continue;
      if (holds_code(m, v)) {
        sn_delete(m, v);
        changed = true;
      } else if (sn_block_of(m, v) == m->globals) {
        changed |= forget_private_variables(m, v);
      }
    }
  }
  return changed;
}
