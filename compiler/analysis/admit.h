// What valid IR from outside must also meet before a pass may see it. The SPIR-V reader checks the
// same as it reads. They are no part of validity, since no pass needs to keep to them exactly.
#ifndef SN_ANALYSIS_ADMIT_H
#define SN_ANALYSIS_ADMIT_H

#include "compiler/ir/module.h"

// Fails if types nest past the limit, or if a function calls itself. Takes linear time.
void sn_admit_module(struct sn_module *m);

#endif
