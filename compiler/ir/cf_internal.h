// What cf.c shares with the rest of the control-flow module.
#ifndef SN_IR_CF_INTERNAL_H
#define SN_IR_CF_INTERNAL_H

#include "compiler/ir/cf.h"

// Makes two blocks neighbours in the layout, dropping any between them. `after` is none at the
// function's end.
static inline void sn_link_blocks(struct sn_module *m, sn_block before, sn_block after) {
  sn_block_node(m, before)->next = after;
  *(after ? &sn_block_node(m, after)->prev
          : &sn_region_node(m, sn_block_region(m, before))->merge) = before;
}

sn_block sn_insert_block_after(struct sn_module *m, sn_block after, sn_region region,
                               enum sn_role role);

// Gives `to` the role, label and predecessors of `from`, which is left with none. Both must be in
// the layout, side by side.
void sn_hand_over_start(struct sn_module *m, sn_block to, sn_block from);

// Moves the instructions from `first` to `last` of one block before `before` in another.
void sn_move_instrs(struct sn_module *m, sn_value first, sn_value last, sn_block to,
                    sn_value before);

// Splits a block before `before` (none: at its end), and returns the second half: a merge block
// without predecessors.
sn_block sn_split_block(struct sn_module *m, sn_block block, sn_value before);

// Joins an unfinished block and the next, which has no phis, by moving the shorter's instructions.
sn_block sn_join_with_next(struct sn_module *m, sn_block block);

// Returns the new edge's slot.
uint32_t sn_add_edge(struct sn_module *m, sn_block target, sn_value terminator);
void sn_remove_edge(struct sn_module *m, sn_block target, uint32_t slot);

#endif
