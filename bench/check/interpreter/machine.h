// The interpreter's state. docs/check/interpreter.md is the overview.
//
// A batch of invocations (a workgroup, a patch, or a run of vertices or quads) moves in lockstep,
// one lane each. A value is a row of cells for each lane, with composites flattened. No function
// recurses, so each value needs just one such register. Types, registers and steps are made when
// they are first needed, in the module's scratch memory, so code that never runs costs nothing and
// may hold anything.
#ifndef BENCH_CHECK_INTERPRETER_MACHINE_H
#define BENCH_CHECK_INTERPRETER_MACHINE_H

#include "bench/check/interpreter/scalar.h"
#include "bench/check/workload.h"
#include "compiler/ir/cf.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/notes.h"

enum {
  MAX_LANES = 1024,
  MAX_SUBGROUP_SIZE = 128,
  MAX_CELLS = 1 << 24, // of one value or variable, over all lanes
};

struct member {
  const struct type *type;
  uint32_t first_cell;
  uint32_t offset;        // in bytes
  uint32_t matrix_layout; // see memory.h
};

// What is known of a type once specialisation constants have their values.
struct type {
  sn_type handle;
  sn_opcode op;
  sn_shape scalar; // of each cell, if they are all alike
  uint32_t cells;  // at most MAX_CELLS + 1
  uint32_t length; // members, elements, columns or components; 0 for a run-time array
  uint32_t stride; // its ArrayStride, or 0
  bool is_block;   // a Block or a BufferBlock, or an array of them
  const struct type *element;
  const struct member *members;
  uint32_t rows, columns; // of a cooperative matrix
};

// A source of an instruction. One that is no value, such as a region, has no cells.
struct operand {
  const struct cell *cells;
  const struct type *type; // before the swizzle
  uint32_t stride;         // from lane to lane; 0 if all lanes share one value
  uint32_t count;          // cells, after the swizzle
  uint32_t swizzle;
};

struct machine;
struct step;
// Runs a step for all active lanes.
typedef void step_function(struct machine *vm, struct step *step);
// Computes one lane's result from that lane's sources alone.
typedef void lane_function(const struct step *step, uint32_t lane, struct cell *out);

// An instruction, decoded.
struct step {
  step_function *run;
  union {
    scalar_function *scalar;
    lane_function *lane;
  };
  struct scalar_op op;
  sn_value instr;
  const struct type *type; // null without a result
  struct cell *out;
  uint32_t count; // the result's cells
  uint32_t num_in;
  const uint32_t *literals;
  uint32_t num_literals;
  void *memo; // what `run` worked out the first time
  struct operand in[];
};

// By value index.
struct slot {
  union {
    struct cell *cells;
    struct type *type;
  };
  struct step *step;
  bool shared; // all lanes share one value
};

struct lane {
  uint32_t position; // in the layout, of the block that it waits for
  sn_block block;
  uint32_t edge;    // which predecessor of that block it comes from
  uint32_t emitted; // vertices, by a geometry shader
  bool in_strip;    // the next one continues a strip
  bool helper;      // demoted
  bool killed;
  bool astray; // it has taken a branch or an address that was in doubt
};

// Lane numbers, in rising order.
struct lane_list {
  uint16_t *lanes;
  uint32_t count;
};

// Choices of another implementation that the error bounds cover too; see interpreter.h.
struct latitude {
  bool derivatives;
  bool relaxed_precision;
};

struct machine {
  struct sn_module *m;
  struct sn_env *env;
  const struct workload *workload;
  struct outcome *outcome;
  struct latitude latitude;
  sn_value entry_point;
  struct float_mode float_modes[3]; // for 16, 32 and 64 bits

  struct slot *slots;
  uint32_t *positions; // by block index
  struct memories *memories;
  struct stage_state *stage;

  uint32_t num_lanes; // room in each register
  uint32_t batch_size;
  uint32_t first_invocation; // of the batch, counted over the whole run
  bool strays_alone;         // a lane can affect nothing but its own outputs
  bool any_astray;
  struct lane *lanes;
  struct lane_list active;
  sn_opcode running; // for messages
};

