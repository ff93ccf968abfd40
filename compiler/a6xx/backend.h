// One entry point on its way to Adreno 630 code: the machine program, and the tables of its binary
// as they grow. docs/a6xx.md follows it through the passes.
#ifndef SN_A6XX_BACKEND_H
#define SN_A6XX_BACKEND_H

#include "compiler/a6xx/binary.h"
#include "compiler/a6xx/instr.h"
#include "compiler/machine/target.h"

enum {
  SN_A6XX_REGISTER_UNITS = 48 * 4 * 2, // r0.x to r47.w
  SN_A6XX_HALF_UNITS = 48 * 4,         // hr0.x to hr47.w, which overlay r0.x to r23.w
};

// The `value` of a fixed operand.
enum { SN_A6XX_P0, SN_A6XX_A0, SN_A6XX_A1 };

static inline bool sn_a6xx_loads_a0(const struct sn_machine *p, const struct sn_minstr *instr) {
  return instr->op == SN_A6XX_MOVA && sn_dsts(p, instr)->value == SN_A6XX_A0;
}

// The `data` of SN_MOP_BRANCH. The last two have no source.
enum sn_a6xx_branch {
  SN_A6XX_IF,
  SN_A6XX_IF_ANY,
  SN_A6XX_IF_ALL,
  SN_A6XX_IF_ELECTED,
  SN_A6XX_IF_PREAMBLE
};

struct sn_a6xx {
  struct sn_machine code;
  struct sn_machine_target target;
  struct sn_a6xx_program program; // selection fills what it knows; the rest comes with encoding

  SN_MARRAY(struct sn_a6xx_binding) bindings;
  SN_MARRAY(struct sn_a6xx_constants) constants;
  SN_MARRAY(uint32_t) data;
  SN_MARRAY(struct sn_a6xx_system_value) system_values;
  SN_MARRAY(struct sn_a6xx_input) inputs;
  // Until encoding, an output's `reg` is which source of SN_MOP_END holds it, times 16, plus its
  // component of that source.
  SN_MARRAY(struct sn_a6xx_output) outputs;
  SN_MARRAY(struct sn_a6xx_prefetch) prefetches;

  SN_MARRAY(sn_temp) arrays; // those in registers, which selection writes any number of times
  uint32_t most_vec4s;       // of registers, if the user has set a limit

  uint32_t constant_words; // taken so far; immediates go after what selection takes
  uint32_t constant_limit; // in words
};

static inline bool sn_a6xx_chains(const struct sn_a6xx_program *program) {
  return program->flags & (SN_A6XX_CHAINS_TO_CONTROL | SN_A6XX_CHAINS_TO_GEOMETRY);
}

// The target's own passes, in their order. Each returns whether it changed the program.
bool sn_a6xx_arrays_to_ssa(struct sn_a6xx *a);
bool sn_a6xx_hoist_preamble(struct sn_a6xx *a);
bool sn_a6xx_propagate_copies(struct sn_a6xx *a);
bool sn_a6xx_fold_conversions(struct sn_a6xx *a);
// In a program that chains, SN_MOP_END becomes chmask and chsh.
bool sn_a6xx_chain_stages(struct sn_a6xx *a);
// Drops a load of a0.x that repeats the one before it.
bool sn_a6xx_share_indices(struct sn_a6xx *a);
// SN_MOP_COPY, SN_MOP_SPILL and SN_MOP_RELOAD become moves, swaps, stores and loads.
bool sn_a6xx_lower_copies(struct sn_a6xx *a);
// SN_MOP_JUMP and SN_MOP_BRANCH become br, jump and the like, or nothing. Their last source is an
// immediate: the block that they lead to. Sets (jp) and the branch stack's depth.
bool sn_a6xx_lower_branches(struct sn_a6xx *a);
// Adds delays, (ss), (sy), (ei) and repeats.
bool sn_a6xx_repair_hazards(struct sn_a6xx *a);

// Fills in the scheduling members of a target.
void sn_a6xx_describe_latencies(struct sn_machine_target *target);

// Gives one word for each instruction but SN_MOP_INPUTS, in scratch memory.
uint64_t *sn_a6xx_encode(struct sn_a6xx *a, uint32_t *count);

#endif
