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
  return sn_op(m, v) == SN_OP_TRANSPOSE && sn_is_transparent(m, v) && sn_num_srcs(m, v) == 1;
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
  if (expr->num_srcs != (expr->op == SN_OP_TRANSPOSE ? 1 : 2))
    return SN_NO_REF;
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
