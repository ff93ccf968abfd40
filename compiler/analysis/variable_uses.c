#include "compiler/analysis/variable_uses.h"

#include "compiler/analysis/memory.h"

bool sn_constant_step(const struct sn_module *m, sn_value deref, uint32_t *index) {
  if (sn_op(m, deref) == SN_OP_DEREF_STRUCT) {
    *index = sn_literal(m, deref, 0);
    return true;
  }
  uint64_t bits;
  if (sn_op(m, deref) != SN_OP_DEREF_ARRAY || !sn_scalar_constant(m, sn_src(m, deref, 1), &bits) ||
      bits >= sn_num_elements(m, sn_pointee_of(m, sn_src_value(m, deref, 0))))
    return false;
  *index = (uint32_t)bits;
  return true;
}

// Recurses as deep as the variable's type.
static uint32_t uses_of(const struct sn_module *m, sn_value pointer, uint32_t stored,
                        struct sn_values *accesses) {
  uint32_t uses = 0;
  sn_for_uses (m, use, pointer) {
    sn_value user = sn_user(m, use);
    sn_opcode op = sn_op(m, user);
    if (SN_UNLIKELY(op == SN_OP_ENTRY_POINT))
      continue;
    if (accesses)
      sn_push(m->env, accesses, user);
    uint32_t index;
    if (op == SN_OP_LOAD || (op == SN_OP_STORE && sn_use_slot(m, use) == 0)) {
      uses |= op == SN_OP_LOAD ? SN_LOADED : stored;
      uses |= sn_access_is_plain(m, user) ? 0 : SN_ESCAPES;
    } else if (op == SN_OP_DEREF_STRUCT || op == SN_OP_DEREF_ARRAY || op == SN_OP_DEREF_WILDCARD) {
      bool into_vector = sn_components(m, sn_pointee_of(m, pointer));
      uses |= into_vector || sn_constant_step(m, user, &index) ? 0 : SN_INDEXED;
      uses |= uses_of(m, user, into_vector ? stored : stored | SN_STORED_IN_PART, accesses);
    } else if (op == SN_OP_COPY_MEMORY && !sn_num_literals(m, user)) {
      uses |= SN_COPIED | (sn_use_slot(m, use) ? SN_LOADED : stored);
    } else {
      uses |= SN_ESCAPES;
    }
  }
  return uses;
}

uint32_t sn_variable_uses(const struct sn_module *m, sn_value variable,
                          struct sn_values *accesses) {
  bool is_volatile =
      sn_flags(m, variable) & SN_DECORATED && sn_decoration(m, variable, SN_DecorationVolatile);
  return uses_of(m, variable, SN_STORED, accesses) | (is_volatile ? SN_ESCAPES : 0);
}
