// Rules of linear algebra. They pick components or touch matrices, which rules.txt cannot.
#include "compiler/analysis/capabilities.h"
#include "compiler/opt/algebraic_internal.h"
#include "compiler/opt/fold.h"

// dot(x, (0, 1, 0)) is x.y.
static sn_ref dot_with_unit(struct sn_module *m, const struct sn_expr *expr, sn_ref x,
                            sn_ref unit) {
  sn_shape shape = sn_ref_shape(m, x);
  if (!sn_is_constant(m, unit.value) || sn_ref_shape(m, unit) != shape ||
      sn_shape_scalar(shape) != sn_shape_of(m, expr->type))
    return SN_NO_REF;
  sn_ref picked = SN_NO_REF;
  for (uint32_t i = 0; i < sn_shape_components(shape); i++) {
    uint32_t key = sn_constant_key(m, sn_component(m, unit, i));
    if (key == SN_KEY_ZERO)
      continue;
    if (key != SN_KEY_ONE || picked.value)
      return SN_NO_REF;
    picked = sn_component(m, x, i);
  }
  bool allowed = sn_floats_allow(m, SN_FREE_FINITE | SN_FREE_UNSIGNED_ZERO, expr->flags);
  return allowed && !sn_is_storage_only(m, shape) ? sn_forward(m, picked) : SN_NO_REF;
}

static bool is_transpose(const struct sn_module *m, sn_value v) {
  return sn_op(m, v) == SN_OP_TRANSPOSE && sn_is_transparent(m, v);
}

// transpose(a) * v is v * a, and the other way about.
static sn_ref product_with_transpose(struct sn_builder *b, const struct sn_expr *expr,
                                     uint32_t slot, sn_opcode mirrored) {
  sn_value matrix = expr->srcs[slot].value;
  if (!is_transpose(b->m, matrix))
    return SN_NO_REF;
  sn_ref srcs[2];
  srcs[slot] = expr->srcs[!slot];
  srcs[!slot] = sn_src(b->m, matrix, 0);
  struct sn_expr product = *expr;
  product.op = mirrored;
  product.flags = sn_join_flags(expr->flags, sn_flags(b->m, matrix));
  product.srcs = srcs;
  // A device may sum the two forms in different orders.
  bool allowed = sn_floats_allow(b->m, SN_FREE_REASSOCIATION, product.flags);
  return allowed ? sn_build(b, &product) : SN_NO_REF;
}

sn_ref sn_simplify_linear(struct sn_builder *b, const struct sn_expr *expr) {
  struct sn_module *m = b->m;
  const sn_ref *srcs = expr->srcs;
  switch (expr->op) {
  case SN_OP_DOT: {
    uint32_t slot = sn_is_constant(m, srcs[1].value);
    return dot_with_unit(m, expr, srcs[!slot], srcs[slot]);
  }
  case SN_OP_TRANSPOSE: {
    sn_ref original = is_transpose(m, srcs[0].value) ? sn_src(m, srcs[0].value, 0) : SN_NO_REF;
    return sn_type_of(m, original.value) == expr->type ? original : SN_NO_REF;
  }
  case SN_OP_MATRIX_TIMES_VECTOR:
    return product_with_transpose(b, expr, 0, SN_OP_VECTOR_TIMES_MATRIX);
  case SN_OP_VECTOR_TIMES_MATRIX:
    return product_with_transpose(b, expr, 1, SN_OP_MATRIX_TIMES_VECTOR);
  default:
    return SN_NO_REF;
  }
}

// ---- Late ----

// Is it a `vec` that goes when the matrices made of it do?
static bool is_gathered_column(const struct sn_module *m, sn_value v) {
  enum { MAX_USES = 4 };
  if (sn_op(m, v) != SN_OP_VEC || !sn_is_transparent(m, v))
    return false;
  uint32_t uses = 0;
  sn_for_uses (m, use, v) {
    sn_type type = sn_type_of(m, sn_user(m, use));
    if (++uses > MAX_USES || sn_op(m, sn_user(m, use)) != SN_OP_COMPOSITE_CONSTRUCT ||
        sn_op(m, type) != SN_OP_TYPE_MATRIX)
      return false;
  }
  return true;
}

