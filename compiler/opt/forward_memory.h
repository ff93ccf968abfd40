// What a forward walk knows of memory: the value that each pointer was last seen to hold.
#ifndef SN_OPT_FORWARD_MEMORY_H
#define SN_OPT_FORWARD_MEMORY_H

#include "compiler/opt/value_numbering.h"

enum { SN_MEMORY_KINDS = 7 };

struct sn_known_contents SN_VECTOR(struct sn_known_content);
struct sn_recent_stores SN_VECTOR(struct sn_recent_store);

// Starts as zeros, with `values` set: the walk's table, which also makes equal pointers one.
struct sn_memory_state {
  struct sn_value_table *values;
  struct sn_words content_of; // by a pointer's index: 1 + the index of its content
  struct sn_known_contents contents;
  struct sn_recent_stores stores;
  uint32_t time; // counts accesses, along the layout
  uint32_t last_read[SN_MEMORY_KINDS];
  uint32_t last_clobber[SN_MEMORY_KINDS]; // when anything of the kind may last have changed
  uint32_t last_store[SN_MEMORY_KINDS];   // 1 + the index of the last store since then
  struct sn_words loop_writes; // by block index, for a block that opens a loop; see sn_enter_loop
};

// Call it on reaching a loop's opener: the body may run after its own writes.
void sn_enter_loop(struct sn_memory_state *state, sn_region loop);

// Call it for each instruction that touches memory. May replace a load, delete a store that changes
// nothing, or delete an earlier store that this one hides. Returns whether it did.
bool sn_forward_memory(struct sn_memory_state *state, struct sn_builder *b, sn_value v);

static inline bool sn_touches_memory(const struct sn_module *m, sn_value v) {
  sn_opcode op = sn_op(m, v);
  return sn_op_is(op, SN_READS_POINTERS | SN_WRITES_POINTERS) || sn_op_reads(op) ||
         sn_op_writes(op);
}

#endif
