// Decodes an instruction into a step, and runs the steps whose lanes do not meet.
#include <string.h>

#include "bench/check/interpreter/operations.h"

enum { MAX_SCALAR_SOURCES = 4 };

static void run_nothing(struct machine *vm, struct step *step) {
  (void)vm;
  (void)step;
}

static void run_lanes(struct machine *vm, struct step *step) {
  for_active_lanes (vm, lane)
    step->lane(step, lane, step_out(step, lane));
}

// A scalar source beside wider ones serves every component.
static SN_ALWAYS_INLINE void map_components(struct machine *vm, struct step *step,
                                            uint32_t num_in) {
  for (uint32_t i = 0; i < step->count; i++) {
    const struct cell *first[MAX_SCALAR_SOURCES];
    for (uint32_t k = 0; k < num_in; k++)
      first[k] = operand_cell(&step->in[k], 0, step->in[k].count > 1 ? i : 0);
    for_active_lanes (vm, lane) {
      struct cell in[MAX_SCALAR_SOURCES];
      for (uint32_t k = 0; k < num_in; k++)
        in[k] = first[k][(size_t)lane * step->in[k].stride];
      step_out(step, lane)[i] = step->scalar(&step->op, in);
    }
  }
}

static void run_components(struct machine *vm, struct step *step) {
  if (step->num_in == 2)
    map_components(vm, step, 2);
  else
    map_components(vm, step, SN_MIN(step->num_in, MAX_SCALAR_SOURCES));
}

// A division gives poison from sound operands only where SPIR-V calls it undefined behaviour.
static void run_division(struct machine *vm, struct step *step) {
  run_components(vm, step);
  for_active_lanes (vm, lane) {
    for (uint32_t i = 0; i < step->count; i++) {
      if (!(step_out(step, lane)[i].state & CELL_UNDEFINED))
        continue;
      struct cell divisor = step_in(step, 1, lane, i);
      if (!cell_is_certain(divisor))
        continue;
      if (!divisor.bits)
        machine_undefined(vm, "divides by zero");
      if (cell_is_certain(step_in(step, 0, lane, i)))
        machine_undefined(vm, "overflows");
    }
  }
}

struct operation {
  step_function *run;
  scalar_function *scalar;
  lane_function *lane;
};

static const struct operation operations[SN_OP_COUNT] = {
#define SCALAR(op, function) [SN_OP_##op] = {.run = run_components, .scalar = function},
#define LANE(op, function) [SN_OP_##op] = {.run = run_lanes, .lane = function},
#define STEP(op, function) [SN_OP_##op] = {.run = function},
#define IGNORED(op) [SN_OP_##op] = {.run = run_nothing},
#include "bench/check/interpreter/operations.def"
#undef SCALAR
#undef LANE
#undef STEP
#undef IGNORED
};

static bool is_ignored(const struct machine *vm, sn_value instr) {
  static const char prefix[] = "NonSemantic.";
  if (sn_op(vm->m, instr) != SN_OP_EXT_INST)
    return operations[sn_op(vm->m, instr)].run == run_nothing;
  return !strncmp(sn_string(vm->m, sn_src_value(vm->m, instr, 0), 0), prefix, strlen(prefix));
}

static bool is_control(sn_opcode op) {
  return op == SN_OP_PHI || op == SN_OP_FUNCTION_CALL || sn_op_is(op, SN_TERMINATOR);
}

// The shape that describes a result. Those of frexp and of the carrying operations are structs.
static sn_shape result_scalar(const struct type *type) {
  return type->members && type->length ? type->members[0].type->scalar : type->scalar;
}

static void describe_scalars(const struct machine *vm, struct step *step) {
  struct scalar_op *op = &step->op;
  if (step->type) {
    op->width = scalar_width(result_scalar(step->type));
    op->to = machine_float_mode(vm, result_scalar(step->type));
    op->to.exact = op->flags & SN_EXACT;
  }
  const uint32_t *rounding = sn_decoration(vm->m, step->instr, SN_DecorationFPRoundingMode);
  if (rounding) {
    op->to.rounding = *rounding;
    op->to.exact = true;
  }
  if (step->num_in > 0 && step->in[0].type) {
    op->source_width = scalar_width(step->in[0].type->scalar);
    op->from = machine_float_mode(vm, step->in[0].type->scalar);
  }
  if (vm->latitude.relaxed_precision && op->flags & SN_RELAXED) {
    op->to.may_be_half = op->to.bits == 32;
    op->from.may_be_half = op->from.bits == 32;
  }
  if (step->num_in > 1 && step->in[1].type)
    op->second_width = scalar_width(step->in[1].type->scalar);
}

static void choose_functions(struct step *step) {
  const struct operation *operation = &operations[step->op.op];
  step->run = operation->scalar == scalar_integer_division ? run_division : operation->run;
  if (operation->lane)
    step->lane = operation->lane;
  else
    step->scalar = operation->scalar;
  // Cooperative matrices may hold integers.
  if (step->op.op == SN_OP_MATRIX_TIMES_SCALAR && sn_shape_is_int(step->type->scalar)) {
    step->op.op = SN_OP_IMUL;
    step->scalar = scalar_integer;
  }
}

struct step *machine_decode(struct machine *vm, sn_value instr, struct cell *out) {
  const struct sn_module *m = vm->m;
  sn_opcode op = sn_op(m, instr);
  if (!operations[op].run && !is_control(op))
    machine_unsupported(vm, op);
  uint32_t num_in = sn_num_srcs(m, instr);
  struct step *step = sn_scratch_bytes(vm->env, sizeof *step + num_in * sizeof *step->in);
  *step = (struct step){.op = {.op = op, .flags = sn_flags(m, instr)},
                        .instr = instr,
                        .num_in = num_in,
                        .literals = sn_literals(m, instr),
                        .num_literals = sn_num_literals(m, instr)};
  for (uint32_t i = 0; i < num_in; i++)
    step->in[i] = machine_operand(vm, sn_src(m, instr, i));
  if (sn_type_of(m, instr)) {
    step->type = machine_type(vm, sn_type_of(m, instr));
    step->count = step->type->cells;
    step->out = out ? out : machine_register(vm, instr);
  }
  describe_scalars(vm, step);
  choose_functions(step);
  return step;
}

struct step *machine_first_step(struct machine *vm, sn_value instr) {
  struct step *step;
  if (is_ignored(vm, instr)) {
    step = sn_scratch_zeroed(vm->env, struct step, 1);
    step->run = run_nothing;
  } else {
    step = machine_decode(vm, instr, NULL);
  }
  return machine_slot(vm, instr)->step = step;
}

struct cell machine_combine(const struct machine *vm, sn_opcode op, sn_shape shape, struct cell a,
                            struct cell b) {
  uint8_t width = scalar_width(shape);
  struct float_mode mode = machine_float_mode(vm, shape);
  struct scalar_op scalar = {op, 0, width, width, width, mode, mode};
  return operations[op].scalar(&scalar, (struct cell[MAX_SCALAR_SOURCES]){a, b});
}
