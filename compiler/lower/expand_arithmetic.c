// Writes scalar arithmetic in the few operations that machines have; docs/lowering.md lists them.
// Needs scalarise-alu first, and leaves vectors and 64-bit numbers as they are.
//
// The formulas run as the builder's simplifier, so they may use one another, and what they build is
// folded at once. The algebraic rules apply too, but for those that would put an expanded operation
// together again. What becomes unused is left for dead-code. One walk; keeps the blocks.
//
// expand-unfused is the same for a machine that has no fma, and that reduces angles in its own way.
#include "compiler/lower/expand.h"
#include "compiler/lower/passes.h"
#include "compiler/opt/algebraic.h"
#include "compiler/opt/fold.h"

// Rules make clamps of minima, unordered comparisons of negations, and quotients of reciprocals.
static bool rules_might_rebuild(const struct sn_module *m, const struct sn_expr *expr) {
  switch (expr->op) {
  case SN_OP_FMIN:
  case SN_OP_FMAX:
  case SN_OP_UMIN:
  case SN_OP_UMAX:
  case SN_OP_SMIN:
  case SN_OP_SMAX:
  case SN_OP_LOGICAL_NOT:
  case SN_OP_FDIV:
    return true;
  case SN_OP_FMUL:
  case SN_OP_FNEGATE:
    return sn_op(m, expr->srcs[0].value) == SN_OP_FDIV ||
           sn_op(m, expr->srcs[expr->num_srcs - 1].value) == SN_OP_FDIV;
  default:
    return false;
  }
}

static bool is_narrow_scalar(sn_shape shape) {
  return sn_shape_components(shape) == 1 && sn_shape_bits(shape) <= 32;
}

static bool reads_narrow_scalars(const struct sn_module *m, const struct sn_expr *expr) {
  for (uint32_t i = 0; i < expr->num_srcs; i++) {
    if (!is_narrow_scalar(sn_ref_shape(m, expr->srcs[i])))
      return false;
  }
  return true;
}

static sn_ref expand_member(struct sn_builder *b, const struct sn_expr *extract) {
  struct sn_module *m = b->m;
  sn_ref srcs[2];
  if (sn_num_srcs(m, extract->srcs[0].value) - 1 >= SN_COUNT(srcs))
    return SN_NO_REF;
  struct sn_expr pair = sn_expr_of(m, extract->srcs[0].value, srcs);
  if (!is_narrow_scalar(sn_shape_of(m, extract->type)) || !reads_narrow_scalars(m, &pair))
    return SN_NO_REF;
  pair.type = extract->type;
  sn_ref member = sn_expand_float_pair(b, &pair, extract->literals[0]);
  return member.value ? member : sn_expand_integer_pair(b, &pair, extract->literals[0]);
}

static sn_ref expand(struct sn_builder *b, const struct sn_expr *expr, bool is_unfused) {
  if (is_unfused && (expr->op == SN_OP_SIN || expr->op == SN_OP_COS))
    return SN_NO_REF;
  if (expr->op == SN_OP_COMPOSITE_EXTRACT)
    return expand_member(b, expr);
  sn_ref packed = sn_expand_packing(b, expr);
  if (packed.value || !is_narrow_scalar(sn_shape_of(b->m, expr->type)) ||
      !reads_narrow_scalars(b->m, expr))
    return packed;
  sn_ref unfused = is_unfused ? sn_expand_unfused(b, expr) : SN_NO_REF;
  if (unfused.value)
    return unfused;
  bool of_floats = sn_shape_is_float(sn_ref_shape(b->m, expr->srcs[0]));
  return of_floats ? sn_expand_float(b, expr) : sn_expand_integer(b, expr);
}

static sn_ref simplify(struct sn_builder *b, const struct sn_expr *expr, bool is_unfused) {
  sn_ref result = sn_fold(b, expr);
  if (result.value || !expr->num_srcs || expr->op == SN_OP_VEC ||
      sn_op_is(expr->op, SN_NEVER_FOLDS))
    return result;
  uint32_t flags = b->flags;
  b->flags = expr->flags & (SN_RELAXED | SN_EXACT | SN_NON_UNIFORM);
  result = expand(b, expr, is_unfused);
  b->flags = flags;
  return result.value || rules_might_rebuild(b->m, expr) ? result : sn_apply_rules(b, expr);
}

static sn_ref simplify_fused(struct sn_builder *b, const struct sn_expr *expr) {
  return simplify(b, expr, false);
}

static sn_ref simplify_unfused(struct sn_builder *b, const struct sn_expr *expr) {
  return simplify(b, expr, true);
}

// An unordered comparison has become the negation of an ordered one.
static bool drop_negation(struct sn_module *m, sn_region branch) {
  sn_ref test = sn_src(m, branch, 0);
  if (sn_op(m, test.value) != SN_OP_LOGICAL_NOT || test.swizzle)
    return false;
  sn_set_src(m, branch, 0, sn_src(m, test.value, 0));
  sn_swap_arms(m, branch);
  return true;
}

static bool expand_all(struct sn_module *m, sn_simplifier *simplifier) {
  struct sn_builder b = {.m = m, .simplify = simplifier};
  bool changed = false;
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function) {
      sn_for_instrs (m, v, block) {
        sn_ref result = sn_refold(&b, v, &changed);
        if (result.value) {
          sn_replace_uses(m, v, result);
          sn_delete(m, v);
          changed = true;
        } else if (sn_op(m, v) == SN_OP_IF) {
          changed |= drop_negation(m, v);
        }
      }
    }
  }
  return changed;
}

bool sn_pass_expand_arithmetic(struct sn_module *m) {
  return expand_all(m, simplify_fused);
}

bool sn_pass_expand_unfused(struct sn_module *m) {
  return expand_all(m, simplify_unfused);
}
