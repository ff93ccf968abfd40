// Lays out the machine's blocks as selection reaches them. Every edge into a join comes from a
// block that ends in a jump, so none is critical.
#ifndef SN_V3D_SELECT_BLOCKS_H
#define SN_V3D_SELECT_BLOCKS_H

#include "compiler/v3d/select.h"

struct sn_v3d_edge {
  uint32_t from;
  uint32_t previous; // to the same join
  sn_value jump;     // the function's, if the edge is one of those and phis may ask for it
};

// The edges to a block that is still to come: the latest, or 0.
typedef uint32_t sn_v3d_join;

struct sn_v3d_layout {
  struct sn_machine *p;
  struct SN_VECTOR(struct sn_v3d_edge) edges;
  uint32_t loop_depth;
  bool is_open; // the last block has no terminator yet
};

static inline uint32_t sn_v3d_last_block(const struct sn_v3d_layout *l) {
  return l->p->blocks.count - 1;
}

uint32_t sn_v3d_start_block(struct sn_v3d_layout *l);
uint32_t sn_v3d_close_block(struct sn_v3d_layout *l); // once it has its terminator
void sn_v3d_jump_to(struct sn_v3d_layout *l, uint32_t block);
void sn_v3d_jump_ahead(struct sn_v3d_layout *l, sn_v3d_join *join, sn_value jump);

// Starts the join's block, unless nothing leads there; or continues the last, if only that does.
void sn_v3d_start_join(struct sn_v3d_layout *l, sn_v3d_join join);

// Returns the block that it ends. Successor 0 is taken if the condition holds in a lane that
// counts.
uint32_t sn_v3d_branch(struct sn_v3d_selector *s, struct sn_v3d_layout *l,
                       struct sn_v3d_condition condition, enum sn_v3d_lanes lanes);
void sn_v3d_start_successor(struct sn_v3d_layout *l, uint32_t branch, uint32_t successor);

#endif
