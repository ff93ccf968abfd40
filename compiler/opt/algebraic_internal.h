// What the files of the algebraic rules share.
#ifndef SN_OPT_ALGEBRAIC_INTERNAL_H
#define SN_OPT_ALGEBRAIC_INTERNAL_H

#include "compiler/opt/algebraic.h"
#include "compiler/opt/algebraic_table.h"

// May a rule look at how this value was made?
static inline bool sn_is_transparent(const struct sn_module *m, sn_value v) {
  return !(sn_flags(m, v) & (SN_DECORATED | SN_NON_UNIFORM));
}

// The flags of what replaces two instructions: relaxed if both were, and exact if either was.
static inline uint32_t sn_join_flags(uint32_t a, uint32_t b) {
  return (a & b & SN_RELAXED) | ((a | b) & SN_EXACT);
}

static inline sn_shape sn_shape_signless(sn_shape shape) {
  return sn_shape_is_int(shape) ? (shape & 31) | SN_BASE_UINT << 5 : shape;
}

// May a rule on floats that needs these freedoms replace instructions with these joined flags?
bool sn_floats_allow(struct sn_module *m, uint32_t needs, uint32_t flags);

// The swizzle that the SPIR-V writer spends an instruction on, for this source; 0 if there is none.
uint32_t sn_paid_swizzle(const struct sn_module *m, sn_ref ref, sn_opcode user);

// 1 if giving `user` this source would add an instruction to the output, and otherwise 0.
uint32_t sn_swizzle_cost(const struct sn_module *m, sn_ref ref, sn_opcode user);

// algebraic_signs.c. The last retypes the source of a bitcast, if that has no other use.
sn_ref sn_without_sign_cast(const struct sn_module *m, sn_ref ref);
sn_ref sn_drop_sign_casts(struct sn_builder *b, const struct sn_expr *expr);
sn_ref sn_absorb_sign_cast(struct sn_builder *b, const struct sn_expr *expr);

// algebraic_linear.c
sn_ref sn_simplify_linear(struct sn_builder *b, const struct sn_expr *expr);
// For a composite_construct that transposes a matrix component by component, as Slang writes it.
sn_ref sn_find_transpose(struct sn_builder *b, const struct sn_expr *expr);
// For a product of two transposes.
sn_ref sn_merge_transposes(struct sn_builder *b, const struct sn_expr *expr);

// algebraic_lanes.c. The first is for a `vec`, and the second for any lanewise operation.
sn_ref sn_merge_lanes(struct sn_builder *b, const struct sn_expr *expr);
sn_ref sn_sink_splats(struct sn_builder *b, const struct sn_expr *expr);

#endif
