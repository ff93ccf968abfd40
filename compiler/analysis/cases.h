// What the validator and the SPIR-V reader both ask of a switch.
#ifndef SN_ANALYSIS_CASES_H
#define SN_ANALYSIS_CASES_H

#include "compiler/ir/ir.h"

// Does any value lead to two cases, or twice to one? Linear in the values.
bool sn_repeats_case_value(const struct sn_module *m, sn_region region);

#endif
