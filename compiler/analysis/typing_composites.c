// The typing rules for making composites and taking them apart.
#include "compiler/analysis/typing_internal.h"
#include "compiler/ir/limits.h"

static bool is_vector(const struct sn_module *m, sn_type type) {
  return sn_op(m, type) == SN_OP_TYPE_VECTOR || sn_op(m, type) == SN_OP_TYPE_VECTOR_ID_EXT;
}

// Checks that a source is a scalar or vector of the result's components, and counts them.
static uint32_t lanes_of_part(const struct sn_typing *t, uint32_t slot) {
  struct sn_numeric whole = sn_numeric_type(t->m, t->expr->type);
  struct sn_numeric part = sn_numeric_src(t, slot);
  sn_demand(t, part.base && part.base == whole.base && part.bits == whole.bits,
            "source %u has the wrong type", slot);
  return part.lanes;
}

static void check_construct(const struct sn_typing *t, sn_type type) {
  const struct sn_module *m = t->m;
  bool concatenates = t->expr->op == SN_OP_COMPOSITE_CONSTRUCT && is_vector(m, type);
  bool is_struct = sn_op(m, type) == SN_OP_TYPE_STRUCT;
  sn_demand(t, is_struct || sn_element_type(m, type, 0), "its type is no composite");
  uint64_t count = 0;
  for (uint32_t slot = 0; slot < t->expr->num_srcs; slot++) {
    if (!concatenates)
      sn_demand_src(t, slot, sn_element_type(m, type, slot));
    count += concatenates ? lanes_of_part(t, slot) : 1;
  }
  uint32_t wanted = sn_num_elements(m, type);
  sn_demand(t, wanted || is_struct ? count == wanted : count,
            "it has the wrong number of elements");
}

static void check_replicate(const struct sn_typing *t, sn_type type) {
  bool is_struct = sn_op(t->m, type) == SN_OP_TYPE_STRUCT;
  for (uint32_t i = 0; i == 0 || (is_struct && i < sn_num_srcs(t->m, type)); i++)
    sn_demand_src(t, 0, sn_element_type(t->m, type, i));
}

// The type that the literals of an extraction or insertion lead to.
static sn_type indexed_type(const struct sn_typing *t, sn_type type) {
  for (uint32_t i = 0; i < t->expr->num_literals; i++) {
    uint32_t index = t->expr->literals[i];
    uint32_t count = sn_num_elements(t->m, type);
    type = sn_element_type(t->m, type, index);
    sn_demand(t, type && (!count || index < count), "index %u is out of range", i);
  }
  return type;
}

static void check_shuffle(const struct sn_typing *t, sn_type type) {
  const struct sn_expr *shuffle = t->expr;
  uint32_t lanes = sn_numeric_type(t->m, type).lanes;
  sn_demand(t, is_vector(t->m, type) && (lanes == shuffle->num_literals || lanes == SN_MANY_LANES),
            "its result has the wrong type");
  uint64_t available = (uint64_t)lanes_of_part(t, 0) + lanes_of_part(t, 1);
  for (uint32_t i = 0; i < shuffle->num_literals; i++) {
    sn_demand(t, shuffle->literals[i] < available || shuffle->literals[i] == UINT32_MAX,
              "index %u is out of range", i);
  }
}

static void check_dynamic_component(const struct sn_typing *t, sn_type type) {
  sn_demand(t, sn_is_int_scalar(sn_numeric_src(t, t->expr->num_srcs - 1)),
            "its index is no integer scalar");
  sn_demand(t, lanes_of_part(t, 0) > 1, "source 0 is no vector");
  if (t->expr->op == SN_OP_VECTOR_EXTRACT_DYNAMIC) {
    sn_demand(t, sn_numeric_type(t->m, type).lanes == 1, "its result has the wrong type");
  } else {
    sn_demand_src(t, 0, type);
    sn_demand_src(t, 1, sn_element_type(t->m, type, 0));
  }
}

// A type may name one member type many times over at each level, so the walk has a budget. It is
// far above the members of any value that a pass takes apart.
static bool match_logically(const struct sn_module *m, sn_type a, sn_type b, uint32_t depth,
                            uint32_t *budget) {
  if (sn_same_type(m, a, b))
    return true;
  sn_opcode op = sn_op(m, a);
  if ((op != SN_OP_TYPE_STRUCT && op != SN_OP_TYPE_ARRAY) || op != sn_op(m, b) ||
      sn_num_elements(m, a) != sn_num_elements(m, b) || depth > SN_MAX_TYPE_DEPTH || !*budget)
    return false;
  --*budget;
  uint32_t count = op == SN_OP_TYPE_STRUCT ? sn_num_srcs(m, a) : 1;
  for (uint32_t i = 0; i < count; i++) {
    if (!match_logically(m, sn_src_value(m, a, i), sn_src_value(m, b, i), depth + 1, budget))
      return false;
  }
  return true;
}

static void check_logical_copy(const struct sn_typing *t, sn_type type) {
  uint32_t budget = 1 << 16;
  sn_opcode op = sn_op(t->m, type);
  sn_demand(t,
            (op == SN_OP_TYPE_STRUCT || op == SN_OP_TYPE_ARRAY) &&
                match_logically(t->m, type, sn_src_type(t, 0), 0, &budget),
            "its types do not match logically");
}

// No pass looks inside a tensor.
static bool is_tensor_constant(const struct sn_typing *t) {
  sn_opcode op = t->expr->op;
  return (op == SN_OP_CONSTANT_COMPOSITE || op == SN_OP_CONSTANT_COMPOSITE_REPLICATE_EXT ||
          op == SN_OP_SPEC_CONSTANT_COMPOSITE ||
          op == SN_OP_SPEC_CONSTANT_COMPOSITE_REPLICATE_EXT) &&
         sn_op(t->m, t->expr->type) == SN_OP_TYPE_TENSOR_ARM;
}

bool sn_check_composite(const struct sn_typing *t) {
  sn_type type = t->expr->type;
  if (is_tensor_constant(t))
    return true;
  switch (t->expr->op) {
  case SN_OP_VEC:
    sn_demand(t, sn_components(t->m, type) > 1, "its type is no short vector");
    check_construct(t, type);
    return true;
  case SN_OP_COMPOSITE_CONSTRUCT:
  case SN_OP_CONSTANT_COMPOSITE:
  case SN_OP_SPEC_CONSTANT_COMPOSITE:
    check_construct(t, type);
    return true;
  case SN_OP_COMPOSITE_CONSTRUCT_REPLICATE_EXT:
  case SN_OP_CONSTANT_COMPOSITE_REPLICATE_EXT:
  case SN_OP_SPEC_CONSTANT_COMPOSITE_REPLICATE_EXT:
    check_replicate(t, type);
    return true;
  case SN_OP_COMPOSITE_EXTRACT:
    sn_demand_result(t, indexed_type(t, sn_src_type(t, 0)));
    return true;
  case SN_OP_COMPOSITE_INSERT:
    sn_demand_src(t, 1, type);
    sn_demand_src(t, 0, indexed_type(t, type));
    return true;
  case SN_OP_VECTOR_SHUFFLE:
    check_shuffle(t, type);
    return true;
  case SN_OP_VECTOR_EXTRACT_DYNAMIC:
  case SN_OP_VECTOR_INSERT_DYNAMIC:
    check_dynamic_component(t, type);
    return true;
  case SN_OP_COPY_LOGICAL:
    check_logical_copy(t, type);
    return true;
  case SN_OP_CONSTANT_NULL:
    sn_demand(t, sn_is_data_type(t->m, type), "its type has no values");
    return true;
  default:
    return false;
  }
}
