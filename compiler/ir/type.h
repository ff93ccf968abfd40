// Types. A type is an instruction with SPIR-V's operands, so those that Sinter gives no meaning to
// (cooperative matrices, ray queries, tensor layouts) need no code. Structs and arrays have an
// identity and keep their layout decorations as notes; intern.h covers the others.
#ifndef SN_IR_TYPE_H
#define SN_IR_TYPE_H

#include "compiler/ir/enumerants.h"
#include "compiler/ir/instr.h"

// The shape of a type whose operands are in place.
sn_shape sn_derive_shape(const struct sn_module *m, sn_type type);

sn_type sn_make_shape_type(struct sn_module *m, sn_shape shape);

// The scalar or vector type of a shape that has components.
static inline sn_type sn_shape_type(struct sn_module *m, sn_shape shape) {
  return m->shape_types[shape] ? m->shape_types[shape] : sn_make_shape_type(m, shape);
}

static inline sn_type sn_ref_type(struct sn_module *m, sn_ref ref) {
  return ref.swizzle ? sn_shape_type(m, sn_ref_shape(m, ref)) : sn_type_of(m, ref.value);
}

sn_type sn_void_type(struct sn_module *m);
sn_type sn_pointer_type(struct sn_module *m, uint32_t storage_class, sn_type pointee);

static inline bool sn_is_type(const struct sn_module *m, sn_value v) {
  return sn_op_result(sn_op(m, v)) == SN_RESULT_TYPE;
}

// Of a value or a type. Untyped pointers count.
static inline bool sn_is_pointer(const struct sn_module *m, sn_value v) {
  return sn_shape_of(m, v) == SN_SHAPE_POINTER;
}

static inline uint32_t sn_storage_class(const struct sn_module *m, sn_type pointer) {
  return sn_literal(m, pointer, 0);
}

// None for an untyped pointer.
static inline sn_type sn_pointee(const struct sn_module *m, sn_type pointer) {
  return sn_op(m, pointer) == SN_OP_TYPE_POINTER ? sn_src_value(m, pointer, 0) : SN_NO_VALUE;
}

// The type of a struct's member, or of any element of another composite. None if the type is no
// composite, or a struct without that member.
static inline sn_type sn_element_type(const struct sn_module *m, sn_type composite,
                                      uint32_t index) {
  switch (sn_op(m, composite)) {
  case SN_OP_TYPE_STRUCT:
    return index < sn_num_srcs(m, composite) ? sn_src_value(m, composite, index) : SN_NO_VALUE;
  case SN_OP_TYPE_VECTOR:
  case SN_OP_TYPE_MATRIX:
  case SN_OP_TYPE_ARRAY:
  case SN_OP_TYPE_RUNTIME_ARRAY:
  case SN_OP_TYPE_VECTOR_ID_EXT:
  case SN_OP_TYPE_COOPERATIVE_MATRIX_KHR:
  case SN_OP_TYPE_COOPERATIVE_MATRIX_NV:
  case SN_OP_TYPE_NODE_PAYLOAD_ARRAY_AMDX:
    return sn_src_value(m, composite, 0);
  default:
    return SN_NO_VALUE;
  }
}

// The members, elements, columns or components of a composite. 0 if that is not known now.
uint32_t sn_num_elements(const struct sn_module *m, sn_type composite);

// Can a phi or a select have this type? Not if it holds an image, a sampler, a logical pointer or
// the like. A type with over a thousand composites in it is taken to hold one.
bool sn_is_plain_data(const struct sn_module *m, sn_type type);

#endif
