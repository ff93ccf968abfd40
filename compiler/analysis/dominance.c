// The layout puts every block after its forward predecessors, and back edges lead only to
// dominators, so one walk finds the immediate dominators and two more number the tree.
#include "compiler/analysis/dominance.h"

static struct sn_dominance *entry(const struct sn_module *m, struct sn_dominance *table,
                                  sn_block block) {
  return &table[sn_block_index(m, block)];
}

static sn_block intersect(const struct sn_module *m, struct sn_dominance *table, sn_block a,
                          sn_block b) {
  while (a != b) {
    if (entry(m, table, a)->order > entry(m, table, b)->order)
      a = entry(m, table, a)->parent;
    else
      b = entry(m, table, b)->parent;
  }
  return a;
}

static sn_block immediate_dominator(const struct sn_module *m, struct sn_dominance *table,
                                    sn_block block) {
  uint32_t count = sn_num_preds(m, block);
  enum sn_role role = sn_block_role(m, block);
  if (count == 0) {
    return sn_block_of(m, role == SN_ROLE_MERGE ? sn_region_before(m, block)
                                                : sn_block_region(m, block));
  }
  if (role == SN_ROLE_FIRST || role == SN_ROLE_CASE)
    return sn_pred_block(m, block, 0);
  // The highest meeting point of two neighbours is that of all. Edges mostly lie in layout order,
  // so neighbours are close, and a chain or a nest of early exits is climbed only once.
  sn_block dominator = sn_pred_block(m, block, 0);
  for (uint32_t slot = 1; slot < count; slot++) {
    sn_block meeting =
        intersect(m, table, sn_pred_block(m, block, slot - 1), sn_pred_block(m, block, slot));
    if (entry(m, table, meeting)->order < entry(m, table, dominator)->order)
      dominator = meeting;
  }
  return dominator;
}

// Returns the first number that the function's tree leaves free.
static uint32_t compute_function(const struct sn_module *m, struct sn_dominance *table,
                                 sn_value function, uint32_t first_number) {
  uint32_t order = 0;
  sn_for_blocks (m, block, function) {
    sn_block parent = order ? immediate_dominator(m, table, block) : SN_NO_BLOCK;
    *entry(m, table, block) = (struct sn_dominance){.parent = parent, .order = ++order, .size = 1};
  }
  // Each child takes the next stretch of its parent's range; `enter` is relative to it at first.
  sn_for_blocks_reverse (m, block, function) {
    struct sn_dominance *child = entry(m, table, block);
    if (child->parent) {
      struct sn_dominance *parent = entry(m, table, child->parent);
      child->enter = parent->size;
      parent->size += child->size;
    }
  }
  sn_for_blocks (m, block, function) {
    struct sn_dominance *child = entry(m, table, block);
    child->enter += child->parent ? entry(m, table, child->parent)->enter : first_number;
  }
  return first_number + order;
}

void sn_compute_dominance(const struct sn_module *m, struct sn_dominance *table) {
  const struct sn_dominance everywhere = {.size = UINT32_MAX};
  *entry(m, table, m->globals) = everywhere;
  *entry(m, table, m->interned) = everywhere;
  *entry(m, table, m->functions) = everywhere;
  uint32_t number = 1;
  sn_for_functions (m, function) {
    uint32_t end = compute_function(m, table, function, number);
    *entry(m, table, sn_locals(m, function)) =
        (struct sn_dominance){.enter = number, .size = end - number};
    number = end;
  }
}

void sn_require_dominance(struct sn_module *m) {
  void *table = sn_begin_analysis(m, SN_ANALYSIS_DOMINANCE, sizeof(struct sn_dominance));
  if (table)
    sn_compute_dominance(m, table);
}
