// Copies arms through a builder, for inlining and unrolling. What the builder folds is never
// allocated, and an `if` that a constant sends to an empty arm is left out.
#ifndef SN_OPT_CLONE_CODE_H
#define SN_OPT_CLONE_CODE_H

#include "compiler/ir/ir.h"

// Starts as zeros, with the builder set. The cursor must be at the end of an unfinished block.
struct sn_cloner {
  struct sn_builder b;
  struct sn_refs copies;   // by index: what each original maps to; none maps to itself
  struct sn_blocks blocks; // by block index: the copies of arms that are still to be filled
  struct sn_words slots;   // by a copied jump's index: the slot of its original
  // The exits that sn_clone_arm left to the caller, each with the unfinished block that it ends.
  struct sn_values exits;
  struct sn_blocks exit_blocks;
};

static inline void sn_map_value(struct sn_cloner *cloner, sn_value original, sn_ref copy) {
  uint32_t index = sn_index(cloner->b.m, original);
  *sn_entry(cloner->b.m->env, &cloner->copies, index) = copy;
}

static inline sn_ref sn_mapped(const struct sn_cloner *cloner, sn_ref ref) {
  uint32_t index = sn_index(cloner->b.m, ref.value);
  sn_ref copy = index < cloner->copies.capacity ? cloner->copies.items[index] : SN_NO_REF;
  return copy.value ? sn_swizzled(cloner->b.m, copy, ref.swizzle) : ref;
}

// Copies one instruction that is no phi or terminator, and maps it.
void sn_clone_instr(struct sn_cloner *cloner, sn_value v);

// Copies an arm, without the phis at its start, which the caller has mapped. Returns, and jumps out
// of the arm, are not copied but listed in `exits`. The originals may not change meanwhile.
void sn_clone_arm(struct sn_cloner *cloner, sn_block arm);

#endif
