#include "compiler/opt/fold.h"

#include "compiler/opt/algebraic.h"
#include "compiler/opt/evaluate.h"
#include "compiler/opt/passes.h"

// A value that must keep its own instruction, and that no fold may look through.
static bool is_opaque(const struct sn_module *m, sn_value v) {
  return sn_flags(m, v) & (SN_DECORATED | SN_NON_UNIFORM);
}

static bool is_undef(const struct sn_module *m, sn_ref ref) {
  return sn_op(m, ref.value) == SN_OP_UNDEF;
}

// One reference for all these scalars, if they come from one value or are all constant. An
// undefined one takes whatever suits.
static sn_ref gather(struct sn_module *m, const sn_ref *scalars, uint32_t count) {
  sn_shape shape = sn_shape_resized(sn_shape_of(m, scalars[0].value), count);
  sn_value source = SN_NO_VALUE;
  uint64_t bits[SN_MAX_COMPONENTS] = {0};
  bool has_constant = false;
  for (uint32_t i = 0; i < count; i++) {
    if (sn_scalar_constant(m, scalars[i], &bits[i]))
      has_constant = true;
    else if (!is_undef(m, scalars[i]) && source && source != scalars[i].value)
      return SN_NO_REF;
    else if (!is_undef(m, scalars[i]))
      source = scalars[i].value;
  }
  if (!source)
    return sn_whole(has_constant ? sn_constant(m, shape, bits)
                                 : sn_undef(m, sn_shape_type(m, shape)));
  if (has_constant)
    return SN_NO_REF;
  uint32_t lanes = 0;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t lane =
        is_undef(m, scalars[i]) ? i % sn_components(m, source) : sn_ref_lane(scalars[i], 0);
    lanes |= lane << 2 * i;
  }
  return sn_swizzled(m, sn_whole(source), sn_make_swizzle(lanes, count));
}

sn_ref sn_forward_swizzled(struct sn_module *m, sn_ref ref) {
  // A vec's sources were forwarded when it was made or last visited, so one step is enough.
  sn_opcode op = sn_op(m, ref.value);
  bool is_vec = op == SN_OP_VEC && !is_opaque(m, ref.value);
  if (!is_vec && op != SN_OP_UNDEF && !sn_is_constant(m, ref.value))
    return ref;
  sn_ref scalars[SN_MAX_COMPONENTS] = {0};
  uint32_t count = ref.swizzle >> 8;
  for (uint32_t i = 0; i < count; i++)
    scalars[i] = is_vec ? sn_src(m, ref.value, sn_ref_lane(ref, i)) : sn_component(m, ref, i);
  sn_ref gathered = gather(m, scalars, count);
  return gathered.value ? gathered : ref;
}

static sn_ref fold_vec(struct sn_builder *b, const struct sn_expr *expr) {
  sn_ref scalars[SN_MAX_COMPONENTS] = {0};
  bool forwarded = false;
  for (uint32_t i = 0; i < expr->num_srcs; i++) {
    scalars[i] = sn_forward(b->m, expr->srcs[i]);
    forwarded |= !sn_same_ref(scalars[i], expr->srcs[i]);
  }
  sn_ref gathered = gather(b->m, scalars, expr->num_srcs);
  if (gathered.value || !forwarded)
    return gathered;
  struct sn_expr simpler = *expr;
  simpler.srcs = scalars;
  return sn_whole(sn_emit(b, &simpler));
}

// How far an extraction looks back through insertions at other indices. One that gets no further
// stays as it is: moved up by this much, it would be folded again, and so walk the whole chain.
enum { MAX_INSERTS_SKIPPED = 128 };

