#include "compiler/machine/select/values.h"

struct sn_selected_values sn_begin_selection(struct sn_machine *p, const struct sn_module *m,
                                             sn_value function) {
  size_t blocks = 0;
  size_t count = 0;
  sn_for_blocks (m, block, function) {
    blocks++;
    for (sn_value v = sn_first_instr(m, block); v; v = sn_next(m, v))
      count++;
  }
  struct sn_selected_values values = {sn_scratch_zeroed(p->env, uint32_t, m->num_values), {0}};
  sn_reserve(p->env, &values.all, count);
  sn_push(p->env, &values.all, (struct sn_selected_value){0});
  sn_marray_reserve(p, &p->blocks, blocks + 1);
  sn_marray_reserve(p, &p->instrs, 2 * count);
  sn_marray_reserve(p, &p->temps, 3 * count);
  sn_marray_reserve(p, &p->operands, 7 * count);
  return values;
}

void sn_define_part(struct sn_selected_values *values, const struct sn_module *m, sn_value v,
                    uint32_t part, struct sn_operand operand) {
  uint32_t *entry = &values->entries[sn_index(m, v)];
  if (!*entry) {
    *entry = values->all.count;
    sn_push(m->env, &values->all, (struct sn_selected_value){0});
  }
  values->all.items[*entry].parts[part] = operand;
}

bool sn_imports_printf(const struct sn_module *m) {
  sn_for_instrs (m, v, m->globals) {
    if (sn_op(m, v) == SN_OP_EXT_INST_IMPORT &&
        strcmp(sn_string(m, v, 0), "NonSemantic.DebugPrintf") == 0)
      return true;
  }
  return false;
}