// One row of a matrix of such columns, if all of it comes from one vector.
static sn_ref gathered_row(const struct sn_module *m, const struct sn_expr *expr, uint32_t row) {
  sn_value vector = SN_NO_VALUE;
  uint32_t lanes = 0;
  for (uint32_t column = 0; column < expr->num_srcs; column++) {
    sn_ref part = sn_src(m, expr->srcs[column].value, sn_ref_lane(expr->srcs[column], row));
    if (!part.swizzle || (vector && part.value != vector))
      return SN_NO_REF;
    vector = part.value;
    lanes |= sn_ref_lane(part, 0) << 2 * column;
  }
  return sn_swizzled(m, sn_whole(vector), sn_make_swizzle(lanes, expr->num_srcs));
}

static sn_type transposed_type(struct sn_module *m, sn_type matrix) {
  sn_shape column = sn_shape_of(m, sn_src_value(m, matrix, 0));
  sn_ref row = sn_whole(sn_shape_type(m, sn_shape_resized(column, sn_literal(m, matrix, 0))));
  return sn_intern(m, &(struct sn_expr){.op = SN_OP_TYPE_MATRIX,
                                        .num_srcs = 1,
                                        .srcs = &row,
                                        .num_literals = 1,
                                        .literals = &(uint32_t){sn_shape_components(column)}});
}

// Builds the expression with the transposed type, and its transpose.
static sn_ref build_transposed(struct sn_builder *b, struct sn_expr expr) {
  sn_type type = expr.type;
  expr.type = transposed_type(b->m, type);
  sn_ref inner = sn_build(b, &expr);
  return sn_build(b, &(struct sn_expr){.op = SN_OP_TRANSPOSE,
                                       .flags = expr.flags & SN_RELAXED,
                                       .type = type,
                                       .num_srcs = 1,
                                       .srcs = &inner});
}

sn_ref sn_find_transpose(struct sn_builder *b, const struct sn_expr *expr) {
  struct sn_module *m = b->m;
  if (sn_op(m, expr->type) != SN_OP_TYPE_MATRIX)
    return SN_NO_REF;
  sn_ref rows[SN_MAX_COMPONENTS];
  struct sn_expr by_rows = *expr;
  by_rows.srcs = rows;
  by_rows.num_srcs = sn_ref_components(m, expr->srcs[0]);
  for (uint32_t i = 0; i < expr->num_srcs; i++) {
    if (!is_gathered_column(m, expr->srcs[i].value))
      return SN_NO_REF;
    by_rows.flags = sn_join_flags(by_rows.flags, sn_flags(m, expr->srcs[i].value));
  }
  for (uint32_t i = 0; i < by_rows.num_srcs; i++) {
    rows[i] = gathered_row(m, expr, i);
    if (!rows[i].value)
      return SN_NO_REF;
  }
  return build_transposed(b, by_rows);
}

sn_ref sn_merge_transposes(struct sn_builder *b, const struct sn_expr *expr) {
  struct sn_module *m = b->m;
  sn_ref srcs[2];
  struct sn_expr product = *expr;
  product.srcs = srcs;
  bool frees_one = false;
  for (uint32_t i = 0; i < SN_COUNT(srcs); i++) {
    sn_value factor = expr->srcs[i].value;
    if (!is_transpose(m, factor))
      return SN_NO_REF;
    srcs[!i] = sn_src(m, factor, 0);
    product.flags = sn_join_flags(product.flags, sn_flags(m, factor));
    frees_one |= sn_is_used_once(m, factor);
  }
  bool allowed = frees_one && sn_floats_allow(m, SN_FREE_REASSOCIATION, product.flags);
  return allowed ? build_transposed(b, product) : SN_NO_REF;
}