static sn_ref fold_extract(struct sn_builder *b, const struct sn_expr *expr) {
  struct sn_module *m = b->m;
  uint32_t index = expr->literals[0];
  sn_value whole = expr->srcs[0].value;
  for (uint32_t steps = 0; sn_op(m, whole) == SN_OP_COMPOSITE_INSERT && !is_opaque(m, whole) &&
                           sn_num_literals(m, whole) == 1;
       steps++) {
    if (steps == MAX_INSERTS_SKIPPED)
      return SN_NO_REF;
    if (sn_literal(m, whole, 0) == index)
      return sn_src(m, whole, 0);
    whole = sn_src_value(m, whole, 1);
  }
  switch (is_opaque(m, whole) ? SN_OP_NONE : sn_op(m, whole)) {
  case SN_OP_COMPOSITE_CONSTRUCT:
  case SN_OP_CONSTANT_COMPOSITE:
  case SN_OP_SPEC_CONSTANT_COMPOSITE:
    // A cooperative matrix is filled from one source, and a long vector from shorter ones.
    if (index < sn_num_srcs(m, whole) &&
        sn_num_srcs(m, whole) == sn_num_elements(m, sn_type_of(m, whole)))
      return sn_src(m, whole, index);
    break;
  case SN_OP_CONSTANT_NULL:
    return sn_whole(sn_null(m, expr->type));
  case SN_OP_UNDEF:
    return sn_whole(sn_undef(m, expr->type));
  default:
    break;
  }
  if (whole == expr->srcs[0].value)
    return SN_NO_REF;
  sn_ref source = sn_whole(whole);
  struct sn_expr earlier = *expr;
  earlier.srcs = &source;
  return sn_whole(sn_emit(b, &earlier));
}

// A composite of constants is a constant, and one of another's elements, in order, is that one.
static sn_ref fold_construct(struct sn_module *m, const struct sn_expr *expr) {
  if (!expr->num_srcs || expr->num_srcs != sn_num_elements(m, expr->type))
    return SN_NO_REF;
  sn_value first = expr->srcs[0].value;
  bool extracted = sn_op(m, first) == SN_OP_COMPOSITE_EXTRACT;
  sn_value original = extracted ? sn_src_value(m, first, 0) : SN_NO_VALUE;
  bool copies = sn_type_of(m, original) == expr->type;
  bool constant = true;
  for (uint32_t i = 0; i < expr->num_srcs && (copies || constant); i++) {
    sn_ref src = expr->srcs[i];
    constant &= !src.swizzle && sn_is(m, src.value, SN_CONSTANT);
    copies = copies && !src.swizzle && sn_op(m, src.value) == SN_OP_COMPOSITE_EXTRACT &&
             sn_src_value(m, src.value, 0) == original && sn_num_literals(m, src.value) == 1 &&
             sn_literal(m, src.value, 0) == i;
  }
  if (!constant)
    return copies ? sn_whole(original) : SN_NO_REF;
  return sn_whole(sn_intern(m, &(struct sn_expr){.op = SN_OP_CONSTANT_COMPOSITE,
                                                 .type = expr->type,
                                                 .num_srcs = expr->num_srcs,
                                                 .srcs = expr->srcs}));
}

static sn_ref fold_select(struct sn_builder *b, const struct sn_expr *expr) {
  struct sn_module *m = b->m;
  const sn_ref *srcs = expr->srcs;
  if (sn_same_ref(srcs[1], srcs[2]) || is_undef(m, srcs[2]))
    return srcs[1];
  if (is_undef(m, srcs[1]))
    return srcs[2];
  if (!sn_is_constant(m, srcs[0].value))
    return SN_NO_REF;
  uint32_t count = sn_ref_components(m, srcs[0]);
  if (count == 1)
    return srcs[sn_constant_bits(m, srcs[0], 0) ? 1 : 2];
  if (sn_ref_components(m, srcs[1]) != count || sn_ref_components(m, srcs[2]) != count)
    return SN_NO_REF;
  sn_ref scalars[SN_MAX_COMPONENTS];
  for (uint32_t i = 0; i < count; i++)
    scalars[i] = sn_component(m, srcs[sn_constant_bits(m, srcs[0], i) ? 1 : 2], i);
  return sn_build_vec(b, scalars, count);
}

