// Finds a function's stage from the entry points that use it.
#include "compiler/lower/stage.h"

uint32_t sn_stage_of(const struct sn_module *m, sn_value function) {
  uint32_t stage = SN_NO_STAGE;
  sn_for_uses (m, use, function) {
    sn_value user = sn_user(m, use);
    if (sn_op(m, user) != SN_OP_ENTRY_POINT)
      continue;
    if (stage != SN_NO_STAGE && stage != sn_literal(m, user, 0))
      return SN_NO_STAGE;
    stage = sn_literal(m, user, 0);
  }
  return stage;
}

bool sn_makes_one_vertex(const struct sn_module *m) {
  sn_for_instrs (m, v, m->globals) {
    const uint32_t *built_in = sn_decoration(m, v, SN_DecorationBuiltIn);
    if (built_in && *built_in == SN_BUILT_IN_VERTEX_FLAGS)
      return true;
  }
  return false;
}
