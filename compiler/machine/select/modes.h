// What an entry point declares about how it runs. Each answer takes one walk over its declarations.
#ifndef SN_MACHINE_SELECT_MODES_H
#define SN_MACHINE_SELECT_MODES_H

#include "compiler/ir/ir.h"

static inline bool sn_is_mode_of(const struct sn_module *m, sn_value v, sn_value function) {
  return (sn_op(m, v) == SN_OP_EXECUTION_MODE || sn_op(m, v) == SN_OP_EXECUTION_MODE_ID) &&
         sn_src_value(m, v, 0) == function;
}

bool sn_tests_early(const struct sn_module *m, sn_value function);
// An input turns sample shading on by being in the interface, even if nothing needs its value.
bool sn_shades_samples(const struct sn_module *m, sn_value entry_point);
// Leaves `size` as it is if none is declared, and refuses one that is not constant.
void sn_read_workgroup_size(const struct sn_module *m, sn_value function, uint32_t size[3]);

#endif
