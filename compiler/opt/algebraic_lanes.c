// Late rules that change how many lanes an operation has, whichever lanewise operation it is.
//
//   vec(f(a.x), f(a.y))  ->  f(a.xy)          f(a.xxx, b.xxx)  ->  f(a, b).xxx
#include "compiler/analysis/capabilities.h"
#include "compiler/opt/algebraic_internal.h"
#include "compiler/opt/fold.h"

enum { MAX_MERGED_DEPTH = 4 };

// ---- Merging ----

struct lanes {
  sn_ref items[SN_MAX_COMPONENTS];
  uint32_t count;
};

static struct lanes sources_at(const struct sn_module *m, const struct lanes *lanes,
                               uint32_t slot) {
  struct lanes srcs = {.count = lanes->count};
  for (uint32_t i = 0; i < lanes->count; i++)
    srcs.items[i] = sn_src(m, lanes->items[i].value, slot);
  return srcs;
}

// Are they one scalar operation on the same types, each with no other use?
static bool are_alike(const struct sn_module *m, sn_block block, const struct lanes *lanes) {
  sn_value first = lanes->items[0].value;
  if (!sn_is(m, first, SN_LANEWISE) || sn_components(m, first) != 1)
    return false;
  for (uint32_t i = 0; i < lanes->count; i++) {
    sn_value v = lanes->items[i].value;
    if (sn_op(m, v) != sn_op(m, first) || !sn_is_used_once(m, v) || sn_block_of(m, v) != block ||
        (sn_flags(m, v) & ~SN_NAMED) != (sn_flags(m, first) & (SN_RELAXED | SN_EXACT)))
      return false;
    for (uint32_t slot = 0; slot < sn_num_srcs(m, v); slot++) {
      sn_ref src = sn_src(m, v, slot);
      sn_shape shape = sn_ref_shape(m, src);
      if (shape != sn_ref_shape(m, sn_src(m, first, slot)) || !sn_shape_components(shape) ||
          !sn_is_transparent(m, src.value) || sn_is_storage_only(m, shape))
        return false;
    }
  }
  return true;
}

// The most instructions that making a vector of the lanes can add. The extractions that they need
// now are taken to stay.
static int cost_of_vector(const struct sn_module *m, const struct lanes *lanes) {
  sn_value first = lanes->items[0].value;
  bool constant = true;
  bool whole = sn_components(m, first) == lanes->count;
  for (uint32_t i = 0; i < lanes->count; i++) {
    constant &= sn_is_constant(m, lanes->items[i].value);
    whole &= lanes->items[i].value == first && sn_ref_lane(lanes->items[i], 0) == i;
  }
  return !constant && !whole;
}

// What merging the lanes' operations would add, in place of gathering them.
static int cost_of_merging(const struct sn_builder *b, const struct lanes *lanes, uint32_t depth) {
  if (depth == MAX_MERGED_DEPTH || !are_alike(b->m, b->block, lanes))
    return 1;
  int cost = 1 - (int)lanes->count;
  for (uint32_t slot = 0; slot < sn_num_srcs(b->m, lanes->items[0].value); slot++) {
    struct lanes srcs = sources_at(b->m, lanes, slot);
    cost += cost_of_vector(b->m, &srcs) ? cost_of_merging(b, &srcs, depth + 1) : 0;
  }
  return SN_MIN(cost, 1);
}

static sn_ref build_vector(struct sn_builder *b, const struct lanes *lanes, uint32_t depth) {
  struct sn_module *m = b->m;
  if (cost_of_merging(b, lanes, depth) > 0)
    return sn_build_vec(b, lanes->items, lanes->count);
  sn_value first = lanes->items[0].value;
  sn_ref srcs[SN_MAX_TERM_SRCS];
  struct sn_expr merged = sn_expr_of(m, first, srcs);
  merged.type = sn_shape_type(m, sn_shape_resized(sn_shape_of(m, first), lanes->count));
  for (uint32_t slot = 0; slot < merged.num_srcs; slot++) {
    struct lanes parts = sources_at(m, lanes, slot);
    srcs[slot] = build_vector(b, &parts, depth + 1);
  }
  return sn_build(b, &merged);
}

sn_ref sn_merge_lanes(struct sn_builder *b, const struct sn_expr *expr) {
  struct lanes lanes = {.count = expr->num_srcs};
  memcpy(lanes.items, expr->srcs, expr->num_srcs * sizeof *expr->srcs);
  return cost_of_merging(b, &lanes, 0) > 0 ? SN_NO_REF : build_vector(b, &lanes, 0);
}

// ---- Splats ----

static bool is_splat_constant(const struct sn_module *m, sn_ref ref) {
  bool is_splat = sn_is_constant(m, ref.value);
  for (uint32_t i = 1; is_splat && i < sn_ref_components(m, ref); i++)
    is_splat = sn_constant_bits(m, ref, i) == sn_constant_bits(m, ref, 0);
  return is_splat;
}

sn_ref sn_sink_splats(struct sn_builder *b, const struct sn_expr *expr) {
  struct sn_module *m = b->m;
  sn_shape shape = sn_shape_of(m, expr->type);
  if (sn_shape_components(shape) < 2)
    return SN_NO_REF;
  // The result needs a splat, so one must go.
  bool frees_splat = false;
  for (uint32_t i = 0; i < expr->num_srcs; i++) {
    sn_ref src = expr->srcs[i];
    if (src.swizzle && sn_components(m, src.value) == 1)
      frees_splat |= sn_is_used_once(m, src.value) && sn_paid_swizzle(m, src, expr->op);
    else if (!is_splat_constant(m, src))
      return SN_NO_REF;
  }
  if (!frees_splat || sn_is_storage_only(m, shape))
    return SN_NO_REF;
  sn_ref srcs[SN_MAX_TERM_SRCS];
  for (uint32_t i = 0; i < expr->num_srcs; i++)
    srcs[i] = sn_forward(m, sn_component(m, expr->srcs[i], 0));
  struct sn_expr scalar = *expr;
  scalar.type = sn_shape_type(m, sn_shape_scalar(shape));
  scalar.srcs = srcs;
  return sn_splat(m, sn_build(b, &scalar), sn_shape_components(shape));
}
