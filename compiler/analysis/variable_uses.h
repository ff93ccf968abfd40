// How a variable is used, through all the deref chains that start at it.
#ifndef SN_ANALYSIS_VARIABLE_USES_H
#define SN_ANALYSIS_VARIABLE_USES_H

#include "compiler/ir/ir.h"

enum sn_variable_use {
  SN_LOADED = 1 << 0,
  SN_STORED = 1 << 1,
  SN_STORED_IN_PART = 1 << 2, // a member or an element, as opposed to a vector's component
  SN_COPIED = 1 << 3,         // by copy_memory, either way
  SN_INDEXED = 1 << 4,        // an array or a matrix in it, by an index that is not known to fit
  SN_ESCAPES = 1 << 5,        // a pointer into it goes anywhere else, or an access is volatile
};

// Linear in the derefs and their uses. Interfaces do not count. If `accesses` is not null, each
// deref and access is added to it, after the deref that it uses.
uint32_t sn_variable_uses(const struct sn_module *m, sn_value variable, struct sn_values *accesses);

// The member or element that a deref picks, if that is a constant within the composite's bounds.
bool sn_constant_step(const struct sn_module *m, sn_value deref, uint32_t *index);

// The type that a pointer value points to.
static inline sn_type sn_pointee_of(const struct sn_module *m, sn_value pointer) {
  return sn_pointee(m, sn_type_of(m, pointer));
}

#endif
