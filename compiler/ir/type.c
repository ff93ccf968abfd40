#include "compiler/ir/type.h"

#include "compiler/ir/constant.h"
#include "compiler/ir/intern.h"

static sn_shape number_shape(enum sn_base base, uint32_t bits) {
  bool usual = bits == 16 || bits == 32 || bits == 64 || (bits == 8 && base != SN_BASE_FLOAT);
  return usual ? SN_SHAPE(base, bits, 1) : 0;
}

sn_shape sn_derive_shape(const struct sn_module *m, sn_type type) {
  const uint32_t *literals = sn_literals(m, type);
  switch (sn_op(m, type)) {
  case SN_OP_TYPE_BOOL:
    return SN_SHAPE_BOOL;
  case SN_OP_TYPE_INT:
    return number_shape(literals[1] ? SN_BASE_SINT : SN_BASE_UINT, literals[0]);
  case SN_OP_TYPE_FLOAT: // a second literal names an encoding other than IEEE's
    return sn_num_literals(m, type) == 1 ? number_shape(SN_BASE_FLOAT, literals[0]) : 0;
  case SN_OP_TYPE_VECTOR: {
    sn_shape element = sn_shape_of(m, sn_src_value(m, type, 0));
    bool small = literals[0] >= 2 && literals[0] <= SN_MAX_COMPONENTS;
    return small && sn_shape_components(element) == 1 ? sn_shape_resized(element, literals[0]) : 0;
  }
  case SN_OP_TYPE_POINTER:
  case SN_OP_TYPE_UNTYPED_POINTER_KHR:
    return SN_SHAPE_POINTER;
  default:
    return 0;
  }
}

static sn_type intern_around(struct sn_module *m, sn_opcode op, sn_type inner, uint32_t literal) {
  sn_ref src = sn_whole(inner);
  return sn_intern(
      m, &(struct sn_expr){
             .op = op, .num_srcs = 1, .srcs = &src, .num_literals = 1, .literals = &literal});
}

static sn_type intern_scalar(struct sn_module *m, sn_shape shape) {
  uint32_t literals[] = {sn_shape_bits(shape), sn_shape_base(shape) == SN_BASE_SINT};
  struct sn_expr expr = {.op = SN_OP_TYPE_BOOL, .literals = literals};
  if (!sn_shape_is_bool(shape)) {
    expr.op = sn_shape_is_float(shape) ? SN_OP_TYPE_FLOAT : SN_OP_TYPE_INT;
    expr.num_literals = sn_shape_is_float(shape) ? 1 : 2;
  }
  return sn_intern(m, &expr);
}

sn_type sn_make_shape_type(struct sn_module *m, sn_shape shape) {
  sn_type type = intern_scalar(m, shape);
  if (sn_shape_components(shape) > 1)
    type = intern_around(m, SN_OP_TYPE_VECTOR, type, sn_shape_components(shape));
  m->shape_types[shape] = type;
  return type;
}

sn_type sn_void_type(struct sn_module *m) {
  return sn_intern(m, &(struct sn_expr){.op = SN_OP_TYPE_VOID});
}

sn_type sn_pointer_type(struct sn_module *m, uint32_t storage_class, sn_type pointee) {
  return intern_around(m, SN_OP_TYPE_POINTER, pointee, storage_class);
}

uint32_t sn_num_elements(const struct sn_module *m, sn_type composite) {
  uint64_t length;
  switch (sn_op(m, composite)) {
  case SN_OP_TYPE_STRUCT:
    return sn_num_srcs(m, composite);
  case SN_OP_TYPE_VECTOR:
  case SN_OP_TYPE_MATRIX:
    return sn_literal(m, composite, 0);
  case SN_OP_TYPE_ARRAY:
    if (sn_scalar_constant(m, sn_src(m, composite, 1), &length) && length <= UINT32_MAX)
      return (uint32_t)length;
    return 0;
  default:
    return 0;
  }
}

// A type may name one member type many times over at each level, so the walk has a budget.
static bool is_plain_within(const struct sn_module *m, sn_type type, uint32_t *budget) {
  if (sn_components(m, type))
    return true;
  if (!*budget)
    return false;
  --*budget;
  sn_opcode op = sn_op(m, type);
  if (sn_is_pointer(m, type))
    return sn_storage_class(m, type) == SN_StorageClassPhysicalStorageBuffer;
  if (op == SN_OP_TYPE_FLOAT || op == SN_OP_TYPE_TENSOR_LAYOUT_NV ||
      op == SN_OP_TYPE_TENSOR_VIEW_NV)
    return true;
  if (op != SN_OP_TYPE_STRUCT) {
    sn_type element = sn_element_type(m, type, 0);
    return element && op != SN_OP_TYPE_RUNTIME_ARRAY && is_plain_within(m, element, budget);
  }
  for (uint32_t i = 0; i < sn_num_srcs(m, type); i++) {
    if (!is_plain_within(m, sn_src_value(m, type, i), budget))
      return false;
  }
  return true;
}

bool sn_is_plain_data(const struct sn_module *m, sn_type type) {
  uint32_t budget = 1024;
  return is_plain_within(m, type, &budget);
}
