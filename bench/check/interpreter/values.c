// Gives meaning to declarations: types, constants, specialisation constants and variables. They
// depend on one another in both directions, since an array's length may be a
// specialisation-constant operation, so one worklist prepares them all.
#include "bench/check/interpreter/memory.h"

struct cell *machine_cells(struct machine *vm, uint32_t cells, uint32_t rows) {
  uint64_t count = (uint64_t)cells * rows;
  if (count > MAX_CELLS)
    machine_stop(vm, RUN_UNSUPPORTED, "a value or variable has over %d scalars", MAX_CELLS);
  struct cell *all = sn_scratch(vm->env, struct cell, count + 1);
  fill_cells(all, count, UNDEFINED_CELL);
  return all;
}

// ---- Types ----

static uint32_t bounded_cells(uint64_t cells) {
  return SN_MIN(cells, MAX_CELLS + 1);
}

static uint32_t constant_source(const struct machine *vm, sn_type type, uint32_t source) {
  sn_ref ref = sn_src(vm->m, type, source);
  return SN_MIN(machine_slot(vm, ref.value)->cells[sn_ref_lane(ref, 0)].bits, UINT32_MAX);
}

static void read_member_layouts(const struct sn_module *m, const struct type *type,
                                struct member *members) {
  sn_for_notes (m, note, type->handle) {
    const uint32_t *words = sn_literals(m, note);
    if (sn_op(m, note) != SN_OP_MEMBER_DECORATE || words[0] >= type->length)
      continue;
    if (words[1] == SN_DecorationOffset)
      members[words[0]].offset = words[2];
    else if (words[1] == SN_DecorationMatrixStride)
      members[words[0]].matrix_layout |= words[2] << MATRIX_STRIDE_SHIFT;
    else if (words[1] == SN_DecorationRowMajor)
      members[words[0]].matrix_layout |= MATRIX_ROW_MAJOR;
  }
}

static void describe_struct(struct machine *vm, struct type *type) {
  const struct sn_module *m = vm->m;
  type->length = sn_num_srcs(m, type->handle);
  type->cells = 0;
  type->is_block = sn_decoration(m, type->handle, SN_DecorationBlock) ||
                   sn_decoration(m, type->handle, SN_DecorationBufferBlock);
  struct member *members = sn_scratch_zeroed(vm->env, struct member, type->length + 1);
  read_member_layouts(m, type, members);
  for (uint32_t i = 0; i < type->length; i++) {
    members[i].type = machine_slot(vm, sn_src_value(m, type->handle, i))->type;
    members[i].first_cell = type->cells;
    type->cells = bounded_cells((uint64_t)type->cells + members[i].type->cells);
    const struct type *inner = members[i].type;
    while (inner->op == SN_OP_TYPE_ARRAY || inner->op == SN_OP_TYPE_RUNTIME_ARRAY)
      inner = inner->element;
    if (inner->op != SN_OP_TYPE_MATRIX)
      members[i].matrix_layout = 0;
  }
  type->members = members;
}

static void describe_sequence(struct machine *vm, struct type *type, uint32_t length) {
  type->element = machine_slot(vm, sn_src_value(vm->m, type->handle, 0))->type;
  type->length = length;
  type->scalar = type->element->scalar;
  type->is_block = type->element->is_block;
  type->cells = bounded_cells((uint64_t)length * type->element->cells);
}

// Each lane of a subgroup holds an equal run of the elements, in row-major order.
static void describe_cooperative_matrix(struct machine *vm, struct type *type) {
  type->rows = constant_source(vm, type->handle, 2);
  type->columns = constant_source(vm, type->handle, 3);
  uint64_t elements = (uint64_t)type->rows * type->columns;
  uint32_t lanes = vm->workload->subgroup_size;
  if (constant_source(vm, type->handle, 1) != SCOPE_SUBGROUP || !elements || elements % lanes ||
      elements > MAX_CELLS)
    machine_stop(vm, RUN_UNSUPPORTED, "a cooperative matrix that is not spread over one subgroup");
  describe_sequence(vm, type, elements / lanes);
}

static struct type *describe_type(struct machine *vm, sn_type handle) {
  const struct sn_module *m = vm->m;
  const uint32_t *stride = sn_decoration(m, handle, SN_DecorationArrayStride);
  struct type *type = sn_scratch(vm->env, struct type, 1);
  *type = (struct type){.handle = handle,
                        .op = sn_op(m, handle),
                        .scalar = sn_shape_of(m, handle),
                        .cells = 1,
                        .stride = stride ? *stride : 0};
  switch (type->op) {
  case SN_OP_TYPE_VOID:
    type->cells = 0;
    break;
  case SN_OP_TYPE_INT:
  case SN_OP_TYPE_FLOAT:
    if (!type->scalar)
      machine_stop(vm, RUN_UNSUPPORTED, "%s of another encoding", sn_op_name(type->op));
    break;
  case SN_OP_TYPE_VECTOR:
  case SN_OP_TYPE_MATRIX:
    describe_sequence(vm, type, sn_literal(m, handle, 0));
    break;
  case SN_OP_TYPE_ARRAY:
  case SN_OP_TYPE_RUNTIME_ARRAY:
    describe_sequence(vm, type, type->op == SN_OP_TYPE_ARRAY ? constant_source(vm, handle, 1) : 0);
    break;
  case SN_OP_TYPE_STRUCT:
    describe_struct(vm, type);
    break;
  case SN_OP_TYPE_COOPERATIVE_MATRIX_KHR:
    describe_cooperative_matrix(vm, type);
    break;
  case SN_OP_TYPE_BOOL:
  case SN_OP_TYPE_POINTER:
  case SN_OP_TYPE_IMAGE:
  case SN_OP_TYPE_SAMPLER:
  case SN_OP_TYPE_SAMPLED_IMAGE:
    break;
  default:
    machine_unsupported(vm, type->op);
  }
  return type;
}

