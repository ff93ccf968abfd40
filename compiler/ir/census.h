// Counts a module's live nodes by walking them, for sinter_count_nodes.
//
//   sn_instr    the header of each instruction, note, case label and holder of phi sources
//   sn_src      each source slot, the spare ones of phis included
//   sn_block    each block, the lists of declarations included
//   sn_region   the tail of each function and opener
//   literals    words after the sources: literals, and the tails of jumps and phis
//   tables      side tables, cached analyses, and the arrays of more than two predecessors
#ifndef SN_IR_CENSUS_H
#define SN_IR_CENSUS_H

#include "compiler/ir/module.h"

// Fills at most `capacity` rows, and returns how many there are. Allocates nothing and cannot fail.
// A module that was never reset, or whose heap has been cleared, counts as empty.
size_t sn_count_nodes(const struct sn_module *m, sinter_node_count *rows, size_t capacity);

// The same for what the heaps of two modules have handed out since they were emptied, live or dead.
// Reads counters, so it takes constant time.
size_t sn_count_held(const struct sn_module *m, const struct sn_module *spare,
                     sinter_node_count *rows, size_t capacity);

#endif
