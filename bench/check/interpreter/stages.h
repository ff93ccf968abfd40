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

#define NO_BUILT_IN UINT32_MAX

// A stretch of an interface variable: one vector or scalar at a location, or one whole built-in.
struct port {
  const struct type *type;
  uint32_t first_cell;
  uint32_t built_in; // or NO_BUILT_IN
  uint32_t word;     // four for each location
  uint32_t vertex;   // its element of a variable that has one for each vertex, or NO_VERTEX
  bool linear;       // NoPerspective
};

#define NO_VERTEX UINT32_MAX

struct ports SN_VECTOR(struct port);

// In scratch memory.
struct ports stage_ports(struct machine *vm, sn_value variable);

// Where a port's words lie in a record, and how many bytes there are for them; 0 if none.
size_t port_in_record(const struct machine *vm, const struct port *port, size_t *offset);

static inline uint32_t port_words(sn_shape scalar) {
  return scalar_width(scalar) == 64 ? 2 : 1;
}

// How a record holds a float.
#define RECORD_FLOATS                                                                              \
  ((struct float_mode){.bits = 32, .denormals = DENORMALS_KEPT, .keeps_specials = true})

// ---- inputs.c ----

// Fills an input variable's cells for every lane of the batch.
void stage_fill_input(struct machine *vm, sn_value variable, struct cell *cells);

// ---- outputs.c ----

// Writes the batch's output records.
void stage_write_outputs(struct machine *vm);

#endif
