// The IR that register machines share: SSA over temporaries, in three flat arrays.
//
//   blocks    in layout order; each is a range of `instrs`
//   instrs    in layout order, so an index is a position; each owns a range of `operands`
//   operands  an instruction's destinations, then its sources
//
// There are no lists to edit. A pass changes operands in place, or streams the instructions into a
// second array in the order it wants (sn_rewrite_*), which is sequential and leaves no garbage.
//
// Blocks come after their dominators, a loop's blocks are contiguous, and the only backward edge
// of a loop leads to its first block. No edge is critical, so a block with phis is the only
// successor of each of its predecessors. Phis come first in a block, and the terminator last.
#ifndef SN_MACHINE_IR_H
#define SN_MACHINE_IR_H

#include "compiler/base/heap.h"

// Registers are numbered, and temporaries measured, in units of 16 bits.
enum { SN_NO_REGISTER = (1 << 13) - 1, SN_NO_INDEX = UINT32_MAX >> 1 };

enum { SN_LONGEST_TEMP = 64 }; // in components

typedef uint32_t sn_temp; // 0 is none

struct sn_temp_info {
  uint8_t units; // of one component: 1 for a half register, 2 for a full one; also its alignment
  uint8_t components; // which lie in consecutive registers
};

enum sn_operand_kind {
  SN_OPERAND_UNDEFINED, // a source that may hold anything
  SN_OPERAND_TEMP,      // `value` is the temporary; from assignment on, `reg` is where it lies
  SN_OPERAND_IMMEDIATE, // `value` is its bits
  SN_OPERAND_UNIFORM,   // `value` is a word of the constant file
  SN_OPERAND_FIXED,     // `value` is one of the target's special registers, below 8
};

enum sn_operand_flag {
  SN_NEGATE = 1 << 0, // these two mean what the instruction's type makes them mean
  SN_ABSOLUTE = 1 << 1,
  SN_HALF = 1 << 2,     // 16 bits wide; set on every kind of operand
  SN_LAST_USE = 1 << 3, // from liveness: a source that dies here, or a destination never read
  // A destination that must lie where the instruction's last source does; assignment copies that
  // source if it lives on.
  SN_TIED = 1 << 4,
  SN_EARLY_CLOBBER = 1 << 5,       // a destination that may overlap no source
  SN_TARGET_OPERAND_FLAG = 1 << 6, // this bit and the next are the target's
};

struct sn_operand {
  uint32_t value;
  uint16_t reg : 13;
  uint16_t kind : 3;
  uint8_t components; // with SN_HALF, all that later passes need of a temporary
  uint8_t flags;
};

// The operations of every target. A target numbers its own from SN_MOP_FIRST_TARGET.
enum sn_mop {
  SN_MOP_DELETED, // dropped by the next rewrite
  // First in the first block: what the hardware has put in registers. Each destination comes
  // with its `reg`.
  SN_MOP_INPUTS,
  SN_MOP_PHI,     // source i comes from predecessor i; it may be of any kind but fixed
  SN_MOP_COLLECT, // a vector from scalars, of any kind but fixed
  SN_MOP_SPLIT,   // a destination for each component of the source; an undefined one is not wanted
  SN_MOP_COPY,    // destination i = source i, all at once
  SN_MOP_SPILL,   // stores its source at byte `data` of the spill area
  SN_MOP_RELOAD,
  SN_MOP_JUMP,   // to the first successor
  SN_MOP_BRANCH, // to the first successor if the source holds, else to the second
  SN_MOP_END,    // its sources are the outputs, wherever they lie
  SN_MOP_FIRST_TARGET = 16,
};

// What an instruction does besides computing its destinations from its sources. Scheduling keeps
// two instructions in order if one writes a kind of memory that the other reads or writes.
enum sn_memory_kind {
  SN_GLOBAL = 1 << 0,
  SN_SHARED = 1 << 1,
  SN_PRIVATE = 1 << 2,
  SN_LANES = 1 << 3,
  /* which invocations are alive */
};

