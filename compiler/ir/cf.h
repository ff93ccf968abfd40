// Control flow: a tree of regions, laid out as one list of blocks for each function.
//
//   arm     = block (region block)*        each block but the last ends in the region's opener
//   region  = if: arm arm | loop: arm arm | switch: arm+ | scope: arm | function: locals arm
//
// An arm's last block ends in a jump, which names a region around it, or leaves the function. No
// control falls off an arm: its plain end is a `break` of its own region. A loop's second arm is
// its continue part, and only that arm's last block may `repeat`. A switch has one default case.
//
// So every edge but `repeat` runs forward in the list, a block comes after its dominators, and a
// walk needs neither recursion nor a stack. Every block is reachable, except that a merge block or
// a continue part may have no predecessor; it then holds only `unreachable`.
//
// This is the only module that edits edges.
#ifndef SN_IR_CF_H
#define SN_IR_CF_H

#include "compiler/ir/instr.h"

// ---- Blocks ----

static inline sn_block sn_next_block(const struct sn_module *m, sn_block block) {
  sn_prefetch_near(&m->heap, block, 2 * SN_WALK_LOOKAHEAD);
  return sn_block_node(m, block)->next;
}

static inline sn_block sn_prev_block(const struct sn_module *m, sn_block block) {
  return sn_block_node(m, block)->prev;
}

static inline uint32_t sn_block_index(const struct sn_module *m, sn_block block) {
  return sn_block_node(m, block)->index;
}

static inline sn_region sn_block_region(const struct sn_module *m, sn_block block) {
  return sn_block_node(m, block)->region;
}

static inline enum sn_role sn_block_role(const struct sn_module *m, sn_block block) {
  return sn_block_node(m, block)->role;
}

static inline uint32_t sn_num_preds(const struct sn_module *m, sn_block block) {
  return sn_block_node(m, block)->preds.count;
}

static inline sn_value *sn_pred_array(const struct sn_module *m, sn_block block) {
  struct sn_preds *preds = &sn_block_node(m, block)->preds;
  return preds->capacity > 2 ? sn_resolve(&m->heap, preds->items[0]) : preds->items;
}

// The terminator that leads here. Where a region's opener does, it is in slot 0.
static inline sn_value sn_pred(const struct sn_module *m, sn_block block, uint32_t slot) {
  return sn_pred_array(m, block)[slot];
}

static inline sn_block sn_pred_block(const struct sn_module *m, sn_block block, uint32_t slot) {
  return sn_block_of(m, sn_pred(m, block, slot));
}

// Where a use happens. A phi reads each source at the end of its predecessor.
static inline sn_block sn_use_block(const struct sn_module *m, sn_use use) {
  sn_value user = sn_user(m, use);
  sn_block block = sn_block_of(m, user);
  return sn_op(m, user) == SN_OP_PHI ? sn_pred_block(m, block, sn_use_slot(m, use)) : block;
}

// Is the value declared, rather than computed? True of globals, parameters and local variables.
static inline bool sn_is_declared(const struct sn_module *m, sn_value v) {
  return sn_block_role(m, sn_block_of(m, v)) == SN_ROLE_LIST;
}

static inline sn_value sn_first_after_phis(const struct sn_module *m, sn_block block) {
  sn_value v = sn_first_instr(m, block);
  while (sn_op(m, v) == SN_OP_PHI)
    v = sn_next(m, v);
  return v;
}

// ---- Regions ----

static inline sn_block sn_merge_block(const struct sn_module *m, sn_region region) {
  return sn_region_node(m, region)->merge;
}

// The then arm, the loop's head, the first case, or the scope's body.
static inline sn_block sn_first_arm(const struct sn_module *m, sn_region region) {
  return sn_next_block(m, sn_block_of(m, region));
}

// The else arm, or the loop's continue part.
static inline sn_block sn_second_arm(const struct sn_module *m, sn_region region) {
  return sn_region_node(m, region)->second;
}

