// Dominance for a pass that walks forwards while it removes edges. Each block joins the tree when
// the walk reaches it, with the predecessors that it has by then, so the answers are exact where
// the cached analysis would be stale. A second ancestor link, as in a skew-binary list, makes each
// query logarithmic in the depth.
#ifndef SN_ANALYSIS_GROWING_DOMINANCE_H
#define SN_ANALYSIS_GROWING_DOMINANCE_H

#include "compiler/ir/ir.h"

struct sn_dominator_node {
  uint32_t parent; // block indices
  uint32_t leap;
  uint32_t depth; // 0 for declarations, and for blocks that have not joined
};

// By block index. Starts as zeros.
struct sn_growing_dominance SN_VECTOR(struct sn_dominator_node);

// Its forward predecessors must have joined. Returns the index of its immediate dominator, or 0.
uint32_t sn_join_dominance(const struct sn_module *m, struct sn_growing_dominance *tree,
                           sn_block block);

static inline bool sn_has_joined(const struct sn_module *m, const struct sn_growing_dominance *tree,
                                 sn_block block) {
  uint32_t index = sn_block_index(m, block);
  return index < tree->capacity && tree->items[index].depth;
}

bool sn_is_ancestor(const struct sn_growing_dominance *tree, uint32_t a, uint32_t b);

// Both blocks must have joined, or be lists of declarations.
static inline bool sn_dominates_so_far(const struct sn_module *m,
                                       const struct sn_growing_dominance *tree, sn_block a,
                                       sn_block b) {
  return a == b || sn_is_ancestor(tree, sn_block_index(m, a), sn_block_index(m, b));
}

#endif
