// A table of the values that a forward walk has met, by what they compute.
#ifndef SN_OPT_VALUE_NUMBERING_H
#define SN_OPT_VALUE_NUMBERING_H

#include "compiler/analysis/growing_dominance.h"
#include "compiler/analysis/memory.h"

struct sn_numbered {
  uint32_t hash;
  sn_value value;
};

// Starts as zeros, with `m` set. The walk joins each block to `dominance` as it gets there.
struct sn_value_table {
  struct sn_module *m;
  struct sn_growing_dominance dominance;
  struct sn_memory_cache memory;
  struct sn_numbered *slots;
  uint32_t mask;
  uint32_t count;
};

// Returns an equal value that dominates `v`. If there is none, remembers `v` and returns none.
sn_value sn_number_value(struct sn_value_table *table, sn_value v);

#endif
