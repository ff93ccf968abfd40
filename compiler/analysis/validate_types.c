// Checks the types of composites, selections, calls and the preamble, and hands the other
// operations to validate_arithmetic.c and validate_memory.c. An operation that none of them knows
// passes, since no pass gives it a meaning either.
#include "compiler/analysis/validate_internal.h"

bool sn_same_type(const struct sn_module *m, sn_type a, sn_type b) {
  if (!a || !b || sn_op(m, a) != sn_op(m, b))
    return false;
  if (sn_is_pointer(m, a))
    return sn_storage_class(m, a) == sn_storage_class(m, b) && sn_pointee(m, a) == sn_pointee(m, b);
  return a == b || (sn_components(m, a) && sn_shape_of(m, a) == sn_shape_of(m, b));
}

bool sn_ref_has_type(const struct sn_module *m, sn_ref ref, sn_type type) {
  if (ref.swizzle)
    return sn_ref_shape(m, ref) == sn_shape_of(m, type);
  return sn_same_type(m, sn_type_of(m, ref.value), type);
}

static void expect_src(const struct sn_validator *c, uint32_t slot, sn_type type) {
  sn_expect(c, sn_ref_has_type(c->m, sn_src(c->m, c->value, slot), type),
            "source %u has the wrong type", slot);
}

static void expect_result(const struct sn_validator *c, sn_type type) {
  sn_expect(c, sn_same_type(c->m, sn_type_of(c->m, c->value), type),
            "its result has the wrong type");
}

// Types have shapes too, and a function has a type, so either could pass for data below.
static void check_srcs_are_data(const struct sn_validator *c, sn_value v) {
  const struct sn_module *m = c->m;
  uint32_t traits = sn_op_traits(sn_op(m, v));
  if (sn_is_type(m, v) || traits == SN_WORST_TRAITS || traits & (SN_WEAK | SN_NOTE | SN_JUMP))
    return;
  uint32_t first = 0;
  switch (sn_op(m, v)) {
  case SN_OP_LINE:
  case SN_OP_LOCATION:
  case SN_OP_DEBUG_MARKER:
  case SN_OP_ABORT_KHR:
    return;
  case SN_OP_COOPERATIVE_MATRIX_LENGTH_KHR:
  case SN_OP_COOPERATIVE_MATRIX_LENGTH_NV:
  case SN_OP_CONSTANT_SIZE_OF_EXT:
  case SN_OP_UNTYPED_VARIABLE_KHR:
  case SN_OP_UNTYPED_ARRAY_LENGTH_KHR:
  case SN_OP_UNTYPED_ACCESS_CHAIN_KHR:
  case SN_OP_UNTYPED_IN_BOUNDS_ACCESS_CHAIN_KHR:
  case SN_OP_UNTYPED_PTR_ACCESS_CHAIN_KHR:
  case SN_OP_UNTYPED_IN_BOUNDS_PTR_ACCESS_CHAIN_KHR:
    first = 1;
    break;
  default:
    break;
  }
  for (uint32_t slot = first; slot < sn_num_srcs(m, v); slot++) {
    sn_type type = sn_src_type(m, v, slot);
    sn_expect(c, type && sn_op(m, type) != SN_OP_TYPE_FUNCTION && sn_op(m, type) != SN_OP_TYPE_VOID,
              "source %u is no data", slot);
  }
}

// ---- Composites ----

static bool is_vector(const struct sn_module *m, sn_type type) {
  return sn_op(m, type) == SN_OP_TYPE_VECTOR || sn_op(m, type) == SN_OP_TYPE_VECTOR_ID_EXT;
}

// Checks that a source is a scalar or vector of the components of `type`, and counts them.
static uint32_t lanes_of_part(const struct sn_validator *c, uint32_t slot, sn_type type) {
  struct sn_numeric whole = sn_numeric_type(c->m, type);
  struct sn_numeric part = sn_numeric_src(c->m, c->value, slot);
  sn_expect(c, part.base && part.base == whole.base && part.bits == whole.bits,
            "source %u has the wrong type", slot);
  return part.lanes;
}

static void check_construct(const struct sn_validator *c, sn_value v, sn_type type) {
  const struct sn_module *m = c->m;
  bool concatenates = sn_op(m, v) == SN_OP_COMPOSITE_CONSTRUCT && is_vector(m, type);
  bool is_struct = sn_op(m, type) == SN_OP_TYPE_STRUCT;
  sn_expect(c, is_struct || sn_element_type(m, type, 0), "its type is no composite");
  uint64_t count = 0;
  for (uint32_t slot = 0; slot < sn_num_srcs(m, v); slot++) {
    if (!concatenates)
      expect_src(c, slot, sn_element_type(m, type, slot));
    count += concatenates ? lanes_of_part(c, slot, type) : 1;
  }
  uint32_t wanted = sn_num_elements(m, type);
  sn_expect(c, wanted || is_struct ? count == wanted : count,
            "it has the wrong number of elements");
}

