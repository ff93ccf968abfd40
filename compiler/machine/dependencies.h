// Which instructions of a block must stay in order, and how far apart they should be.
//
// Before assignment an instruction depends on those that define its temporaries. After it, and
// always for fixed operands and kinds of memory, it depends on the last write of what it touches,
// and a write on the reads since. Every edge leads forward, and there are at most two for each
// unit of an operand, so a graph is linear in its block.
#ifndef SN_MACHINE_DEPENDENCIES_H
#define SN_MACHINE_DEPENDENCIES_H

#include "compiler/machine/target.h"

struct sn_dependency {
  uint32_t to;
  uint32_t next; // of the same instruction; 0 ends the list
  uint8_t delay;
  bool carries_value;
  bool follows_write; // if not, it only must not write before the other has read
};

// One for each instruction of the program, at its index.
struct sn_dependency_node {
  uint32_t successors; // the first of a list in `edges`
  uint32_t waiting;    // for how many edges from its own block
  uint32_t height;     // the cycles of the longest path from here to the block's end
  struct sn_timing timing;
};

struct sn_dependencies {
  const struct sn_machine *p;
  bool by_register;
  uint8_t unit_shift; // 1 if no operand is a half, so that a full register is one resource
  struct sn_dependency_node *nodes;
  struct sn_dependency *edges; // of the latest block
  // The edges that carry values into that block: from an instruction of an earlier one.
  struct sn_inflow {
    uint32_t from;
    uint32_t to;
    uint8_t delay;
  } * inflows;
  uint32_t num_inflows;

  uint32_t first;
  uint32_t num_edges;
  uint32_t num_reads;
  struct sn_resource_state *resources;
  struct sn_resource_read *reads;
};

// Uses scratch memory. With `by_register`, operands are told apart by `reg`, and only unsettled
// blocks may be asked for.
void sn_dependencies_init(struct sn_dependencies *g, const struct sn_machine *p, bool by_register);

// Builds the graph of instructions `first` to `end`. Blocks must come in layout order.
void sn_find_dependencies(struct sn_dependencies *g, const struct sn_minstr *instrs, uint32_t first,
                          uint32_t end);

#endif