static sn_ref fold_dynamic_index(struct sn_builder *b, const struct sn_expr *expr) {
  uint64_t index;
  if (!sn_scalar_constant(b->m, expr->srcs[expr->num_srcs - 1], &index) ||
      index >= sn_ref_components(b->m, expr->srcs[0]))
    return SN_NO_REF;
  if (expr->op == SN_OP_VECTOR_EXTRACT_DYNAMIC)
    return sn_component(b->m, expr->srcs[0], index);
  return sn_build_insert(b, expr->srcs[0], index, expr->srcs[1]);
}

static SN_ALWAYS_INLINE bool all_constant(const struct sn_module *m, const struct sn_expr *expr) {
  for (uint32_t i = 0; i < expr->num_srcs; i++) {
    if (!sn_is_constant(m, expr->srcs[i].value))
      return false;
  }
  return true;
}

static SN_OUT_OF_LINE sn_ref fold(struct sn_builder *b, const struct sn_expr *expr) {
  struct sn_module *m = b->m;
  if (all_constant(m, expr)) {
    sn_value constant = sn_evaluate(m, expr);
    if (constant)
      return sn_whole(constant);
  }
  if (expr->flags & SN_NON_UNIFORM)
    return SN_NO_REF;
  switch (expr->op) {
  case SN_OP_MOV:
    return expr->srcs[0];
  case SN_OP_VEC:
    return fold_vec(b, expr);
  case SN_OP_COMPOSITE_EXTRACT:
    return fold_extract(b, expr);
  case SN_OP_COMPOSITE_CONSTRUCT:
    return fold_construct(m, expr);
  case SN_OP_SELECT:
    return fold_select(b, expr);
  case SN_OP_VECTOR_EXTRACT_DYNAMIC:
  case SN_OP_VECTOR_INSERT_DYNAMIC:
    return fold_dynamic_index(b, expr);
  default:
    return SN_NO_REF;
  }
}

// Most expressions are arithmetic on a value that is not constant, and end here.
static SN_ALWAYS_INLINE bool may_fold(const struct sn_module *m, const struct sn_expr *expr) {
  return sn_op_is(expr->op, SN_ROUTES) || all_constant(m, expr);
}

sn_ref sn_fold(struct sn_builder *b, const struct sn_expr *expr) {
  return !sn_op_is(expr->op, SN_NEVER_FOLDS) && may_fold(b->m, expr) ? fold(b, expr) : SN_NO_REF;
}

static SN_OUT_OF_LINE sn_ref fold_or_rewrite(struct sn_builder *b, const struct sn_expr *expr) {
  sn_ref simpler = fold(b, expr);
  if (simpler.value || expr->flags & SN_NON_UNIFORM || expr->op == SN_OP_VEC ||
      expr->op == SN_OP_COMPOSITE_EXTRACT)
    return simpler;
  return sn_apply_rules(b, expr);
}

sn_ref sn_fold_and_rewrite(struct sn_builder *b, const struct sn_expr *expr) {
  if (sn_op_is(expr->op, SN_NEVER_FOLDS))
    return SN_NO_REF;
  if (may_fold(b->m, expr))
    return fold_or_rewrite(b, expr);
  return expr->flags & SN_NON_UNIFORM ? SN_NO_REF : sn_apply_rules(b, expr);
}

void sn_forward_swizzled_sources(struct sn_module *m, sn_value v, bool *changed) {
  sn_for_srcs (m, use, v) {
    sn_ref src = sn_use_ref(m, use);
    sn_ref forwarded = sn_forward(m, src);
    if (!sn_same_ref(src, forwarded)) {
      sn_set_use(m, use, forwarded);
      *changed = true;
    }
  }
}

bool sn_pass_fold(struct sn_module *m) {
  struct sn_builder b = {.m = m, .simplify = sn_fold};
  bool changed = false;
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function) {
      sn_for_instrs (m, v, block) {
        sn_ref simpler = sn_refold(&b, v, &changed);
        if (simpler.value) {
          sn_replace_uses(m, v, simpler);
          sn_delete(m, v);
          changed = true;
        }
      }
    }
  }
  return changed;
}