// The type that the literals of an extraction or insertion lead to.
static sn_type indexed_type(const struct sn_validator *c, sn_value v, sn_type type) {
  const struct sn_module *m = c->m;
  if (sn_in_function(c, v)) {
    sn_expect(c, sn_num_literals(m, v) == 1, "in a function it takes one index");
    sn_expect(c, !sn_components(m, type), "it stands where a swizzle should");
  }
  for (uint32_t i = 0; i < sn_num_literals(m, v); i++) {
    uint32_t index = sn_literal(m, v, i);
    uint32_t count = sn_num_elements(m, type);
    type = sn_element_type(m, type, index);
    sn_expect(c, type && (!count || index < count), "index %u is out of range", i);
  }
  return type;
}

static void check_shuffle(const struct sn_validator *c, sn_value v, sn_type type) {
  const struct sn_module *m = c->m;
  uint32_t lanes = sn_numeric_type(m, type).lanes;
  sn_expect(c, is_vector(m, type) && (lanes == sn_num_literals(m, v) || lanes == SN_MANY_LANES),
            "its result has the wrong type");
  uint64_t available = (uint64_t)lanes_of_part(c, 0, type) + lanes_of_part(c, 1, type);
  for (uint32_t i = 0; i < sn_num_literals(m, v); i++) {
    sn_expect(c, sn_literal(m, v, i) < available || sn_literal(m, v, i) == UINT32_MAX,
              "index %u is out of range", i);
  }
}

static void check_dynamic_component(const struct sn_validator *c, sn_value v, sn_type type) {
  const struct sn_module *m = c->m;
  uint32_t index = sn_num_srcs(m, v) - 1;
  sn_expect(c, sn_is_int_scalar(sn_numeric_src(m, v, index)), "its index is no integer scalar");
  sn_expect(c, lanes_of_part(c, 0, type) > 1, "source 0 is no vector");
  if (sn_op(m, v) == SN_OP_VECTOR_EXTRACT_DYNAMIC) {
    sn_expect(c, sn_numeric_type(m, type).lanes == 1, "its result has the wrong type");
  } else {
    expect_src(c, 0, type);
    expect_src(c, 1, sn_element_type(m, type, 0));
  }
}

static void check_composite(const struct sn_validator *c, sn_value v, sn_type type) {
  const struct sn_module *m = c->m;
  switch (sn_op(m, v)) {
  case SN_OP_VEC:
    sn_expect(c, sn_components(m, v) > 1, "its type is no short vector");
    check_construct(c, v, type);
    break;
  case SN_OP_COMPOSITE_CONSTRUCT:
  case SN_OP_CONSTANT_COMPOSITE:
  case SN_OP_SPEC_CONSTANT_COMPOSITE:
    check_construct(c, v, type);
    break;
  case SN_OP_COMPOSITE_CONSTRUCT_REPLICATE_EXT:
  case SN_OP_CONSTANT_COMPOSITE_REPLICATE_EXT:
  case SN_OP_SPEC_CONSTANT_COMPOSITE_REPLICATE_EXT:
    expect_src(c, 0, sn_element_type(m, type, 0));
    break;
  case SN_OP_COMPOSITE_EXTRACT:
    expect_result(c, indexed_type(c, v, sn_src_type(m, v, 0)));
    break;
  case SN_OP_COMPOSITE_INSERT:
    expect_src(c, 1, type);
    expect_src(c, 0, indexed_type(c, v, type));
    break;
  case SN_OP_VECTOR_SHUFFLE:
    check_shuffle(c, v, type);
    break;
  case SN_OP_VECTOR_EXTRACT_DYNAMIC:
  case SN_OP_VECTOR_INSERT_DYNAMIC:
    check_dynamic_component(c, v, type);
    break;
  case SN_OP_COPY_LOGICAL:
    sn_expect(c,
              (sn_op(m, type) == SN_OP_TYPE_STRUCT || sn_op(m, type) == SN_OP_TYPE_ARRAY) &&
                  sn_op(m, type) == sn_op(m, sn_src_type(m, v, 0)) &&
                  sn_num_elements(m, type) == sn_num_elements(m, sn_src_type(m, v, 0)),
              "its types do not match logically");
    break;
  default:
    break;
  }
}

// ---- Selections and functions ----

static void check_select(const struct sn_validator *c, sn_value v, sn_type type) {
  struct sn_numeric condition = sn_numeric_src(c->m, v, 0);
  sn_expect(c,
            condition.base == SN_BASE_BOOL &&
                (condition.lanes == 1 || condition.lanes == sn_numeric_type(c->m, type).lanes),
            "its condition is neither one boolean nor one for each component");
  expect_src(c, 1, type);
  expect_src(c, 2, type);
}

