// Checks variables, deref chains, and the operations that reach memory or images through them.
#include "compiler/analysis/validate_internal.h"

// What a source points to; none for an untyped pointer.
static sn_type pointee_of_src(const struct sn_validator *c, uint32_t slot) {
  sn_type pointer = sn_src_type(c->m, c->value, slot);
  sn_expect(c, sn_is_pointer(c->m, pointer), "source %u is no pointer", slot);
  return sn_pointee(c->m, pointer);
}

static void expect_index(const struct sn_validator *c, uint32_t slot) {
  sn_expect(c, sn_is_int_scalar(sn_numeric_src(c->m, c->value, slot)),
            "source %u is no integer scalar", slot);
}

static void check_variable(const struct sn_validator *c, sn_value v, sn_type type) {
  const struct sn_module *m = c->m;
  bool is_typed = sn_op(m, v) == SN_OP_VARIABLE;
  bool is_local = sn_in_function(c, v);
  sn_expect(c, sn_is_pointer(m, v) && !sn_pointee(m, type) == !is_typed,
            "its type is the wrong kind of pointer");
  sn_expect(c, sn_storage_class(m, type) == sn_literal(m, v, 0),
            "its type has another storage class");
  sn_expect(c, is_local == (sn_literal(m, v, 0) == SN_StorageClassFunction),
            "its storage class does not suit its list");
  if (is_typed && sn_num_srcs(m, v)) {
    sn_expect(c, !is_local, "a local variable has an initialiser");
    sn_expect(c, sn_ref_has_type(m, sn_src(m, v, 0), sn_pointee(m, type)),
              "its initialiser has the wrong type");
  }
}

// ---- Deref chains ----

static sn_type pointee_after_step(const struct sn_validator *c, sn_value v, sn_type parent) {
  const struct sn_module *m = c->m;
  bool is_struct = sn_op(m, parent) == SN_OP_TYPE_STRUCT;
  if (sn_op(m, v) == SN_OP_DEREF_STRUCT) {
    sn_expect(c, is_struct, "its parent is no struct");
    sn_expect(c, sn_literal(m, v, 0) < sn_num_srcs(m, parent), "its member is out of range");
    return sn_element_type(m, parent, sn_literal(m, v, 0));
  }
  if (sn_op(m, v) != SN_OP_DEREF_WILDCARD)
    expect_index(c, 1);
  if (sn_op(m, v) == SN_OP_DEREF_PTR_AS_ARRAY)
    return parent;
  sn_expect(c, !is_struct && sn_element_type(m, parent, 0), "its parent has no elements");
  return sn_element_type(m, parent, 0);
}

// Follows the chains below a wildcard as far as the next one, so each step is visited once.
static void check_wildcard(const struct sn_validator *c, sn_value wildcard) {
  const struct sn_module *m = c->m;
  struct sn_values stack = {0};
  sn_push(m->env, &stack, wildcard);
  while (stack.count) {
    sn_value step = sn_pop(&stack);
    sn_for_uses (m, use, step) {
      sn_value user = sn_user(m, use);
      sn_opcode op = sn_op(m, user);
      if ((op == SN_OP_DEREF_STRUCT || op == SN_OP_DEREF_ARRAY) && sn_use_slot(m, use) == 0) {
        sn_push(m->env, &stack, user);
      } else {
        sn_expect(c, op == SN_OP_COPY_MEMORY || op == SN_OP_DEREF_WILDCARD,
                  "%s uses a chain with a wildcard", sn_op_name(op));
      }
    }
  }
}

static void check_deref(struct sn_validator *c, sn_value v, sn_type type) {
  const struct sn_module *m = c->m;
  c->rule = "derefs";
  sn_expect(c, sn_is_pointer(m, v), "its result is no pointer");
  sn_type parent = sn_src_type(m, v, 0);
  if (sn_op(m, v) == SN_OP_DEREF_CAST) {
    sn_expect(c, sn_is_pointer(m, parent) || sn_shape_is_int(sn_shape_of(m, parent)),
              "source 0 is neither a pointer nor an address");
    return;
  }
  sn_type pointee = pointee_after_step(c, v, pointee_of_src(c, 0));
  sn_expect(c, sn_storage_class(m, type) == sn_storage_class(m, parent),
            "it changes the storage class");
  sn_expect(c, sn_same_type(m, sn_pointee(m, type), pointee),
            "its type does not follow its parent");
  if (sn_op(m, v) == SN_OP_DEREF_WILDCARD)
    check_wildcard(c, v);
}

