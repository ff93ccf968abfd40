// The dominator tree of every function, cached in the module. Queries are O(1).
//
// A block without predecessors hangs off the block that opens its region, as in SPIR-V's structural
// dominance. Declarations dominate every block.
#ifndef SN_ANALYSIS_DOMINANCE_H
#define SN_ANALYSIS_DOMINANCE_H

#include "compiler/ir/ir.h"

struct sn_dominance {
  sn_block parent; // the immediate dominator; none for an entry block
  uint32_t order;  // the block's place in its function's layout, from 1
  uint32_t enter;  // its subtree is the blocks whose `enter` lies in [enter, enter + size)
  uint32_t size;
};

// Fills a zeroed table of m->num_blocks entries.
void sn_compute_dominance(const struct sn_module *m, struct sn_dominance *table);

void sn_require_dominance(struct sn_module *m);

static inline const struct sn_dominance *sn_dominance_of(const struct sn_module *m,
                                                         sn_block block) {
  const void *table = sn_table_words(m, m->analyses[SN_ANALYSIS_DOMINANCE]);
  return (const struct sn_dominance *)table + sn_block_index(m, block);
}

static inline sn_block sn_idom(const struct sn_module *m, sn_block block) {
  return sn_dominance_of(m, block)->parent;
}

static inline uint32_t sn_block_order(const struct sn_module *m, sn_block block) {
  return sn_dominance_of(m, block)->order;
}

// A block dominates itself, and no block of another function.
static inline bool sn_dominates(const struct sn_module *m, sn_block a, sn_block b) {
  const struct sn_dominance *above = sn_dominance_of(m, a);
  return sn_dominance_of(m, b)->enter - above->enter < above->size;
}

#endif