#define for_active_lanes(vm, lane)                                                                 \
  for (uint32_t lane##_at = 0, lane##_end = (vm)->active.count, lane;                              \
       lane##_at < lane##_end && ((lane) = (vm)->active.lanes[lane##_at], true); lane##_at++)

// ---- Ending a run (interpret.c) ----

_Noreturn void machine_stop(struct machine *vm, enum run_status status, const char *format, ...)
    PRINTF_LIKE(3, 4);
_Noreturn void machine_unsupported(struct machine *vm, sn_opcode op);
// Undefined behaviour in the running instruction.
_Noreturn void machine_undefined(struct machine *vm, const char *what);
// Makes the run RUN_UNSTABLE. It still goes on to its end, with the IEEE values.
void machine_unstable(struct machine *vm, const char *what);

// A value with this state decides `what` for a lane: where it goes, or what it accesses.
void machine_doubt(struct machine *vm, uint32_t lane, uint32_t state, const char *what);
static inline void machine_decide(struct machine *vm, uint32_t lane, uint32_t state,
                                  const char *what) {
  if (SN_UNLIKELY(state & CELL_UNRELIABLE))
    machine_doubt(vm, lane, state, what);
}

static inline void machine_charge(struct machine *vm, uint64_t steps) {
  vm->outcome->steps += steps;
  if (SN_UNLIKELY(vm->outcome->steps > vm->workload->step_limit))
    machine_stop(vm, RUN_STEP_LIMIT, "over %llu steps",
                 (unsigned long long)vm->workload->step_limit);
}

// ---- Types and values (values.c) ----

const struct type *machine_type(struct machine *vm, sn_type type);
struct operand machine_operand(struct machine *vm, sn_ref ref);
// The register of a value that is computed, or of a parameter.
struct cell *machine_register(struct machine *vm, sn_value v);
// Room for `rows` values of a type, all undefined.
struct cell *machine_cells(struct machine *vm, uint32_t cells, uint32_t rows);

static inline struct slot *machine_slot(const struct machine *vm, sn_value v) {
  return &vm->slots[sn_index(vm->m, v)];
}

static inline struct float_mode machine_float_mode(const struct machine *vm, sn_shape shape) {
  return vm->float_modes[sn_shape_bits(shape) / 32];
}

// A pointer counts as 64 bits, and a boolean as one.
static inline uint32_t scalar_width(sn_shape shape) {
  return shape == SN_SHAPE_POINTER ? 64 : sn_shape_is_bool(shape) ? 1 : sn_shape_bits(shape);
}

static inline const struct cell *operand_cell(const struct operand *in, uint32_t lane, uint32_t i) {
  return in->cells + (size_t)lane * in->stride + (in->swizzle ? in->swizzle >> 2 * i & 3 : i);
}

static inline void operand_copy(const struct operand *in, uint32_t lane, struct cell *out) {
  for (uint32_t i = 0; i < in->count; i++)
    out[i] = *operand_cell(in, lane, i);
}

// Cell `i` of source `source`.
static inline struct cell step_in(const struct step *step, uint32_t source, uint32_t lane,
                                  uint32_t i) {
  return *operand_cell(&step->in[source], lane, i);
}

// A scalar source, read as an integer with a sign.
static inline int64_t step_signed(const struct step *step, uint32_t source, uint32_t lane,
                                  uint32_t i) {
  return signed_bits(step_in(step, source, lane, i).bits,
                     scalar_width(step->in[source].type->scalar));
}

static inline struct cell *step_out(const struct step *step, uint32_t lane) {
  return step->out + (size_t)lane * step->count;
}

static inline void fill_cells(struct cell *cells, size_t count, struct cell with) {
  for (size_t i = 0; i < count; i++)
    cells[i] = with;
}

// ---- Steps (steps.c) ----

struct step *machine_decode(struct machine *vm, sn_value instr, struct cell *out);

// The step of an instruction in a function.
struct step *machine_first_step(struct machine *vm, sn_value instr);
static inline struct step *machine_step(struct machine *vm, sn_value instr) {
  struct step *step = machine_slot(vm, instr)->step;
  return step ? step : machine_first_step(vm, instr);
}

// Applies an operation to two scalars of a shape, as reductions and atomics need to.
struct cell machine_combine(const struct machine *vm, sn_opcode op, sn_shape shape, struct cell a,
                            struct cell b);

// ---- Control flow (control.c) ----

void machine_number_blocks(struct machine *vm);
// Runs the entry point's function to its end in every lane of the batch.
void machine_run_batch(struct machine *vm);

#endif
