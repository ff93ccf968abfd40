// The typing rules for types themselves.
#include "compiler/analysis/typing_internal.h"

static bool is_scalar_type(const struct sn_module *m, sn_type type) {
  sn_opcode op = sn_op(m, type);
  return op == SN_OP_TYPE_BOOL || op == SN_OP_TYPE_INT || op == SN_OP_TYPE_FLOAT;
}

static void check_array_length(const struct sn_typing *t, sn_value length) {
  const struct sn_module *m = t->m;
  sn_demand(t, sn_op(m, sn_type_of(m, length)) == SN_OP_TYPE_INT, "its length is no integer");
  sn_demand(t, sn_op(m, length) != SN_OP_CONSTANT || sn_scalar_bits(m, length), "its length is 0");
}

static void check_image_type(const struct sn_typing *t, sn_type texel) {
  const uint32_t *literals = t->expr->literals;
  sn_opcode op = sn_op(t->m, texel);
  sn_demand(t,
            (op == SN_OP_TYPE_VOID || op == SN_OP_TYPE_INT || op == SN_OP_TYPE_FLOAT) &&
                (literals[0] <= SN_DimSubpassData || literals[0] == SN_DimTileImageDataEXT) &&
                literals[1] <= 2 && literals[2] <= 1 && literals[3] <= 1 && literals[4] <= 2,
            "no such image type");
}

void sn_check_declared_type(const struct sn_typing *t) {
  const struct sn_module *m = t->m;
  const struct sn_expr *type = t->expr;
  sn_value first = type->num_srcs ? type->srcs[0].value : SN_NO_VALUE;
  const uint32_t *literals = type->literals;
  bool has_rank = type->op == SN_OP_TYPE_TENSOR_LAYOUT_NV || type->op == SN_OP_TYPE_TENSOR_VIEW_NV;
  sn_demand(t, !first || has_rank || sn_is_type(m, first), "source 0 is no type");
  switch (type->op) {
  case SN_OP_TYPE_INT:
    sn_demand(t, literals[0] >= 4 && literals[0] <= 64 && literals[1] <= 1, "no such integer type");
    break;
  case SN_OP_TYPE_FLOAT:
    sn_demand(t, literals[0] >= 4 && literals[0] <= 64, "no such float type");
    break;
  case SN_OP_TYPE_VECTOR:
    sn_demand(t, is_scalar_type(m, first) && literals[0], "no such vector type");
    break;
  case SN_OP_TYPE_MATRIX:
    sn_demand(t,
              sn_op(m, first) == SN_OP_TYPE_VECTOR && literals[0] >= 2 &&
                  literals[0] <= SN_MAX_COMPONENTS && sn_literal(m, first, 0) >= 2 &&
                  sn_literal(m, first, 0) <= SN_MAX_COMPONENTS &&
                  sn_op(m, sn_src_value(m, first, 0)) == SN_OP_TYPE_FLOAT,
              "no such matrix type");
    break;
  case SN_OP_TYPE_ARRAY:
    check_array_length(t, type->srcs[1].value);
    sn_demand(t, sn_is_data_type(m, first), "its elements cannot have that type");
    break;
  case SN_OP_TYPE_RUNTIME_ARRAY:
    sn_demand(t, sn_is_data_type(m, first), "its elements cannot have that type");
    break;
  case SN_OP_TYPE_VECTOR_ID_EXT:
  case SN_OP_TYPE_COOPERATIVE_MATRIX_KHR:
  case SN_OP_TYPE_COOPERATIVE_MATRIX_NV:
    sn_demand(t, is_scalar_type(m, first), "its elements cannot have that type");
    break;
  case SN_OP_TYPE_STRUCT:
  case SN_OP_TYPE_FUNCTION:
    for (uint32_t i = type->op == SN_OP_TYPE_FUNCTION; i < type->num_srcs; i++)
      sn_demand(t, sn_is_data_type(m, type->srcs[i].value), "source %u is no type of data", i);
    break;
  case SN_OP_TYPE_IMAGE:
    check_image_type(t, first);
    break;
  case SN_OP_TYPE_SAMPLED_IMAGE:
    sn_demand(t, sn_op(m, first) == SN_OP_TYPE_IMAGE, "source 0 is no image type");
    break;
  default:
    break;
  }
}
