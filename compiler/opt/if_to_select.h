// Turns a short `if` into selects.
#ifndef SN_OPT_IF_TO_SELECT_H
#define SN_OPT_IF_TO_SELECT_H

#include "compiler/analysis/memory.h"

// Starts as zeros, with the builder set.
struct sn_flattener {
  struct sn_builder b;
  struct sn_memory_cache memory;
  uint32_t max_scalars; // if not 0, the limit for scalar code, in which loads are free
};

// Returns the block that now holds what followed the `if`, or none if it stays.
sn_block sn_if_to_select(struct sn_flattener *flattener, sn_region branch);

// Tries every `if` of the module, inner ones first.
bool sn_flatten_all(struct sn_flattener *flattener);

#endif
