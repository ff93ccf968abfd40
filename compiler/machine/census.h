// Counts a machine program's structs, for sinter_count_nodes and sinter_count_held.
#ifndef SN_MACHINE_CENSUS_H
#define SN_MACHINE_CENSUS_H

#include "compiler/machine/ir.h"

enum { SN_MACHINE_STRUCT_ROWS = 4 }; // at most: sn_minstr, sn_operand, sn_mblock, the target's

// What the program consists of now. Takes time linear in its instructions, since operands outlive
// the instruction that owned them. Both functions return the number of rows.
size_t sn_count_machine_nodes(const struct sn_machine *p, sinter_node_count *rows);

// The room that its arrays have ever taken from the heap, filled or not, outgrown or not.
size_t sn_count_machine_held(const struct sn_machine *p, sinter_node_count *rows);

#endif
