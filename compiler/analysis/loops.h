// Which loop holds each block, cached in the module. A block that only leaves a loop, such as an
// arm that ends in `break`, still counts as inside it: code there runs with the loop's lanes.
#ifndef SN_ANALYSIS_LOOPS_H
#define SN_ANALYSIS_LOOPS_H

#include "compiler/ir/ir.h"

struct sn_loop_place {
  sn_region loop; // the innermost, or none
  uint32_t depth;
};

// Fills a zeroed table of m->num_blocks entries.
void sn_compute_loops(const struct sn_module *m, struct sn_loop_place *table);

void sn_require_loops(struct sn_module *m);

static inline struct sn_loop_place sn_loop_place(const struct sn_module *m, sn_block block) {
  const void *table = sn_table_words(m, m->analyses[SN_ANALYSIS_LOOPS]);
  return ((const struct sn_loop_place *)table)[sn_block_index(m, block)];
}

#endif
