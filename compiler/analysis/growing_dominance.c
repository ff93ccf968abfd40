#include "compiler/analysis/growing_dominance.h"

static uint32_t ancestor_at(const struct sn_dominator_node *nodes, uint32_t node, uint32_t depth) {
  while (nodes[node].depth > depth)
    node = nodes[nodes[node].leap].depth >= depth ? nodes[node].leap : nodes[node].parent;
  return node;
}

// Nodes of one depth have leaps of one length.
static uint32_t common_ancestor(const struct sn_dominator_node *nodes, uint32_t a, uint32_t b) {
  a = ancestor_at(nodes, a, nodes[b].depth);
  b = ancestor_at(nodes, b, nodes[a].depth);
  while (a != b) {
    bool may_leap = nodes[a].leap != nodes[b].leap;
    a = may_leap ? nodes[a].leap : nodes[a].parent;
    b = may_leap ? nodes[b].leap : nodes[b].parent;
  }
  return a;
}

uint32_t sn_join_dominance(const struct sn_module *m, struct sn_growing_dominance *tree,
                           sn_block block) {
  (void)sn_entry(m->env, tree, m->num_blocks - 1);
  struct sn_dominator_node *nodes = tree->items;
  uint32_t count = sn_num_preds(m, block);
  if (sn_block_role(m, block) == SN_ROLE_FIRST)
    count = SN_MIN(count, 1); // without a loop's back edge
  uint32_t parent = count ? sn_block_index(m, sn_pred_block(m, block, 0)) : 0;
  for (uint32_t slot = 1; slot < count; slot++)
    parent = common_ancestor(nodes, parent, sn_block_index(m, sn_pred_block(m, block, slot)));
  const struct sn_dominator_node *above = &nodes[parent];
  const struct sn_dominator_node *far = &nodes[above->leap];
  bool equal_spans = above->depth - far->depth == far->depth - nodes[far->leap].depth;
  nodes[sn_block_index(m, block)] =
      (struct sn_dominator_node){parent, equal_spans ? far->leap : parent, above->depth + 1};
  return parent;
}

bool sn_is_ancestor(const struct sn_growing_dominance *tree, uint32_t a, uint32_t b) {
  uint32_t depth = tree->items[a].depth;
  return !depth || ancestor_at(tree->items, b, depth) == a;
}