struct sn_minstr {
  uint16_t op;
  uint16_t num_dsts;
  uint16_t num_srcs;
  uint8_t reads : 4;  // sets of enum sn_memory_kind. One that writes any is never dead, and one
  uint8_t writes : 4; // that has either is never merged with another.
  uint8_t flags;      // the target's
  uint32_t operands;  // the index of the first
  uint32_t data;      // the target's
};

struct sn_mblock {
  uint32_t first; // instructions
  uint32_t end;
  uint32_t successors[2]; // or SN_NO_INDEX
  uint32_t predecessors;  // the index of the first in `edges`
  uint32_t num_predecessors;
  uint32_t dominator; // the immediate one; SN_NO_INDEX for the first block
  uint32_t loop_end;  // for a loop's first block, one past its last; otherwise 0
  uint16_t loop_depth;
  // Lanes of one wave may part at its branch. The wave then runs both successors in layout order,
  // so there is a physical edge from each block to the next, though no lane takes it.
  bool diverges;
  bool is_unsettled : 1; // it was ordered for pressure alone, or has since gained moves or spills
  bool is_rare : 1;      // its time matters less than its registers, which every wave must have
};

// An array in the machine's heap. Growing moves it, so keep indices across a push, not pointers.
#define SN_MARRAY(type)                                                                            \
  struct {                                                                                         \
    type *items;                                                                                   \
    uint32_t count;                                                                                \
    struct sn_marray_storage storage;                                                              \
  }

struct sn_marray_storage {
  uint32_t capacity;
  uint32_t taken; // the sum of the capacities that it took from the heap; at least `capacity`
  sn_handle node;
  uint32_t bytes; // of the node
};

// The nodes that arrays have outgrown. Another array may take one, once the pass has ended.
enum { SN_MOST_OUTGROWN = 8 };

struct sn_outgrown {
  sn_handle node;
  uint32_t bytes; // 0 for an empty entry
  bool is_free;
};

struct sn_machine_target;

struct sn_machine {
  struct sn_env *env;
  struct sn_heap *heap; // outlasts the passes, unlike scratch memory
  const struct sn_machine_target *target;
  SN_MARRAY(struct sn_mblock) blocks;
  SN_MARRAY(struct sn_minstr) instrs;
  SN_MARRAY(struct sn_operand) operands;
  SN_MARRAY(struct sn_temp_info) temps;
  SN_MARRAY(uint32_t) edges;
  SN_MARRAY(struct sn_minstr) old; // during a rewrite, the instructions as they were
  struct sn_outgrown outgrown[SN_MOST_OUTGROWN];

  uint32_t register_limit; // the units that this program may use
  bool fits_registers;     // the pass before spilling has found that it has nothing to do
  uint32_t register_units; // from assignment: one past the highest that it does use
  uint32_t spill_bytes;    // from spilling
  uint32_t num_spills;
  uint32_t num_reloads;
};

void sn_machine_init(struct sn_machine *p, struct sn_env *env, struct sn_heap *heap,
                     const struct sn_machine_target *target);

// Until this is called, what an array held before it grew stays readable.
void sn_machine_end_pass(struct sn_machine *p);

void *sn_marray_grow(struct sn_machine *p, void *items, uint32_t count,
                     struct sn_marray_storage *storage, size_t needed, size_t item_bytes);

#define sn_marray_reserve(p, array, extra)                                                         \
  ((void)(SN_UNLIKELY((size_t)(array)->count + (extra) > (array)->storage.capacity) &&             \
          ((array)->items =                                                                        \
               sn_marray_grow(p, (array)->items, (array)->count, &(array)->storage,                \
                              (size_t)(array)->count + (extra), sizeof *(array)->items))))

// The item must not itself push to this array.
#define sn_marray_push(p, array, ...)                                                              \
  do {                                                                                             \
    sn_marray_reserve(p, array, 1);                                                                \
    (array)->items[(array)->count] = (__VA_ARGS__);                                                \
    (array)->count++;                                                                              \
  } while (0)

