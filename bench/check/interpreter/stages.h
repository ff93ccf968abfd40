// What each stage's invocations are, what they are given, and where their outputs go.
#ifndef BENCH_CHECK_INTERPRETER_STAGES_H
#define BENCH_CHECK_INTERPRETER_STAGES_H

#include "bench/check/interpreter/machine.h"

struct stage_state {
  uint32_t local_size[3];
  bool quads_are_square; // a compute shader's DerivativeGroupQuads
  uint64_t invocations;  // of the whole run
};

// ---- stages.c ----

// Reads the entry point's execution modes, and sets the number of lanes.
void stage_init(struct machine *vm);

// The window position of a fragment lane's pixel.
void stage_pixel(const struct machine *vm, uint32_t lane, uint32_t pixel[2]);

// Component `i` of a built-in input.
struct cell stage_built_in(struct machine *vm, uint32_t built_in, uint32_t lane, uint32_t i);

// ---- interface.c ----

// Fills an input variable's cells for every lane of the batch.
void stage_fill_input(struct machine *vm, sn_value variable, struct cell *cells);

// Writes the batch's output records.
void stage_write_outputs(struct machine *vm);

#endif
