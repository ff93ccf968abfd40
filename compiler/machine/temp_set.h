// Sets of temporaries that share what they have in common.
//
// A set is a radix tree whose leaves are bits. A change copies only the path to it, and an
// operation on two sets skips the subtrees that they share. So a set for each block costs what
// changes from block to block, however many temporaries live through.
#ifndef SN_MACHINE_TEMP_SET_H
#define SN_MACHINE_TEMP_SET_H

#include "compiler/base/vector.h"
#include "compiler/machine/ir.h"

typedef uint32_t sn_temp_set; // its root; 0 is the empty set

enum { SN_SET_WORD_SHIFT = 5, SN_SET_FAN_SHIFT = 3, SN_SET_FAN = 1 << SN_SET_FAN_SHIFT };

struct sn_set_node {
  uint32_t slots[SN_SET_FAN]; // children, or in a leaf bits
};

struct sn_temp_sets {
  struct sn_env *env;
  struct SN_VECTOR(struct sn_set_node) nodes;
  uint32_t root_shift; // of a temporary, to find its slot in a root
  uint32_t frozen;     // nodes below this may be shared, and never change
};

struct sn_temp_sets sn_temp_sets_make(struct sn_env *env, uint32_t num_temps);

// Keeps every set made so far as it is. Until then, sn_temp_set_put may reuse its argument.
static inline void sn_temp_sets_freeze(struct sn_temp_sets *sets) {
  sets->frozen = sets->nodes.count;
}

static inline bool sn_temp_set_has(const struct sn_temp_sets *sets, sn_temp_set set, sn_temp temp) {
  for (uint32_t shift = sets->root_shift; set && shift >= SN_SET_WORD_SHIFT;
       shift -= SN_SET_FAN_SHIFT)
    set = sets->nodes.items[set].slots[(temp >> shift) % SN_SET_FAN];
  return set >> (temp % 32) & 1;
}

// The set with the temporary, or without it.
sn_temp_set sn_temp_set_put(struct sn_temp_sets *sets, sn_temp_set set, sn_temp temp, bool member);
sn_temp_set sn_temp_set_union(struct sn_temp_sets *sets, sn_temp_set a, sn_temp_set b);

// Replaces `list` by the members of `a` that `b` lacks, in order.
void sn_temp_set_difference(const struct sn_temp_sets *sets, sn_temp_set a, sn_temp_set b,
                            struct sn_words *list);

#endif