// ---- Operands ----

static inline struct sn_operand sn_temp_operand(const struct sn_machine *p, sn_temp temp) {
  struct sn_temp_info info = p->temps.items[temp];
  return (struct sn_operand){temp, SN_NO_REGISTER, SN_OPERAND_TEMP, info.components,
                             info.units == 1 ? SN_HALF : 0};
}

static inline struct sn_operand sn_new_temp(struct sn_machine *p, bool half, uint32_t components) {
  sn_marray_push(p, &p->temps, (struct sn_temp_info){half ? 1 : 2, components});
  return sn_temp_operand(p, p->temps.count - 1);
}

static inline struct sn_operand sn_make_operand(enum sn_operand_kind kind, uint32_t value,
                                                bool half) {
  return (struct sn_operand){value, SN_NO_REGISTER, kind, 1, half ? SN_HALF : 0};
}

static inline struct sn_operand sn_immediate(uint32_t bits) {
  return sn_make_operand(SN_OPERAND_IMMEDIATE, bits, false);
}

static inline bool sn_is_temp(struct sn_operand operand) {
  return operand.kind == SN_OPERAND_TEMP;
}

static inline bool sn_is_half(struct sn_operand operand) {
  return operand.flags & SN_HALF;
}

static inline uint32_t sn_operand_units(struct sn_operand operand) {
  return (uint32_t)operand.components << !sn_is_half(operand);
}

// Valid until operands are next added.
static inline struct sn_operand *sn_dsts(const struct sn_machine *p,
                                         const struct sn_minstr *instr) {
  return p->operands.items + instr->operands;
}

static inline struct sn_operand *sn_srcs(const struct sn_machine *p,
                                         const struct sn_minstr *instr) {
  return sn_dsts(p, instr) + instr->num_dsts;
}

// ---- Blocks ----

static inline uint32_t sn_mpredecessor(const struct sn_machine *p, uint32_t block, uint32_t slot) {
  return p->edges.items[p->blocks.items[block].predecessors + slot];
}

// Which of its only successor's predecessors a block is, and so which phi sources are its own: the
// `data` of the jump that ends it.
static inline uint32_t sn_phi_slot(const struct sn_machine *p, uint32_t block) {
  return p->instrs.items[p->blocks.items[block].end - 1].data;
}

// Derives predecessors, phi slots and dominators from the successors. Predecessors are in layout
// order.
void sn_link_blocks(struct sn_machine *p);

// ---- Adding instructions ----

// Appends an instruction with these operands, which must not lie in `p->operands`. With null for
// either, they start undefined. The result is valid until the next is added.
struct sn_minstr *sn_append(struct sn_machine *p, uint32_t op, const struct sn_operand *dsts,
                            uint32_t num_dsts, const struct sn_operand *srcs, uint32_t num_srcs);

// A rewrite empties `instrs`, and refills it block by block, in order:
//
//   sn_rewrite_begin(p);
//   for (uint32_t block = 0; block < p->blocks.count; block++) {
//     struct sn_minstrs old = sn_rewrite_block(p, block);
//     for (uint32_t i = 0; i < old.count; i++)
//       sn_keep(p, &old.items[i]);   // and sn_append, before or after
//   }
//   sn_rewrite_end(p);
struct sn_minstrs {
  struct sn_minstr *items;
  uint32_t count;
};

void sn_rewrite_begin(struct sn_machine *p);
struct sn_minstrs sn_rewrite_block(struct sn_machine *p, uint32_t block);
void sn_rewrite_end(struct sn_machine *p);

// Drops what is marked SN_MOP_DELETED, in place.
void sn_drop_deleted(struct sn_machine *p);

static inline void sn_keep(struct sn_machine *p, const struct sn_minstr *instr) {
  if (instr->op != SN_MOP_DELETED)
    sn_marray_push(p, &p->instrs, *instr);
}

#endif
