// Algebraic rules: those of rules.txt, and the few that its language cannot say.
// docs/rules.md is their manual.
#ifndef SN_OPT_ALGEBRAIC_H
#define SN_OPT_ALGEBRAIC_H

#include "compiler/ir/ir.h"

// An sn_simplifier that applies the early rules, as sn_fold_and_rewrite does. They ask nothing
// about uses, so they serve while a function is still being built. Results are built through `b`,
// and so are simplified in turn. Inner matches that lose their last use are the caller's to delete.
sn_ref sn_apply_rules(struct sn_builder *b, const struct sn_expr *expr);

#endif
