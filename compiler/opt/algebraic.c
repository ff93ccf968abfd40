// Applies the algebraic rules: the early ones for the builder, and either kind as a pass.
//
// Each pass is one walk, with one descent of a decision tree for each instruction. It deletes what
// its rewrites leave unused. The late rules count uses, so dead code should be gone before they
// run. Both keep the control flow.
#include "compiler/opt/algebraic_internal.h"
#include "compiler/opt/fold.h"
#include "compiler/opt/passes.h"

// tools/rules shows that rewriting ends; this bounds the stack on the way.
enum { MAX_RULE_DEPTH = 8 };

static SN_ALWAYS_INLINE sn_ref try_candidates(struct sn_builder *b, const struct sn_expr *expr,
                                              uint32_t list) {
  for (; list && (list = sn_probe_candidates(b->m, expr->srcs, list)); list++) {
    sn_ref result = sn_try_rule(b, expr, sn_candidates[list]);
    if (result.value)
      return result;
  }
  return SN_NO_REF;
}

static bool is_linear(sn_opcode op) {
  return op == SN_OP_DOT || op == SN_OP_TRANSPOSE || op == SN_OP_MATRIX_TIMES_VECTOR ||
         op == SN_OP_VECTOR_TIMES_MATRIX;
}

// Only the first and last sources are asked: a cast in the middle of a clamp is rare.
static bool reads_cast(const struct sn_module *m, const struct sn_expr *expr) {
  return sn_op(m, expr->srcs[0].value) == SN_OP_BITCAST ||
         sn_op(m, expr->srcs[expr->num_srcs - 1].value) == SN_OP_BITCAST;
}

static SN_OUT_OF_LINE sn_ref rewrite(struct sn_builder *b, const struct sn_expr *expr,
                                     uint32_t list) {
  // Few operations may compute a specialisation constant.
  if (b->rule_depth == MAX_RULE_DEPTH || expr->flags & SN_NON_UNIFORM ||
      sn_block_role(b->m, b->block) == SN_ROLE_LIST)
    return SN_NO_REF;
  b->rule_depth++;
  sn_ref result = reads_cast(b->m, expr) ? sn_drop_sign_casts(b, expr) : SN_NO_REF;
  if (!result.value)
    result = try_candidates(b, expr, list);
  if (!result.value && is_linear(expr->op))
    result = sn_simplify_linear(b, expr);
  b->rule_depth--;
  return result;
}

sn_ref sn_apply_rules(struct sn_builder *b, const struct sn_expr *expr) {
  if (expr->num_srcs - 1 >= SN_MAX_TERM_SRCS)
    return SN_NO_REF;
  uint32_t list = sn_early_candidates(b->m, expr);
  list = list ? sn_probe_candidates(b->m, expr->srcs, list) : 0;
  return list || reads_cast(b->m, expr) || is_linear(expr->op) ? rewrite(b, expr, list) : SN_NO_REF;
}

// ---- The passes ----

static sn_ref apply_late_rules(struct sn_builder *b, const struct sn_expr *expr) {
  switch (expr->op) {
  case SN_OP_BITCAST:
    return sn_absorb_sign_cast(b, expr);
  case SN_OP_VEC:
    return sn_merge_lanes(b, expr);
  case SN_OP_COMPOSITE_CONSTRUCT:
    return sn_find_transpose(b, expr);
  case SN_OP_MATRIX_TIMES_MATRIX:
    return sn_merge_transposes(b, expr);
  case SN_OP_TRANSPOSE:
  case SN_OP_MATRIX_TIMES_VECTOR:
  case SN_OP_VECTOR_TIMES_MATRIX:
    return sn_simplify_linear(b, expr); // for the transposes that this walk has made
  default: {
    bool may_splat = expr->srcs[0].swizzle | expr->srcs[expr->num_srcs - 1].swizzle;
    sn_ref result =
        may_splat && sn_op_is(expr->op, SN_LANEWISE) ? sn_sink_splats(b, expr) : SN_NO_REF;
    return result.value ? result : try_candidates(b, expr, sn_late_candidates(b->m, expr));
  }
  }
}

// Arithmetic that rules may match, and delete. All of it precedes its users in a walk.
static bool is_arithmetic(const struct sn_module *m, sn_value v) {
  return !sn_is(m, v, SN_UNIQUE | SN_READS_POINTERS | SN_DEREF | SN_SIDE_EFFECT | SN_CONVERGENT) &&
         !sn_op_reads(sn_op(m, v)) && sn_is_transparent(m, v);
}

static void delete_unused(struct sn_module *m, struct sn_values *stack, sn_value first) {
  sn_push(m->env, stack, first);
  while (stack->count) {
    sn_value v = sn_pop(stack);
    if (sn_is_used(m, v) || !is_arithmetic(m, v) ||
        sn_block_role(m, sn_block_of(m, v)) == SN_ROLE_LIST)
      continue;
    for (uint32_t i = 0; i < sn_num_srcs(m, v); i++)
      sn_push(m->env, stack, sn_src_value(m, v, i));
    sn_delete(m, v);
  }
}

// An index is read as signed, whatever its type says.
static bool drop_index_cast(struct sn_module *m, struct sn_values *stack, sn_value deref) {
  sn_ref cast = sn_src(m, deref, 1);
  sn_ref index = sn_without_sign_cast(m, cast);
  if (index.value == cast.value || sn_shape_bits(sn_ref_shape(m, index)) < 32)
    return false;
  sn_set_src(m, deref, 1, index);
  delete_unused(m, stack, cast.value);
  return true;
}

static SN_ALWAYS_INLINE bool rewrite_instr(struct sn_builder *b, struct sn_values *stack,
                                           sn_value v, sn_simplifier *rules) {
  struct sn_module *m = b->m;
  if (sn_num_srcs(m, v) - 1 >= SN_MAX_COMPONENTS || !is_arithmetic(m, v))
    return false;
  sn_ref srcs[SN_MAX_COMPONENTS];
  struct sn_expr expr = sn_expr_of(m, v, srcs);
  sn_cursor_before(b, v);
  sn_ref result = rules(b, &expr);
  if (!result.value)
    return false;
  sn_replace_uses(m, v, result);
  delete_unused(m, stack, v);
  return true;
}

static SN_ALWAYS_INLINE bool run_rules(struct sn_module *m, bool late) {
  struct sn_builder b = {.m = m, .simplify = late ? sn_fold_and_rewrite : sn_apply_rules};
  struct sn_values stack = {0};
  bool changed = false;
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function) {
      sn_for_instrs (m, v, block) {
        if (late && sn_op(m, v) == SN_OP_DEREF_ARRAY)
          changed |= drop_index_cast(m, &stack, v);
        else
          changed |= rewrite_instr(&b, &stack, v, late ? apply_late_rules : sn_apply_rules);
      }
    }
  }
  return changed;
}

bool sn_pass_rules(struct sn_module *m) {
  return run_rules(m, false);
}

bool sn_pass_late_rules(struct sn_module *m) {
  return run_rules(m, true);
}
