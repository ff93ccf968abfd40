// Passes that bring the IR into a form that some target needs. Each returns whether it changed the
// module, and is described at the top of its own file.
#ifndef SN_LOWER_PASSES_H
#define SN_LOWER_PASSES_H

#include "compiler/ir/ir.h"

bool sn_pass_legalise_exits(struct sn_module *m);

#endif
