// One variant of an entry point on its way to V3D 4.2 code: the machine program, and the tables of
// its binary as they grow. docs/v3d.md follows it through the passes.
#ifndef SN_V3D_BACKEND_H
#define SN_V3D_BACKEND_H

#include "compiler/machine/target.h"
#include "compiler/v3d/binary.h"
#include "compiler/v3d/word.h"

enum { SN_V3D_REGISTERS = 64, SN_V3D_ACCUMULATORS = 5 }; // r5 is kept for uniforms and varyings

// What the pairing needs to know of the value that an instruction writes.
struct sn_v3d_lifetime {
  uint8_t reads; // 0 if it must stay in the register file
  uint8_t span;  // the instructions to its last read, saturated
};

struct sn_v3d {
  struct sn_machine code;
  struct sn_machine_target target;
  struct sn_v3d_program program; // selection fills what it knows; the rest comes with later passes
  uint32_t most_registers;       // if the user has set a limit

  SN_MARRAY(struct sn_v3d_uniform) uniforms; // what uniform operands name, each once
  SN_MARRAY(struct sn_v3d_binding) bindings;
  SN_MARRAY(uint32_t) data;
  SN_MARRAY(struct sn_v3d_port) inputs;
  SN_MARRAY(struct sn_v3d_port) outputs;
  SN_MARRAY(uint32_t) uniform_slots; // a hash table: one more than an index into `uniforms`

  SN_MARRAY(struct sn_v3d_lifetime) lifetimes; // by instruction
  SN_MARRAY(struct sn_v3d_word) words;
  // From pairing until the delay slots are filled: for each THRSW and terminator, in order, how
  // many words come before it.
  SN_MARRAY(uint32_t) segment_ends;
};

// The operand for a word of the stream. Equal ones get equal operands; a constant, an immediate.
struct sn_operand sn_v3d_uniform(struct sn_v3d *v, struct sn_v3d_uniform uniform);

// Fills in the scheduling members of a target, for the time before assignment.
void sn_v3d_describe_latencies(struct sn_machine_target *target);

// The target's own passes, in their order. Each returns whether it changed the program.
bool sn_v3d_propagate_copies(struct sn_v3d *v);
// Leaves each operation, test and write at most one source that needs the stream, and at most one
// small immediate beside it.
bool sn_v3d_small_immediates(struct sn_v3d *v);
// Ties each select to the source that saves more moves.
bool sn_v3d_orient_selects(struct sn_v3d *v);
// Until then, each STREAM loads one word from a uniform address.
bool sn_v3d_gather_streams(struct sn_v3d *v);
// Sets the thread count and the register limit.
bool sn_v3d_choose_threads(struct sn_v3d *v);
// Lookups of constants become STREAMs where all lanes agree on the address.
bool sn_v3d_stream_lookups(struct sn_v3d *v);
// SN_MOP_COPY, SN_MOP_SPILL and SN_MOP_RELOAD become moves and lookups.
bool sn_v3d_lower_copies(struct sn_v3d *v);
// Lookups lose their destinations to a later THRSW and LDTMUs, and stores gain a TMUWT. FENCE and
// BARRIER go. Marks the last switch, or sets SN_V3D_SINGLE_SEGMENT.
bool sn_v3d_switch_threads(struct sn_v3d *v);
// Sets WRITE_IF where the flags already hold a condition.
bool sn_v3d_reuse_flags(struct sn_v3d *v);
// Afterwards each instruction is one operation or one signal, and no terminator has a source.
bool sn_v3d_expand(struct sn_v3d *v);
// Lets an operation write where its only reader, a move, does.
bool sn_v3d_fold_moves(struct sn_v3d *v);
bool sn_v3d_plan_accumulators(struct sn_v3d *v); // fills `lifetimes`
bool sn_v3d_pair(struct sn_v3d *v);              // fills `words` and `segment_ends`
// Adds the branches, the switches and the program's end to the words.
bool sn_v3d_fill_delay_slots(struct sn_v3d *v);

#endif