// None for a function.
static inline sn_region sn_parent_region(const struct sn_module *m, sn_region region) {
  return sn_block_region(m, sn_block_of(m, region));
}

// The region that a merge block follows.
static inline sn_region sn_region_before(const struct sn_module *m, sn_block merge) {
  return sn_block_region(m, sn_prev_block(m, merge));
}

// The next block of the same arm, past a region; none after the last.
static inline sn_block sn_next_in_arm(const struct sn_module *m, sn_block block) {
  sn_value last = sn_last_instr(m, block);
  return sn_is(m, last, SN_OPENS_REGION) ? sn_merge_block(m, last) : SN_NO_BLOCK;
}

// The last block of the arm that directly holds `block`. Linear in the arm's own blocks.
sn_block sn_arm_end(const struct sn_module *m, sn_block block);

// Visits the first block of each arm. Not for functions.
#define sn_for_arms(m, arm, region)                                                                \
  for (sn_block arm = sn_first_arm(m, region); (arm) != sn_merge_block(m, region);                 \
       (arm) = sn_next_block(m, sn_arm_end(m, arm)))

static inline sn_value sn_case_label(const struct sn_module *m, sn_block block) {
  return sn_block_node(m, block)->label;
}

static inline bool sn_case_is_default(const struct sn_module *m, sn_block block) {
  return sn_literal(m, sn_case_label(m, block), 0);
}

static inline uint32_t sn_num_case_values(const struct sn_module *m, sn_block block) {
  return sn_num_literals(m, sn_case_label(m, block)) / 2;
}

// In the form of a constant of the selector's type.
static inline uint64_t sn_case_value(const struct sn_module *m, sn_block block, uint32_t i) {
  const uint32_t *words = sn_literals(m, sn_case_label(m, block)) + 1 + 2 * (size_t)i;
  return (uint64_t)words[1] << 32 | words[0];
}

// The arm of an if or a switch that this selector leads to. Linear in the cases.
sn_block sn_arm_taken(const struct sn_module *m, sn_region region, uint64_t selector);

// ---- Jumps ----

static inline sn_region sn_jump_region(const struct sn_module *m, sn_value jump) {
  return sn_src_value(m, jump, 0);
}

static inline bool sn_ends_in_break(const struct sn_module *m, sn_block block, sn_region region) {
  sn_value last = sn_last_instr(m, block);
  return sn_op(m, last) == SN_OP_BREAK && sn_jump_region(m, last) == region;
}

// Which predecessor of its target the jump is.
static inline uint32_t sn_jump_slot(const struct sn_module *m, sn_value jump) {
  return *sn_tail(m, jump);
}

// For any jump but a break.
sn_block sn_find_jump_target(const struct sn_module *m, sn_value jump);

static inline sn_block sn_jump_target(const struct sn_module *m, sn_value jump) {
  return sn_op(m, jump) == SN_OP_BREAK ? sn_merge_block(m, sn_jump_region(m, jump))
                                       : sn_find_jump_target(m, jump);
}

// ---- Functions ----

// A function is a value of its function type, so its uses are its callers and entry points. Its
// one literal is SPIR-V's function control. Its locals are the parameters, in order, and then the
// variables, which have no initialisers.
static inline sn_block sn_locals(const struct sn_module *m, sn_value function) {
  return sn_region_node(m, function)->second;
}

static inline sn_block sn_entry_block(const struct sn_module *m, sn_value function) {
  return sn_next_block(m, sn_locals(m, function));
}

static inline sn_block sn_last_block(const struct sn_module *m, sn_value function) {
  return sn_region_node(m, function)->merge;
}

// Linear in the nesting.
sn_value sn_function_of(const struct sn_module *m, sn_block block);

// The body must leave `block` in the function.
#define sn_for_blocks(m, block, function)                                                          \
  for (sn_block block = sn_entry_block(m, function); block; (block) = sn_next_block(m, block))