// ---- Accesses ----

// Source 0 is the pointer, and sources from `first_data` on are stored or combined.
static void check_access(const struct sn_validator *c, sn_value v, uint32_t first_data,
                         uint32_t num_data) {
  const struct sn_module *m = c->m;
  sn_type pointee = pointee_of_src(c, 0);
  if (!pointee)
    return;
  sn_expect(c, !sn_type_of(m, v) || sn_same_type(m, sn_type_of(m, v), pointee),
            "its result is not what the pointer points to");
  for (uint32_t slot = first_data; slot < first_data + num_data; slot++) {
    sn_expect(c, sn_ref_has_type(m, sn_src(m, v, slot), pointee),
              "source %u is not what the pointer points to", slot);
  }
}

// The scope and the semantics lie between the pointer and the data.
static void check_atomic(const struct sn_validator *c, sn_value v) {
  uint32_t count = sn_num_srcs(c->m, v);
  uint32_t first_data = count == 6 ? 4 : 3;
  for (uint32_t slot = 1; slot < first_data; slot++)
    expect_index(c, slot);
  check_access(c, v, first_data, count - first_data);
}

static void check_copy(const struct sn_validator *c) {
  sn_type to = pointee_of_src(c, 0);
  sn_type from = pointee_of_src(c, 1);
  sn_expect(c, !to || !from || sn_same_type(c->m, to, from), "its pointers differ in type");
}

static void check_array_length(const struct sn_validator *c, sn_value v) {
  const struct sn_module *m = c->m;
  sn_type block = pointee_of_src(c, 0);
  sn_expect(c,
            sn_op(m, block) == SN_OP_TYPE_STRUCT &&
                sn_op(m, sn_element_type(m, block, sn_literal(m, v, 0))) ==
                    SN_OP_TYPE_RUNTIME_ARRAY,
            "it names no run-time array");
}

static void check_offset_pointer(const struct sn_validator *c, sn_value v, sn_type type) {
  const struct sn_module *m = c->m;
  pointee_of_src(c, 0);
  sn_expect(c, sn_is_pointer(m, v), "its result is no pointer");
  uint32_t storage_class = sn_storage_class(m, type);
  sn_expect(c, storage_class == sn_storage_class(m, sn_src_type(m, v, 0)),
            "it changes the storage class");
  sn_type pointee = sn_pointee(m, type);
  sn_expect(c, sn_is_pointer(m, pointee) || sn_numeric_type(m, pointee).base > SN_BASE_BOOL,
            "it points to neither numbers nor an address");
  expect_index(c, 1);
  bool is_wide =
      storage_class == SN_StorageClassPhysicalStorageBuffer && sn_numeric_src(m, v, 1).bits != 32;
  uint32_t bits = is_wide ? 64 : 32;
  sn_expect(c, sn_numeric_src(m, v, 1).bits == bits, "its offset does not have %u bits", bits);
}

static void check_buffer_size(const struct sn_validator *c, sn_value v) {
  sn_expect(c, sn_op(c->m, pointee_of_src(c, 0)) == SN_OP_TYPE_STRUCT, "source 0 is no block");
  sn_expect(c, sn_shape_of(c->m, v) == SN_SHAPE_U32, "its result has the wrong type");
}

// ---- Images ----

static void check_image(const struct sn_validator *c, sn_value v, sn_opcode image, bool floats,
                        bool integers) {
  const struct sn_module *m = c->m;
  sn_expect(c, sn_op(m, sn_src_type(m, v, 0)) == image, "source 0 is not of a %s",
            sn_op_name(image));
  if (!floats && !integers)
    return;
  enum sn_base base = sn_numeric_src(m, v, 1).base;
  sn_expect(c, (floats && base == SN_BASE_FLOAT) || (integers && base >= SN_BASE_SINT),
            "its coordinate is not of %s", floats ? "floats" : "integers");
}

