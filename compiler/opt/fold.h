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

// Copy propagation for one source: a swizzle of a constant becomes a constant, and one that reads
// a single source of a `vec` reads that source instead.
static inline sn_ref sn_forward(struct sn_module *m, sn_ref ref) {
  return ref.swizzle ? sn_forward_swizzled(m, ref) : ref;
}

// Sets `changed` if it forwarded any.
static inline void sn_forward_sources(struct sn_module *m, sn_value v, bool *changed) {
  sn_for_srcs (m, use, v) {
    sn_ref src = sn_use_ref(m, use);
    sn_ref forwarded = sn_forward(m, src);
    if (!sn_same_ref(src, forwarded)) {
      sn_set_use(m, use, forwarded);
      *changed = true;
    }
  }
}

// Runs the builder's simplifier on an existing instruction, after forwarding its sources. Returns
// what it equals, or none. Sets `changed` if a source was forwarded.
sn_ref sn_refold(struct sn_builder *b, sn_value v, bool *changed);

#endif
