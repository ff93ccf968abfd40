// Cloning a module, and the copying compaction that is built on it.
//
// A copy lies in walk order with no dead node between the live ones. It keeps all that a pass can
// observe: the order of lists and of use lists, predecessor slots, and the order of indices, which
// it makes dense again. So a compile gives the same bytes wherever it compacts. Handles and cached
// analyses do not survive. Time is linear in the live nodes and the indices ever given out.
#ifndef SN_IR_COPY_H
#define SN_IR_COPY_H

#include "compiler/ir/module.h"

// Resets `to`, and takes scratch memory from its environment.
void sn_copy_module(struct sn_module *to, const struct sn_module *from);

// Leaves the old nodes in the spare's heap, for the caller to clear. A failure leaves `m` alone.
void sn_compact(struct sn_module *m, struct sn_module *spare);

bool sn_is_mostly_dead(const struct sn_module *m);

// True when the heap is too large for a cache and most of it is dead.
bool sn_worth_compacting(const struct sn_module *m);

#endif
