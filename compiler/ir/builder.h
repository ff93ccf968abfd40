// Builds instructions at a cursor. With a simplifier set, an expression is folded before anything
// is allocated, so what comes back may be a constant or a swizzle of an older value.
#ifndef SN_IR_BUILDER_H
#define SN_IR_BUILDER_H

#include "compiler/ir/cf.h"
#include "compiler/ir/notes.h"

struct sn_builder;

// Returns a reference equal to the expression, or none to have it built as it stands. May build.
typedef sn_ref sn_simplifier(struct sn_builder *b, const struct sn_expr *expr);

struct sn_builder {
  struct sn_module *m;
  sn_block block;
  sn_value before;         // none: at the end of the block
  sn_value location;       // given to each new instruction
  uint32_t flags;          // given to what the shorthands below build
  sn_simplifier *simplify; // may be null
  uint32_t rule_depth;     // how many algebraic rules are building their results
};

// Inherits the location of `v`.
static inline void sn_cursor_before(struct sn_builder *b, sn_value v) {
  b->block = sn_block_of(b->m, v);
  b->before = v;
  b->location = sn_location(b->m, v);
}

static inline void sn_cursor_at_end(struct sn_builder *b, sn_block block) {
  b->block = block;
  b->before = SN_NO_VALUE;
}

// Places a new instruction at the cursor.
static inline sn_value sn_place(struct sn_builder *b, sn_value v) {
  sn_insert(b->m, v, b->block, b->before);
  if (SN_UNLIKELY(b->location))
    sn_set_location(b->m, v, b->location);
  return v;
}

// Builds exactly this instruction.
static inline sn_value sn_emit(struct sn_builder *b, const struct sn_expr *expr) {
  return sn_place(b, sn_create(b->m, expr));
}

static inline sn_ref sn_build(struct sn_builder *b, const struct sn_expr *expr) {
  sn_ref simpler = b->simplify ? b->simplify(b, expr) : SN_NO_REF;
  return simpler.value ? simpler : sn_whole(sn_emit(b, expr));
}

// ---- Shorthands ----

sn_ref sn_build_n(struct sn_builder *b, sn_opcode op, sn_type type, const sn_ref *srcs,
                  uint32_t count);
sn_ref sn_build1(struct sn_builder *b, sn_opcode op, sn_type type, sn_ref x);
sn_ref sn_build2(struct sn_builder *b, sn_opcode op, sn_type type, sn_ref x, sn_ref y);
sn_ref sn_build3(struct sn_builder *b, sn_opcode op, sn_type type, sn_ref x, sn_ref y, sn_ref z);

// From one scalar for each component; a single scalar is returned as it is.
sn_ref sn_build_vec(struct sn_builder *b, const sn_ref *scalars, uint32_t count);

// One element of any composite, and the composite with that element replaced. In the IR,
// composite_extract and composite_insert have one index, and never apply to a swizzlable vector.
sn_ref sn_build_extract(struct sn_builder *b, sn_ref composite, uint32_t index);
sn_ref sn_build_insert(struct sn_builder *b, sn_ref composite, uint32_t index, sn_ref element);

// A function's variable of this type.
sn_value sn_add_local(struct sn_module *m, sn_value function, sn_type type);

sn_value sn_build_deref_struct(struct sn_builder *b, sn_value parent, uint32_t member);
sn_value sn_build_deref_array(struct sn_builder *b, sn_value parent, sn_ref index);
// Whichever of the two suits the parent, with a constant index.
sn_value sn_build_deref_element(struct sn_builder *b, sn_value parent, uint32_t index);
sn_ref sn_build_load(struct sn_builder *b, sn_value pointer);
sn_value sn_build_store(struct sn_builder *b, sn_value pointer, sn_ref value);

// Opens a region, as sn_add_region does, and moves to the end of its first arm (for a switch, call
// sn_add_case). `selector` is none for a loop or a scope.
sn_region sn_build_region(struct sn_builder *b, sn_opcode op, sn_ref selector);

// Ends the cursor's block, which must be unfinished.
sn_value sn_build_jump(struct sn_builder *b, sn_opcode op, sn_region region);

// Moves to where the code after the region starts, past any phis.
void sn_cursor_after_region(struct sn_builder *b, sn_region region);

#endif
