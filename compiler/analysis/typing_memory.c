// The typing rules for variables, deref chains, and the operations that reach memory through them.
#include "compiler/analysis/typing_internal.h"

// What a source points to; none for an untyped pointer.
static sn_type pointee_of_src(const struct sn_typing *t, uint32_t slot) {
  sn_type pointer = sn_src_type(t, slot);
  sn_demand(t, sn_is_pointer(t->m, pointer), "source %u is no pointer", slot);
  return sn_pointee(t->m, pointer);
}

static void check_variable(const struct sn_typing *t, sn_type type) {
  const struct sn_module *m = t->m;
  const struct sn_expr *variable = t->expr;
  bool is_typed = variable->op == SN_OP_VARIABLE;
  sn_demand(t,
            is_typed ? sn_is_data_type(m, sn_pointee(m, type))
                     : sn_op(m, type) == SN_OP_TYPE_UNTYPED_POINTER_KHR,
            "its type is the wrong kind of pointer");
  sn_demand(t, sn_storage_class(m, type) == variable->literals[0],
            "its type has another storage class");
  sn_demand(t, !t->function == (variable->literals[0] != SN_StorageClassFunction),
            "its storage class does not suit its list");
  if (is_typed && variable->num_srcs) {
    sn_demand(t, !t->function, "a local variable has an initialiser");
    sn_demand(t, sn_ref_has_type(m, variable->srcs[0], sn_pointee(m, type)),
              "its initialiser has the wrong type");
  }
}

// ---- Deref chains ----

static sn_type pointee_after_step(const struct sn_typing *t, sn_type parent) {
  const struct sn_module *m = t->m;
  const struct sn_expr *step = t->expr;
  bool is_struct = sn_op(m, parent) == SN_OP_TYPE_STRUCT;
  if (step->op == SN_OP_DEREF_STRUCT) {
    sn_demand(t, is_struct, "its parent is no struct");
    sn_demand(t, step->literals[0] < sn_num_srcs(m, parent), "its member is out of range");
    return sn_element_type(m, parent, step->literals[0]);
  }
  if (step->op != SN_OP_DEREF_WILDCARD)
    sn_demand_index(t, 1);
  if (step->op == SN_OP_DEREF_PTR_AS_ARRAY)
    return parent;
  sn_demand(t, !is_struct && sn_element_type(m, parent, 0), "its parent has no elements");
  return sn_element_type(m, parent, 0);
}

static void check_deref(const struct sn_typing *t, sn_type type) {
  const struct sn_module *m = t->m;
  sn_demand(t, sn_is_pointer(m, type), "its result is no pointer");
  sn_type parent = sn_src_type(t, 0);
  if (t->expr->op == SN_OP_DEREF_CAST) {
    sn_demand(t, sn_is_pointer(m, parent) || sn_shape_is_int(sn_shape_of(m, parent)),
              "source 0 is neither a pointer nor an address");
    return;
  }
  sn_type pointee = pointee_after_step(t, pointee_of_src(t, 0));
  sn_demand(t, sn_storage_class(m, type) == sn_storage_class(m, parent),
            "it changes the storage class");
  sn_demand(t, sn_same_type(m, sn_pointee(m, type), pointee),
            "its type does not follow its parent");
}

// ---- Accesses ----

// Source 0 is the pointer, and sources from `first_data` on are stored or combined.
static sn_type check_access(const struct sn_typing *t, uint32_t first_data, uint32_t num_data) {
  const struct sn_module *m = t->m;
  sn_type type = t->expr->type;
  sn_type pointee = pointee_of_src(t, 0);
  sn_demand(t, !type || (sn_is_data_type(m, type) && (!pointee || sn_same_type(m, type, pointee))),
            "its result is not what the pointer points to");
  for (uint32_t slot = first_data; pointee && slot < first_data + num_data; slot++) {
    sn_demand(t, sn_ref_has_type(m, t->expr->srcs[slot], pointee),
              "source %u is not what the pointer points to", slot);
  }
  return pointee;
}

// The scope and the semantics lie between the pointer and the data.
static void check_atomic(const struct sn_typing *t) {
  uint32_t count = t->expr->num_srcs;
  uint32_t first_data = count == 6 ? 4 : 3;
  for (uint32_t slot = 1; slot < first_data; slot++)
    sn_demand_index(t, slot);
  sn_type pointee = check_access(t, first_data, count - first_data);
  struct sn_numeric data = sn_numeric_type(t->m, pointee);
  sn_demand(t, !pointee || data.base == SN_BASE_FLOAT || sn_is_int_scalar(data),
            "it points to no number");
}

static void check_interpolation(const struct sn_typing *t) {
  sn_type pointee = check_access(t, 0, 0);
  sn_demand(t,
            sn_shape_is_float(sn_shape_of(t->m, pointee)) &&
                sn_storage_class(t->m, sn_src_type(t, 0)) == SN_StorageClassInput,
            "source 0 is no input of floats");
  if (t->expr->op == SN_OP_INTERPOLATE_AT_SAMPLE)
    sn_demand_index(t, 1);
  if (t->expr->op == SN_OP_INTERPOLATE_AT_OFFSET) {
    struct sn_numeric offset = sn_numeric_src(t, 1);
    sn_demand(t, offset.base == SN_BASE_FLOAT && offset.lanes == 2, "its offset is not two floats");
  }
}

