// Marking, for a heap that finds its dead nodes by elimination.
#ifndef SN_IR_COLLECT_H
#define SN_IR_COLLECT_H

#include "compiler/ir/module.h"

// Marks every node that the module can reach, in time linear in their number. Between passes only:
// a pass may hold nodes that are in no list.
void sn_mark_module(struct sn_module *m);

#endif
