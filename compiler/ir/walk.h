// A walk over every list of instructions in a module: its own four, then each function's locals and
// blocks in layout order. With their notes and the case labels, those are all the live values.
#ifndef SN_IR_WALK_H
#define SN_IR_WALK_H

#include "compiler/ir/cf.h"

static inline sn_block sn_next_in_module(const struct sn_module *m, sn_block block) {
  if (sn_next_block(m, block))
    return sn_next_block(m, block);
  if (block == m->preamble)
    return m->interned;
  if (block == m->interned)
    return m->globals;
  if (block == m->globals)
    return m->functions;
  // A function's last block lies directly in it.
  sn_value function =
      block == m->functions ? sn_first_instr(m, block) : sn_next(m, sn_block_region(m, block));
  return function ? sn_locals(m, function) : SN_NO_BLOCK;
}

#define sn_for_module_blocks(m, block)                                                             \
  for (sn_block block = (m)->preamble; block; (block) = sn_next_in_module(m, block))

#endif
