// What the files of expand-arithmetic share. A formula may use any operation, since the builder
// expands what it is given in turn.
#ifndef SN_LOWER_EXPAND_H
#define SN_LOWER_EXPAND_H

#include "compiler/lower/formulas.h"

// Each returns none for an operation that is not its own, or that machines have.
sn_ref sn_expand_float(struct sn_builder *b, const struct sn_expr *expr);
sn_ref sn_expand_integer(struct sn_builder *b, const struct sn_expr *expr);
sn_ref sn_expand_packing(struct sn_builder *b, const struct sn_expr *expr);

// The formulas that differ on a machine without an fma; none for any other operation.
sn_ref sn_expand_unfused(struct sn_builder *b, const struct sn_expr *expr);

// One member of an operation that gives two.
sn_ref sn_expand_float_pair(struct sn_builder *b, const struct sn_expr *pair, uint32_t member);
sn_ref sn_expand_integer_pair(struct sn_builder *b, const struct sn_expr *pair, uint32_t member);

#endif