// Source 0 of a function's type is what it returns, and the others are its parameters.
static void check_function(const struct sn_validator *c, sn_value function, sn_type type) {
  const struct sn_module *m = c->m;
  sn_expect(c, sn_op(m, type) == SN_OP_TYPE_FUNCTION, "its type is no function type");
  sn_value local = sn_first_instr(m, sn_locals(m, function));
  for (uint32_t slot = 1; slot < sn_num_srcs(m, type); slot++, local = sn_next(m, local)) {
    sn_expect(c,
              sn_op(m, local) == SN_OP_FUNCTION_PARAMETER &&
                  sn_same_type(m, sn_type_of(m, local), sn_src_value(m, type, slot)),
              "parameter %u is not what its type says", slot - 1);
  }
  for (; local; local = sn_next(m, local))
    sn_expect(c, sn_op(m, local) != SN_OP_FUNCTION_PARAMETER, "it has a stray parameter");
}

static void check_call(const struct sn_validator *c, sn_value v) {
  const struct sn_module *m = c->m;
  sn_expect(c, sn_op(m, sn_src_value(m, v, 0)) == SN_OP_FUNCTION, "source 0 is no function");
  sn_type signature = sn_src_type(m, v, 0);
  sn_expect(c, sn_num_srcs(m, v) == sn_num_srcs(m, signature),
            "it has the wrong number of arguments");
  expect_result(c, sn_src_value(m, signature, 0));
  for (uint32_t slot = 1; slot < sn_num_srcs(m, v); slot++)
    expect_src(c, slot, sn_src_value(m, signature, slot));
}

static sn_type return_type(const struct sn_validator *c) {
  return sn_src_value(c->m, sn_type_of(c->m, sn_owner(c, c->block)), 0);
}

static void check_entry_point(const struct sn_validator *c, sn_value v) {
  const struct sn_module *m = c->m;
  sn_expect(c, sn_op(m, sn_src_value(m, v, 0)) == SN_OP_FUNCTION, "source 0 is no function");
  for (uint32_t slot = 1; sn_op(m, v) == SN_OP_ENTRY_POINT && slot < sn_num_srcs(m, v); slot++) {
    sn_opcode op = sn_op(m, sn_src_value(m, v, slot));
    sn_expect(c, op == SN_OP_VARIABLE || op == SN_OP_UNTYPED_VARIABLE_KHR,
              "source %u is no variable", slot);
  }
}

// The walk meets every function before any body, so calls and returns can rely on function types.
static void check_control(const struct sn_validator *c, sn_value v, sn_type type) {
  const struct sn_module *m = c->m;
  switch (sn_op(m, v)) {
  case SN_OP_MOV:
  case SN_OP_PHI:
    for (uint32_t slot = 0; slot < sn_num_srcs(m, v); slot++)
      expect_src(c, slot, type);
    break;
  case SN_OP_SELECT:
    check_select(c, v, type);
    break;
  case SN_OP_IF:
    sn_expect(c, sn_ref_shape(m, sn_src(m, v, 0)) == SN_SHAPE_BOOL, "its condition is no boolean");
    break;
  case SN_OP_FUNCTION:
    check_function(c, v, type);
    break;
  case SN_OP_FUNCTION_CALL:
    check_call(c, v);
    break;
  case SN_OP_RETURN:
    sn_expect(c, sn_op(m, return_type(c)) == SN_OP_TYPE_VOID, "the function returns a value");
    break;
  case SN_OP_RETURN_VALUE:
    expect_src(c, 0, return_type(c));
    break;
  case SN_OP_ENTRY_POINT:
  case SN_OP_EXECUTION_MODE:
  case SN_OP_EXECUTION_MODE_ID:
    check_entry_point(c, v);
    break;
  default:
    break;
  }
}

static void check_member_notes(struct sn_validator *c, sn_value v) {
  const struct sn_module *m = c->m;
  sn_for_notes (m, note, v) {
    c->rule = "notes";
    bool names_member = sn_op_signature(sn_op(m, note))[1] == 'l';
    sn_expect(c,
              !names_member ||
                  (sn_op(m, v) == SN_OP_TYPE_STRUCT && sn_literal(m, note, 0) < sn_num_srcs(m, v)),
              "a note names a member that it lacks");
  }
}

void sn_validate_types(struct sn_validator *c) {
  const struct sn_module *m = c->m;
  for (uint32_t i = 0; i < c->walk.count; i++) {
    sn_value v = c->walk.items[i];
    sn_visit(c, v);
    c->rule = "types";
    check_srcs_are_data(c, v);
    check_composite(c, v, sn_type_of(m, v));
    check_control(c, v, sn_type_of(m, v));
    sn_validate_arithmetic(c, v);
    sn_validate_memory(c, v);
    check_member_notes(c, v);
  }
}
