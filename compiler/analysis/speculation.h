// Which instructions may run where the program would not have run them.
#ifndef SN_ANALYSIS_SPECULATION_H
#define SN_ANALYSIS_SPECULATION_H

#include "compiler/analysis/memory.h"

// Arithmetic on cooperative matrices is work for a whole subgroup, whatever its operation says.
bool sn_is_cooperative(const struct sn_module *m, sn_value v);

// True if it has no effect, cannot trap, and gives the same wherever its sources are available.
bool sn_can_speculate(const struct sn_module *m, struct sn_memory_cache *cache, sn_value v);

#endif