static void check_copy(const struct sn_typing *t) {
  sn_type to = pointee_of_src(t, 0);
  sn_type from = pointee_of_src(t, 1);
  sn_demand(t, !to || !from || (sn_same_type(t->m, to, from) && sn_is_data_type(t->m, to)),
            "its pointers differ in type");
}

static void check_array_length(const struct sn_typing *t) {
  const struct sn_module *m = t->m;
  sn_type block = pointee_of_src(t, 0);
  sn_demand(t,
            sn_op(m, block) == SN_OP_TYPE_STRUCT &&
                sn_op(m, sn_element_type(m, block, t->expr->literals[0])) ==
                    SN_OP_TYPE_RUNTIME_ARRAY,
            "it names no run-time array");
  sn_demand(t, sn_is_int_scalar(sn_numeric_type(m, t->expr->type)),
            "its result has the wrong type");
}

static void check_offset_pointer(const struct sn_typing *t, sn_type type) {
  const struct sn_module *m = t->m;
  pointee_of_src(t, 0);
  sn_demand(t, sn_is_pointer(m, type), "its result is no pointer");
  uint32_t storage_class = sn_storage_class(m, type);
  sn_demand(t, storage_class == sn_storage_class(m, sn_src_type(t, 0)),
            "it changes the storage class");
  sn_type pointee = sn_pointee(m, type);
  sn_demand(t, sn_is_pointer(m, pointee) || sn_numeric_type(m, pointee).base > SN_BASE_BOOL,
            "it points to neither numbers nor an address");
  sn_demand_index(t, 1);
  uint32_t given = sn_numeric_src(t, 1).bits;
  uint32_t bits = storage_class == SN_StorageClassPhysicalStorageBuffer && given != 32 ? 64 : 32;
  sn_demand(t, given == bits, "its offset does not have %u bits", bits);
}

static void check_pointer_arithmetic(const struct sn_typing *t, sn_type type) {
  const struct sn_module *m = t->m;
  sn_opcode op = t->expr->op;
  if (op == SN_OP_CONVERT_U_TO_PTR) {
    sn_demand(t, sn_is_pointer(m, type), "its result is no pointer");
    sn_demand_index(t, 0);
    return;
  }
  for (uint32_t slot = 0; slot < t->expr->num_srcs; slot++)
    pointee_of_src(t, slot);
  bool compares = op == SN_OP_PTR_EQUAL || op == SN_OP_PTR_NOT_EQUAL;
  sn_demand(t,
            compares ? sn_shape_of(m, type) == SN_SHAPE_BOOL
                     : sn_is_int_scalar(sn_numeric_type(m, type)),
            "its result has the wrong type");
}

bool sn_check_memory(const struct sn_typing *t) {
  const struct sn_module *m = t->m;
  sn_opcode op = t->expr->op;
  sn_type type = t->expr->type;
  if (op == SN_OP_LOAD || op == SN_OP_STORE) {
    check_access(t, 1, op == SN_OP_STORE);
  } else if (op == SN_OP_VARIABLE || op == SN_OP_UNTYPED_VARIABLE_KHR) {
    check_variable(t, type);
  } else if (sn_op_is(op, SN_DEREF)) {
    check_deref(t, type);
  } else if (sn_op_between(op, SN_OP_INTERPOLATE_AT_CENTROID, SN_OP_INTERPOLATE_AT_OFFSET)) {
    check_interpolation(t);
  } else if (sn_op_between(op, SN_OP_ATOMIC_LOAD, SN_OP_ATOMIC_XOR) ||
             op == SN_OP_ATOMIC_FADD_EXT || op == SN_OP_ATOMIC_FMIN_EXT ||
             op == SN_OP_ATOMIC_FMAX_EXT) {
    check_atomic(t);
  } else if (op == SN_OP_CONTROL_BARRIER || op == SN_OP_MEMORY_BARRIER) {
    for (uint32_t slot = 0; slot < t->expr->num_srcs; slot++)
      sn_demand_index(t, slot);
  } else if (op == SN_OP_COPY_MEMORY) {
    check_copy(t);
  } else if (op == SN_OP_ARRAY_LENGTH) {
    check_array_length(t);
  } else if (op == SN_OP_OFFSET_POINTER) {
    check_offset_pointer(t, type);
  } else if (op == SN_OP_BUFFER_SIZE) {
    sn_demand(t, sn_op(m, pointee_of_src(t, 0)) == SN_OP_TYPE_STRUCT, "source 0 is no block");
    sn_demand(t, sn_shape_of(m, type) == SN_SHAPE_U32, "its result has the wrong type");
  } else if (op == SN_OP_CONVERT_U_TO_PTR || op == SN_OP_CONVERT_PTR_TO_U ||
             sn_op_between(op, SN_OP_PTR_EQUAL, SN_OP_PTR_DIFF)) {
    check_pointer_arithmetic(t, type);
  } else {
    return false;
  }
  return true;
}
