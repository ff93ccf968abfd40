// Which machine operand each component of the function's values has become.
#ifndef SN_MACHINE_SELECT_VALUES_H
#define SN_MACHINE_SELECT_VALUES_H

#include "compiler/base/vector.h"
#include "compiler/ir/ir.h"
#include "compiler/machine/ir.h"

struct sn_selected_value {
  struct sn_operand parts[SN_MAX_COMPONENTS];
};

struct sn_selected_values {
  uint32_t *entries; // by value index: its place in `all`, or 0, where nothing is defined
  struct SN_VECTOR(struct sn_selected_value) all;
};

// In scratch memory. Also sizes the program's arrays from the function, so that most programs never
// outgrow them.
struct sn_selected_values sn_begin_selection(struct sn_machine *p, const struct sn_module *m,
                                             sn_value function);

// No operand has zero components, so one that does is a part that has not been defined.
static inline struct sn_operand sn_selected_part(const struct sn_selected_values *values,
                                                 const struct sn_module *m, sn_value v,
                                                 uint32_t part) {
  return values->all.items[values->entries[sn_index(m, v)]].parts[part];
}

void sn_define_part(struct sn_selected_values *values, const struct sn_module *m, sn_value v,
                    uint32_t part, struct sn_operand operand);

// Vulkan lets a driver ignore any non-semantic instruction, but someone is waiting for this one.
bool sn_imports_printf(const struct sn_module *m);

#endif