#define sn_for_blocks_reverse(m, block, function)                                                  \
  for (sn_block block = sn_last_block(m, function); sn_block_role(m, block) != SN_ROLE_LIST;       \
       (block) = sn_prev_block(m, block))

// ---- Building. New blocks are empty, and the caller must end each. ----

// A block in no function.
sn_block sn_create_block(struct sn_module *m, sn_region region, enum sn_role role);

sn_value sn_add_function(struct sn_module *m, sn_type type, uint32_t control);

// Makes `opener` (if, loop, switch or scope) with its arms, before `before` or at the end of an
// unfinished block. What came from `before` on is now the merge block; either part may have kept
// the block's handle, since only the shorter is moved.
sn_region sn_add_region(struct sn_module *m, sn_block block, sn_value before,
                        const struct sn_expr *opener);

// Adds a switch's last case, which must get its label from sn_set_case.
sn_block sn_add_case(struct sn_module *m, sn_region region);
void sn_set_case(struct sn_module *m, sn_block block, bool is_default, const uint64_t *values,
                 uint32_t count);

// Ends an unfinished block. Each phi of the target gains a source of none, in the jump's slot, for
// the caller to set. The case that a fallthrough leads to must exist.
sn_value sn_add_jump(struct sn_module *m, sn_block block, sn_opcode op, sn_region region);

// Puts a phi before `before` (none: at the end), with a source of none for each predecessor.
sn_value sn_add_phi(struct sn_module *m, sn_block block, sn_value before, sn_type type);

// Puts a scope around a region. The scope takes over the merge block and every break to it, and the
// region gets a new, empty one.
sn_region sn_wrap_in_scope(struct sn_module *m, sn_region region);

// Moves a function's blocks into an empty scope, and leaves it with its locals alone, fit only for
// sn_delete_function. Its returns come along, for the caller to replace.
void sn_move_body_into(struct sn_module *m, sn_value function, sn_region scope);

// Moves the code of a case, which has no phis and no fallthrough, to the end of an unfinished block
// that ends its own arm. The case is left as an empty block. Linear in the case's own blocks.
void sn_move_case(struct sn_module *m, sn_block arm, sn_block to);

// Exchanges the arms of an `if`, and its branch weights.
void sn_swap_arms(struct sn_module *m, sn_region branch);

// Moves all that follows an `if` in its arm to the end of that arm of the `if` which is its merge
// block's only predecessor. The `if` gets a new, empty merge block. Linear in the outer arm's
// blocks.
void sn_sink_tail_into_if(struct sn_module *m, sn_region branch);

// Moves a loop's continue part, which must be reachable, to the end of its body. What was the body
// becomes a scope, which each `continue` now breaks. Returns the scope.
sn_region sn_empty_continue_part(struct sn_module *m, sn_region loop);

// ---- Deleting. A later block may lose its last predecessor; the caller must then cut it. ----

// Deletes a jump, its edge and that edge's phi sources. The last edge takes over its slot.
void sn_delete_jump(struct sn_module *m, sn_value jump);

// Restores the invariant for a block without predecessors. False if there was nothing to do.
bool sn_cut_unreachable(struct sn_module *m, sn_block block);

// Turns a region into a scope around one arm, and deletes the others. Nothing may jump from that
// arm to another, and the phis at its start are replaced by their first sources.
void sn_keep_only_arm(struct sn_module *m, sn_region region, sn_block arm);

// The next two merge blocks, and return the one that now holds what followed the region. Handles of
// the blocks before and after the region are stale; those of instructions are not.

// Deletes a region with all that it holds, and the phis that merge it.
sn_block sn_delete_region(struct sn_module *m, sn_region region);

// Splices a scope's body into the arm around it. The scope must be left only at the body's end, if
// at all; in that case the rest of the outer arm is deleted, and the result is the arm's last
// block.
sn_block sn_dissolve_scope(struct sn_module *m, sn_region scope);

void sn_delete_function(struct sn_module *m, sn_value function);

#endif
