// Result types that written text may leave out. The printer always shows them, so this serves only
// people; it reads unchecked IR, and gives up wherever a source is not what it should be.
#include "compiler/ir/text_parser.h"

static sn_type type_of_ref(struct sn_module *m, sn_ref ref) {
  return ref.swizzle && !sn_components(m, ref.value) ? SN_NO_VALUE : sn_ref_type(m, ref);
}

// The first source from `slot` on whose type is known yet.
static sn_type first_type(struct sn_module *m, const struct sn_expr *expr, uint32_t slot) {
  sn_type type = SN_NO_VALUE;
  for (; !type && slot < expr->num_srcs; slot++)
    type = type_of_ref(m, expr->srcs[slot]);
  return type;
}

static sn_type resized(struct sn_module *m, sn_shape shape, uint32_t components) {
  bool known = sn_shape_components(shape) && components;
  return known ? sn_shape_type(m, sn_shape_resized(shape, components)) : SN_NO_VALUE;
}

static sn_type element_pointer(struct sn_module *m, sn_type pointer, uint32_t index) {
  sn_type element = sn_element_type(m, sn_pointee(m, pointer), index);
  return element ? sn_pointer_type(m, sn_storage_class(m, pointer), element) : SN_NO_VALUE;
}

// Both tests lean on SPIR-V's numbering, which the operations keep.
static bool is_predicate(sn_opcode op) {
  return op >= SN_OP_IS_NAN && op <= SN_OP_FUNORD_GREATER_THAN_EQUAL;
}

static bool is_conversion(sn_opcode op) {
  return op >= SN_OP_CONVERT_F_TO_U && op <= SN_OP_FCONVERT;
}

sn_type sn_infer_type(struct sn_module *m, const struct sn_expr *expr) {
  sn_type type = expr->num_srcs ? type_of_ref(m, expr->srcs[0]) : SN_NO_VALUE;
  sn_shape shape = sn_shape_of(m, type);
  uint32_t index = expr->num_literals ? expr->literals[0] : 0;
  switch (expr->op) {
  case SN_OP_LOAD:
    return sn_pointee(m, type);
  case SN_OP_DEREF_STRUCT:
  case SN_OP_DEREF_ARRAY:
  case SN_OP_DEREF_WILDCARD:
    return element_pointer(m, type, index);
  case SN_OP_COMPOSITE_EXTRACT:
  case SN_OP_VECTOR_EXTRACT_DYNAMIC:
    return sn_element_type(m, type, index);
  case SN_OP_FUNCTION_CALL:
    return sn_op(m, type) == SN_OP_TYPE_FUNCTION ? sn_src_value(m, type, 0) : SN_NO_VALUE;
  case SN_OP_VEC:
    return resized(m, shape, expr->num_srcs);
  case SN_OP_DOT:
  case SN_OP_ANY:
  case SN_OP_ALL:
    return resized(m, shape, 1);
  case SN_OP_SELECT:
  case SN_OP_COMPOSITE_INSERT:
    return first_type(m, expr, 1);
  case SN_OP_PHI:
    return first_type(m, expr, 0);
  case SN_OP_DEREF_PTR_AS_ARRAY:
  case SN_OP_VECTOR_TIMES_SCALAR:
  case SN_OP_VECTOR_INSERT_DYNAMIC:
    return type;
  default:
    if (is_predicate(expr->op))
      return resized(m, SN_SHAPE_BOOL, sn_components(m, first_type(m, expr, 0)));
    bool keeps_type = sn_op_is(expr->op, SN_LANEWISE) && !is_conversion(expr->op);
    return keeps_type ? first_type(m, expr, 0) : SN_NO_VALUE;
  }
}
