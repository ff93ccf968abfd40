// The IR's nodes, as laid out in memory. Only compiler/ir touches these fields; all other code goes
// through the accessors, so that another layout can be measured.
//
// Nearly everything is an instruction: types, constants, variables, functions, regions, notes and
// the module's preamble. An instruction is its value, and lies in one piece:
//
//   | sn_instr, 32 bytes | sn_src, 16 bytes each | literals, 4 bytes each | tail |
//
// The tail is an sn_region for a region, the edge's slot for a jump, and for a phi the handle of
// the node that holds its sources, so that it can grow without changing its handle.
#ifndef SN_IR_NODES_H
#define SN_IR_NODES_H

#include "compiler/base/heap.h"
#include "compiler/ir/heat.h"
#include "compiler/ir/op.h"

SN_HANDLE_TYPE(sn_value, SN_NO_VALUE);
SN_HANDLE_TYPE(sn_block, SN_NO_BLOCK);
SN_HANDLE_TYPE(sn_use, SN_NO_USE); // a node and one of its source slots, as a part (heap.h)
typedef sn_value sn_type;
typedef sn_value sn_region; // a function, or the terminator that opens the region

struct sn_src {
  sn_value value;
  sn_use next_use; // the other uses of `value`, latest first
  sn_use prev_use;
  uint16_t slot;      // which source of its node this is; leads back from a use to the user
  uint16_t swizzle;   // see swizzle.h
#ifdef SN_SRC_PADDING // bytes, for pricing larger sources: see reports/layout.md
  char padding[SN_SRC_PADDING];
#endif
};

// A flag takes the place of a decoration or of a variant of an operation.
enum sn_flag {
  SN_RELAXED = 1 << 0,
  SN_EXACT = 1 << 1, // NoContraction
  SN_NON_UNIFORM = 1 << 2,
  SN_NO_SIGNED_WRAP = 1 << 3,
  SN_NO_UNSIGNED_WRAP = 1 << 4,
  SN_IN_BOUNDS = 1 << 5,
  // These two say that the instruction has notes; notes.h keeps them.
  SN_DECORATED = 1 << 6, // so its meaning may be special: it is never folded or merged
  SN_NAMED = 1 << 7,
  SN_SEMANTIC_FLAGS = SN_DECORATED - 1,
};

struct sn_instr {
  sn_value prev;
  sn_value next;
  sn_block block;
  sn_type type;
  sn_use first_use;
  uint32_t index; // dense within the module, and never reused
  uint16_t op;
  uint16_t num_srcs;
  uint16_t num_literals;
  uint8_t flags;
  uint8_t shape; // of its type, or for a type its own: see shape.h
  struct sn_src srcs[];
};

enum { SN_MAX_OPERANDS = UINT16_MAX };

struct sn_region {
  sn_block merge;  // the block after the region; for a function, its last block
  sn_block second; // an if's else arm, a loop's continue part, a function's locals
};

// Why a block starts where it does.
enum sn_role {
  SN_ROLE_LIST,   // holds declarations, never runs, and dominates everything
  SN_ROLE_FIRST,  // a function's entry, a then arm, a loop's head, a scope's body
  SN_ROLE_SECOND, // an else arm, a loop's continue part
  SN_ROLE_CASE,
  SN_ROLE_MERGE, // follows a region
};

// The terminators that lead to a block. Source i of each of its phis goes with predecessor i.
struct sn_preds {
  uint16_t count;
  uint16_t capacity; // past two, items[0] is the handle of an array of them
  sn_value items[2];
};

struct sn_block {
  sn_block prev; // in layout order, through the whole function
  sn_block next;
  sn_region region; // the innermost one that holds it
  sn_value first;
  sn_value last;
  uint32_t index; // dense within the module, and never reused
  sn_value label; // a case block's `case` instruction, which is in no list
  uint32_t role;
  struct sn_preds preds;
};

// Any of these structs may gain a field of any type, and the library still builds and runs, so that
// the change can be measured. What holds them to their sizes is reports/budgets.json.
enum {
  SN_INSTR_HEADER_BYTES = offsetof(struct sn_instr, srcs),
  SN_NODE_ALIGNMENT = SN_MAX(_Alignof(struct sn_instr), _Alignof(struct sn_block)),
};

