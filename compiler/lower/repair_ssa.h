// Restores SSA form after new edges let control pass by a definition on the way to its uses. No
// such path may really be taken, so the value is undefined on it.
#ifndef SN_LOWER_REPAIR_SSA_H
#define SN_LOWER_REPAIR_SSA_H

#include "compiler/ir/ir.h"

// Linear in the module. Leaves dominance valid.
void sn_repair_ssa(struct sn_module *m);

#endif
