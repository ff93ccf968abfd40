// Folding: what an expression is when its sources are constants, or were themselves just put
// together. It is the builder's simplifier, and needs no analysis.
#ifndef SN_OPT_FOLD_H
#define SN_OPT_FOLD_H

#include "compiler/ir/ir.h"

// An sn_simplifier.
sn_ref sn_fold(struct sn_builder *b, const struct sn_expr *expr);

// The same, and then the algebraic rules. They cost more than folding, and see little until
// variables are values, so only passes that visit finished code use this one.
sn_ref sn_fold_and_rewrite(struct sn_builder *b, const struct sn_expr *expr);

// Nothing with one of these traits is ever folded.
enum { SN_NEVER_FOLDS = SN_UNIQUE | SN_READS_POINTERS | SN_DEREF };

sn_ref sn_forward_swizzled(struct sn_module *m, sn_ref ref);

static inline bool sn_may_forward(const struct sn_module *m, sn_ref ref) {
  return ref.swizzle && sn_is(m, ref.value, SN_HAS_KNOWN_LANES);
}

// Copy propagation for one source: a swizzle of a constant becomes a constant, and one that reads
// a single source of a `vec` reads that source instead.
static inline sn_ref sn_forward(struct sn_module *m, sn_ref ref) {
  return sn_may_forward(m, ref) ? sn_forward_swizzled(m, ref) : ref;
}

void sn_forward_swizzled_sources(struct sn_module *m, sn_value v, bool *changed);

// Sets `changed` if it forwarded any.
static SN_ALWAYS_INLINE void sn_forward_sources(struct sn_module *m, sn_value v, bool *changed) {
  sn_for_srcs (m, use, v) {
    if (SN_UNLIKELY(sn_may_forward(m, sn_use_ref(m, use)))) {
      sn_forward_swizzled_sources(m, v, changed);
      return;
    }
  }
}

// Runs the builder's simplifier on an existing instruction, after forwarding its sources. Returns
// what it equals, or none. Sets `changed` if a source was forwarded.
static SN_ALWAYS_INLINE sn_ref sn_refold(struct sn_builder *b, sn_value v, bool *changed) {
  struct sn_module *m = b->m;
  sn_forward_sources(m, v, changed);
  if (sn_is(m, v, SN_NEVER_FOLDS) || sn_flags(m, v) & SN_DECORATED)
    return SN_NO_REF;
  uint32_t count = sn_num_srcs(m, v);
  sn_ref few[8];
  struct sn_expr expr =
      sn_expr_of(m, v, count <= SN_COUNT(few) ? few : sn_scratch(m->env, sn_ref, count));
  sn_cursor_before(b, v);
  return b->simplify(b, &expr);
}

#endif
