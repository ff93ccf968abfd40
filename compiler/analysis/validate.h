// The validator: checks every invariant that passes rely on.
//
// It is the gate for IR that comes from outside, and the first check of a pass under `--validate`.
// It takes time linear in the module, and is safe on any IR whose handles lead to nodes.
#ifndef SN_ANALYSIS_VALIDATE_H
#define SN_ANALYSIS_VALIDATE_H

#include "compiler/ir/module.h"

// Changes nothing. At the first fault it fails with SINTER_ERROR_INTERNAL and a message such as
//
//   invalid IR: dominance: source 1 does not dominate this use (fadd %41 in function "main")
//
// where the number is the instruction's index.
void sn_validate(struct sn_module *m);

#endif
