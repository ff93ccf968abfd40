#include "compiler/analysis/loops.h"

void sn_compute_loops(const struct sn_module *m, struct sn_loop_place *table) {
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function) {
      sn_region region = sn_block_region(m, block);
      struct sn_loop_place place = table[sn_block_index(m, sn_block_of(m, region))];
      if (sn_op(m, region) == SN_OP_LOOP)
        place = (struct sn_loop_place){region, place.depth + 1};
      table[sn_block_index(m, block)] = place;
    }
  }
}

void sn_require_loops(struct sn_module *m) {
  void *table = sn_begin_analysis(m, SN_ANALYSIS_LOOPS, sizeof(struct sn_loop_place));
  if (table)
    sn_compute_loops(m, table);
}
