// Is a value live at a point? Answered on demand, since a set for each block would take time and
// memory that grow as values times blocks. It lies in scratch memory, and is stale after any edit.
//
// Positions number the module in layout order. A block's first position is where its phis receive
// their sources; all its phis stand at the second; each other instruction has its own. A phi reads
// a source at the terminator of that predecessor.
#ifndef SN_ANALYSIS_LIVENESS_H
#define SN_ANALYSIS_LIVENESS_H

#include "compiler/ir/ir.h"

// A query that would follow more edges than this answers that the value is live.
enum { SN_LIVENESS_BUDGET = 64 };

struct sn_edge {
  sn_block target;
  uint32_t slot; // among the target's predecessors
  uint32_t next; // out of the same block; 0 after the last
};

struct sn_block_life {
  uint32_t start; // its first position
  uint32_t first_edge;
  uint32_t last_query; // that reached it
};

struct sn_value_life {
  uint32_t position;
  uint32_t first_use; // its uses' positions, ascending, start here in `uses`
  uint32_t num_uses;
  uint32_t end; // it is dead from here on
};

struct sn_edges SN_VECTOR(struct sn_edge);

struct sn_liveness {
  const struct sn_module *m;
  struct sn_block_life *blocks; // by index
  struct sn_value_life *values; // by index
  struct sn_edges edges;
  uint32_t *uses;
  uint32_t num_queries;
};

// Linear in the module. Requires the loop analysis.
struct sn_liveness sn_compute_liveness(struct sn_module *m);

static inline uint32_t sn_start_position(const struct sn_liveness *l, sn_block block) {
  return l->blocks[sn_block_index(l->m, block)].start;
}

static inline uint32_t sn_position(const struct sn_liveness *l, sn_value v) {
  return l->values[sn_index(l->m, v)].position;
}

#define sn_for_edges(l, edge, block)                                                               \
  for (const struct sn_edge *edge =                                                                \
           &(l)->edges.items[(l)->blocks[sn_block_index((l)->m, block)].first_edge];               \
       (edge)->target; (edge) = &(l)->edges.items[(edge)->next])

// May `v` be read after `position`, before it is defined again? The position lies in `block`, and
// the definition dominates it. Never wrongly false; exact within the budget.
bool sn_is_live_after(struct sn_liveness *l, sn_value v, sn_block block, uint32_t position);

#endif