static bool between(sn_opcode op, sn_opcode first, sn_opcode last) {
  return op >= first && op <= last;
}

// SPIR-V numbers each family of image operations in a row, and the IR keeps that order.
static void check_image_op(const struct sn_validator *c, sn_value v, sn_opcode op) {
  const struct sn_module *m = c->m;
  if (op == SN_OP_IMAGE_FETCH || op == SN_OP_IMAGE_SPARSE_FETCH || op == SN_OP_IMAGE_READ ||
      op == SN_OP_IMAGE_SPARSE_READ || op == SN_OP_IMAGE_WRITE) {
    check_image(c, v, SN_OP_TYPE_IMAGE, false, true);
  } else if (between(op, SN_OP_IMAGE_SAMPLE_IMPLICIT_LOD, SN_OP_IMAGE_DREF_GATHER) ||
             between(op, SN_OP_IMAGE_SPARSE_SAMPLE_IMPLICIT_LOD, SN_OP_IMAGE_SPARSE_DREF_GATHER) ||
             op == SN_OP_IMAGE_QUERY_LOD) {
    check_image(c, v, SN_OP_TYPE_SAMPLED_IMAGE, true, false);
  } else if (between(op, SN_OP_IMAGE_QUERY_FORMAT, SN_OP_IMAGE_QUERY_SAMPLES)) {
    check_image(c, v, SN_OP_TYPE_IMAGE, false, op == SN_OP_IMAGE_QUERY_SIZE_LOD);
  } else if (op == SN_OP_IMAGE) {
    check_image(c, v, SN_OP_TYPE_SAMPLED_IMAGE, false, false);
    sn_expect(c, sn_op(m, sn_type_of(m, v)) == SN_OP_TYPE_IMAGE, "its result is no image");
  } else if (op == SN_OP_SAMPLED_IMAGE) {
    check_image(c, v, SN_OP_TYPE_IMAGE, false, false);
    sn_expect(c, sn_op(m, sn_src_type(m, v, 1)) == SN_OP_TYPE_SAMPLER, "source 1 is no sampler");
    sn_expect(c, sn_op(m, sn_type_of(m, v)) == SN_OP_TYPE_SAMPLED_IMAGE,
              "its result is no sampled image");
  }
}

void sn_validate_memory(struct sn_validator *c, sn_value v) {
  const struct sn_module *m = c->m;
  sn_opcode op = sn_op(m, v);
  if (op == SN_OP_VARIABLE || op == SN_OP_UNTYPED_VARIABLE_KHR) {
    check_variable(c, v, sn_type_of(m, v));
  } else if (sn_op_is(op, SN_DEREF)) {
    check_deref(c, v, sn_type_of(m, v));
  } else if (op == SN_OP_LOAD || op == SN_OP_STORE ||
             between(op, SN_OP_INTERPOLATE_AT_CENTROID, SN_OP_INTERPOLATE_AT_OFFSET)) {
    check_access(c, v, 1, op == SN_OP_STORE);
  } else if (between(op, SN_OP_ATOMIC_LOAD, SN_OP_ATOMIC_XOR) || op == SN_OP_ATOMIC_FADD_EXT ||
             op == SN_OP_ATOMIC_FMIN_EXT || op == SN_OP_ATOMIC_FMAX_EXT) {
    check_atomic(c, v);
  } else if (op == SN_OP_COPY_MEMORY) {
    check_copy(c);
  } else if (op == SN_OP_ARRAY_LENGTH) {
    check_array_length(c, v);
  } else if (op == SN_OP_OFFSET_POINTER) {
    check_offset_pointer(c, v, sn_type_of(m, v));
  } else if (op == SN_OP_BUFFER_SIZE) {
    check_buffer_size(c, v);
  } else if (op == SN_OP_MODF || op == SN_OP_FREXP) {
    pointee_of_src(c, 1);
  } else if (op == SN_OP_IMAGE_TEXEL_POINTER) {
    pointee_of_src(c, 0);
    sn_expect(c, sn_is_pointer(m, v), "its result is no pointer");
  } else {
    check_image_op(c, v, op);
  }
}