// ---- Constants ----

static uint64_t specialised_bits(const struct machine *vm, sn_value v) {
  const uint32_t *id = sn_decoration(vm->m, v, SN_DecorationSpecId);
  sn_shape shape = sn_shape_of(vm->m, v);
  for (size_t i = 0; id && i < vm->workload->num_specialisations; i++) {
    const struct specialisation *given = &vm->workload->specialisations[i];
    if (given->id == *id)
      return sn_shape_is_bool(shape) ? given->bits != 0 : given->bits & sn_shape_mask(shape);
  }
  return sn_scalar_bits(vm->m, v);
}

// Runs an operation among the globals once, as lane 0. The module may hold one that divides by
// zero and is never used, so that is only poison.
static void evaluate(struct machine *vm, sn_value v, struct cell *out) {
  struct step *step = machine_decode(vm, v, out);
  struct lane_list active = vm->active;
  vm->active = (struct lane_list){(uint16_t[]){0}, 1};
  if (step->scalar == scalar_integer_division) {
    for (uint32_t i = 0; i < step->count; i++)
      out[i] =
          step->scalar(&step->op, (struct cell[]){step_in(step, 0, 0, i), step_in(step, 1, 0, i)});
  } else {
    step->run(vm, step);
  }
  vm->active = active;
}

static struct cell *declared_value(struct machine *vm, sn_value v) {
  const struct sn_module *m = vm->m;
  uint32_t count = machine_slot(vm, sn_type_of(m, v))->type->cells;
  struct cell *cells = machine_cells(vm, count, 1);
  switch (sn_op(m, v)) {
  case SN_OP_UNDEF:
  case SN_OP_POISON_KHR:
    break;
  case SN_OP_CONSTANT_NULL:
    fill_cells(cells, count, cell_of(0, 0));
    break;
  case SN_OP_CONSTANT:
  case SN_OP_SPEC_CONSTANT:
    *cells = cell_of(specialised_bits(vm, v), 0);
    break;
  case SN_OP_VARIABLE:
    *cells = memory_add_variable(vm, v);
    break;
  default:
    evaluate(vm, v, cells);
  }
  return cells;
}

// ---- The worklist ----

static void need(struct machine *vm, struct sn_values *stack, sn_value v) {
  if (v && !machine_slot(vm, v)->cells)
    sn_push(vm->env, stack, v);
}

// A pointer type does not wait for its pointee, which breaks the only cycles that there can be.
static void push_dependencies(struct machine *vm, struct sn_values *stack, sn_value v) {
  const struct sn_module *m = vm->m;
  if (sn_op(m, v) == SN_OP_TYPE_POINTER)
    return;
  need(vm, stack, sn_type_of(m, v));
  if (sn_op(m, v) == SN_OP_VARIABLE)
    need(vm, stack, sn_pointee(m, sn_type_of(m, v)));
  for (uint32_t i = 0; i < sn_num_srcs(m, v); i++)
    need(vm, stack, sn_src_value(m, v, i));
}

static const struct slot *prepare(struct machine *vm, sn_value declaration) {
  struct sn_values stack = {0};
  need(vm, &stack, declaration);
  while (stack.count) {
    uint32_t depth = stack.count;
    sn_value v = *sn_top(&stack);
    struct slot *slot = machine_slot(vm, v);
    if (!slot->cells) {
      push_dependencies(vm, &stack, v);
      if (stack.count > depth)
        continue;
      if (sn_is_type(vm->m, v))
        slot->type = describe_type(vm, v);
      else
        *slot = (struct slot){.cells = declared_value(vm, v), .shared = true};
    }
    stack.count--;
  }
  return machine_slot(vm, declaration);
}

const struct type *machine_type(struct machine *vm, sn_type type) {
  return prepare(vm, type)->type;
}

struct cell *machine_register(struct machine *vm, sn_value v) {
  struct slot *slot = machine_slot(vm, v);
  if (!slot->cells)
    slot->cells = machine_cells(vm, machine_type(vm, sn_type_of(vm->m, v))->cells, vm->num_lanes);
  return slot->cells;
}

struct operand machine_operand(struct machine *vm, sn_ref ref) {
  const struct sn_module *m = vm->m;
  sn_opcode op = sn_op(m, ref.value);
  if (sn_op_result(op) != SN_RESULT_VALUE || op == SN_OP_FUNCTION)
    return (struct operand){0};
  const struct slot *slot = machine_slot(vm, ref.value);
  if (op != SN_OP_FUNCTION_PARAMETER && sn_is_declared(m, ref.value))
    prepare(vm, ref.value);
  else
    machine_register(vm, ref.value);
  const struct type *type = machine_type(vm, sn_type_of(m, ref.value));
  return (struct operand){.cells = slot->cells,
                          .type = type,
                          .stride = slot->shared ? 0 : type->cells,
                          .count = ref.swizzle ? sn_ref_components(m, ref) : type->cells,
                          .swizzle = ref.swizzle};
}