_Static_assert(SN_INSTR_HEADER_BYTES + 2 * sizeof(struct sn_src) <= SN_HEAP_SINK_BYTES &&
                   sizeof(struct sn_block) <= SN_HEAP_SINK_BYTES,
               "handle 0 must be readable as any node: raise SN_HEAP_SINK_BYTES");

// What a node of this many bytes, a multiple of 4, takes from the heap: it keeps the next aligned.
static inline size_t sn_node_bytes(size_t bytes) {
  return SN_NODE_ALIGNMENT == sizeof(uint32_t)
             ? bytes
             : (bytes + SN_NODE_ALIGNMENT - 1) / SN_NODE_ALIGNMENT * SN_NODE_ALIGNMENT;
}

// An array of words in the heap.
struct sn_table {
  sn_handle node;
  uint32_t capacity;
};

// Cached in the module, and computed by compiler/analysis.
enum sn_analysis {
  SN_ANALYSIS_DOMINANCE,
  SN_ANALYSIS_LOOPS,
  SN_ANALYSIS_DIVERGENCE,
  SN_ANALYSIS_COUNT
};

// What a module's heap has handed out since its reset, beside the indexed values and blocks.
struct sn_made {
  uint32_t srcs;
  uint32_t holders; // of phi sources
  uint32_t regions;
  uint32_t odd_nodes; // those that end in an odd number of words, which alignment would pad
};

struct sn_module {
  struct sn_heap heap;
  struct sn_env *env;
  uint32_t spirv_version; // as in SPIR-V's header
  uint32_t num_values;    // one past the highest index; index 0 is SN_NO_VALUE's
  uint32_t num_blocks;    // likewise
  struct sn_made made;

  // Lists of instructions. Their order is the order of the output; `interned` has no say in it.
  sn_block preamble; // capabilities, extensions, entry points, execution modes, source text
  sn_block globals;  // variables, structs, arrays, specialisation constants, strings, debug info
  sn_block interned; // the types, constants and locations that exist once for each content
  sn_block functions;

  // Side tables. Each is carried by sn_copy_module.
  struct sn_table notes;        // by value index: the first note, if a flag says that there is one
  struct sn_table locations;    // by value index: a `location`, or none
  struct sn_table intern_slots; // (hash, value) pairs, open addressing
  uint32_t num_interned;
  sn_type shape_types[256]; // a cache of the interned type of each shape

  uint32_t float_controls; // a cache for analysis/float_controls.h; 0 until it is asked for
  uint32_t valid_analyses; // a bit for each enum sn_analysis
  struct sn_table analyses[SN_ANALYSIS_COUNT];
};

static inline struct sn_instr *sn_instr_node(const struct sn_module *m, sn_value value) {
  return sn_resolve(&m->heap, value);
}

static inline struct sn_src *sn_src_node(const struct sn_module *m, sn_use use) {
  return sn_resolve(&m->heap, use);
}

static inline struct sn_block *sn_block_node(const struct sn_module *m, sn_block block) {
  return sn_resolve(&m->heap, block);
}

static inline uint32_t *sn_tail(const struct sn_module *m, sn_value value) {
  struct sn_instr *instr = sn_instr_node(m, value);
  uint32_t inline_srcs = instr->op == SN_OP_PHI ? 0 : instr->num_srcs;
  return (uint32_t *)(instr->srcs + inline_srcs) + instr->num_literals;
}

static inline struct sn_region *sn_region_node(const struct sn_module *m, sn_region region) {
  return (struct sn_region *)sn_tail(m, region);
}

static inline uint32_t sn_tail_words(sn_opcode op) {
  if (!sn_op_is(op, SN_HAS_TAIL))
    return 0;
  return op == SN_OP_PHI || sn_op_is(op, SN_JUMP) ? 1 : sizeof(struct sn_region) / sizeof(uint32_t);
}

static inline size_t sn_instr_bytes(uint32_t inline_srcs, uint32_t words) {
  return sn_node_bytes(SN_INSTR_HEADER_BYTES + inline_srcs * sizeof(struct sn_src) +
                       words * sizeof(uint32_t));
}

// The distance between the handle of a node and that of one of its sources.
static inline uint32_t sn_use_steps(uint32_t slot) {
  return SN_PART_STEPS(SN_INSTR_HEADER_BYTES, sizeof(struct sn_src), slot);
}

#endif
