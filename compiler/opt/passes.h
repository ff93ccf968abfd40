// The optimiser's passes. Each returns whether it changed the module, and is described at the top
// of its own file. compiler/driver/passes.def gives their names and the analyses that they keep.
#ifndef SN_OPT_PASSES_H
#define SN_OPT_PASSES_H

#include "compiler/ir/ir.h"

bool sn_pass_fold(struct sn_module *m);
bool sn_pass_value_numbering(struct sn_module *m);
bool sn_pass_dead_code(struct sn_module *m);

#endif
