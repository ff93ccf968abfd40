// The formulas of expand-arithmetic that take words apart or put them together: the pack and unpack
// functions, and integer dot products.
#include "compiler/analysis/capabilities.h"
#include "compiler/lower/expand.h"
#include "compiler/lower/lanes.h"

enum encoding { UNORM, SNORM, HALF };

enum { F16 = SN_SHAPE(SN_BASE_FLOAT, 16, 1), U16 = SN_SHAPE(SN_BASE_UINT, 16, 1) };

static double greatest_code(enum encoding encoding, uint32_t bits) {
  return (1U << (bits - (encoding == SNORM))) - 1;
}

static void allow_halves(struct sn_module *m) {
  sn_add_capability(m, SN_CapabilityFloat16);
  sn_add_capability(m, SN_CapabilityInt16);
}

static sn_ref field_of(struct sn_builder *b, sn_ref word, uint32_t i, uint32_t bits,
                       bool is_signed) {
  return sn_op3(b, is_signed ? SN_OP_BIT_FIELD_SEXTRACT : SN_OP_BIT_FIELD_UEXTRACT, word,
                sn_int_like(b, word, (uint64_t)i * bits), sn_int_like(b, word, bits));
}

// ---- Packing ----

static sn_ref encode(struct sn_builder *b, sn_ref x, enum encoding encoding, uint32_t bits) {
  if (encoding == HALF) {
    allow_halves(b->m);
    sn_ref half = sn_cast(b, SN_OP_BITCAST, U16, sn_cast(b, SN_OP_FCONVERT, F16, x));
    return sn_cast(b, SN_OP_UCONVERT, SN_SHAPE_U32, half);
  }
  x = sn_op3(b, SN_OP_FCLAMP, x, sn_float_like(b, x, encoding == SNORM ? -1 : 0),
             sn_float_like(b, x, 1));
  x = sn_op1(b, SN_OP_ROUND_EVEN, sn_with_float(b, SN_OP_FMUL, x, greatest_code(encoding, bits)));
  if (encoding == UNORM)
    return sn_cast(b, SN_OP_CONVERT_F_TO_U, SN_SHAPE_U32, x);
  return field_of(b, sn_cast(b, SN_OP_CONVERT_F_TO_S, SN_SHAPE_U32, x), 0, bits, false);
}

static sn_ref pack(struct sn_builder *b, const struct sn_expr *expr, enum encoding encoding) {
  uint32_t count = sn_ref_components(b->m, expr->srcs[0]);
  uint32_t bits = count == 4 ? 8 : 16;
  b->flags &= SN_NON_UNIFORM;
  sn_ref word = SN_NO_REF;
  for (uint32_t i = 0; i < count; i++) {
    sn_ref code = encode(b, sn_lane(b->m, expr->srcs[0], i), encoding, bits);
    code = sn_with_int(b, SN_OP_SHIFT_LEFT_LOGICAL, code, (uint64_t)i * bits);
    word = i ? sn_op2(b, SN_OP_BITWISE_OR, word, code) : code;
  }
  return sn_cast(b, SN_OP_BITCAST, sn_shape_of(b->m, expr->type), word);
}

static sn_ref decode(struct sn_builder *b, sn_ref word, uint32_t i, enum encoding encoding,
                     uint32_t bits) {
  if (encoding == HALF) {
    allow_halves(b->m);
    sn_ref code = sn_with_int(b, SN_OP_SHIFT_RIGHT_LOGICAL, word, (uint64_t)i * bits);
    sn_ref half = sn_cast(b, SN_OP_BITCAST, F16, sn_cast(b, SN_OP_UCONVERT, U16, code));
    return sn_cast(b, SN_OP_FCONVERT, SN_SHAPE_F32, half);
  }
  sn_ref x = sn_cast(b, encoding == SNORM ? SN_OP_CONVERT_S_TO_F : SN_OP_CONVERT_U_TO_F,
                     SN_SHAPE_F32, field_of(b, word, i, bits, encoding == SNORM));
  x = sn_with_float(b, SN_OP_FMUL, x, 1 / greatest_code(encoding, bits));
  return encoding == SNORM ? sn_with_float(b, SN_OP_FMAX, x, -1) : x;
}

static sn_ref unpack(struct sn_builder *b, const struct sn_expr *expr, enum encoding encoding) {
  uint32_t count = sn_components(b->m, expr->type);
  b->flags &= SN_NON_UNIFORM;
  sn_ref word = sn_cast(b, SN_OP_BITCAST, SN_SHAPE_U32, expr->srcs[0]);
  sn_ref lanes[SN_MAX_COMPONENTS] = {0};
  for (uint32_t i = 0; i < count; i++)
    lanes[i] = decode(b, word, i, encoding, count == 4 ? 8 : 16);
  return sn_build_vec(b, lanes, count);
}

// ---- Dot products ----

// A scalar holds four bytes.
static sn_ref factor(struct sn_builder *b, sn_ref x, uint32_t i, bool is_signed) {
  if (sn_ref_components(b->m, x) > 1)
    return sn_resize(b, SN_SHAPE_U32, sn_lane(b->m, x, i), is_signed);
  return field_of(b, sn_cast(b, SN_OP_BITCAST, SN_SHAPE_U32, x), i, 8, is_signed);
}

// `y` is held to the room that `x` leaves, so that the sum cannot wrap.
static sn_ref saturating_sum(struct sn_builder *b, sn_ref x, sn_ref y, bool is_signed) {
  if (!is_signed)
    return sn_op2(b, SN_OP_IADD, x, sn_op2(b, SN_OP_UMIN, y, sn_op1(b, SN_OP_NOT, x)));
  uint64_t greatest = sn_shape_mask(sn_ref_shape(b->m, x)) >> 1;
  sn_ref low =
      sn_op2(b, SN_OP_ISUB, sn_int_like(b, x, ~greatest), sn_with_int(b, SN_OP_SMIN, x, 0));
  sn_ref high =
      sn_op2(b, SN_OP_ISUB, sn_int_like(b, x, greatest), sn_with_int(b, SN_OP_SMAX, x, 0));
  return sn_op2(b, SN_OP_IADD, x, sn_op3(b, SN_OP_SCLAMP, y, low, high));
}

static sn_ref dot(struct sn_builder *b, const struct sn_expr *expr, bool first_is_signed,
                  bool second_is_signed) {
  sn_shape shape = sn_shape_of(b->m, expr->type);
  uint32_t count = sn_ref_components(b->m, expr->srcs[0]);
  if (!count || sn_shape_bits(shape) > 32)
    return SN_NO_REF;
  b->flags &= SN_NON_UNIFORM;
  sn_ref sum = SN_NO_REF;
  for (uint32_t i = 0; i < (count == 1 ? 4 : count); i++) {
    sn_ref x = factor(b, expr->srcs[0], i, first_is_signed);
    sn_ref product = sn_op2(b, SN_OP_IMUL, x, factor(b, expr->srcs[1], i, second_is_signed));
    sum = i ? sn_op2(b, SN_OP_IADD, sum, product) : product;
  }
  sum = sn_resize(b, shape, sum, false);
  return expr->num_srcs == 2 ? sum : saturating_sum(b, expr->srcs[2], sum, first_is_signed);
}

sn_ref sn_expand_packing(struct sn_builder *b, const struct sn_expr *expr) {
  switch (expr->op) {
  case SN_OP_PACK_UNORM4X8:
  case SN_OP_PACK_UNORM2X16:
    return pack(b, expr, UNORM);
  case SN_OP_PACK_SNORM4X8:
  case SN_OP_PACK_SNORM2X16:
    return pack(b, expr, SNORM);
  case SN_OP_PACK_HALF2X16:
    return pack(b, expr, HALF);
  case SN_OP_UNPACK_UNORM4X8:
  case SN_OP_UNPACK_UNORM2X16:
    return unpack(b, expr, UNORM);
  case SN_OP_UNPACK_SNORM4X8:
  case SN_OP_UNPACK_SNORM2X16:
    return unpack(b, expr, SNORM);
  case SN_OP_UNPACK_HALF2X16:
    return unpack(b, expr, HALF);
  case SN_OP_UDOT:
  case SN_OP_UDOT_ACC_SAT:
    return dot(b, expr, false, false);
  case SN_OP_SUDOT:
  case SN_OP_SUDOT_ACC_SAT:
    return dot(b, expr, true, false);
  case SN_OP_SDOT:
  case SN_OP_SDOT_ACC_SAT:
    return dot(b, expr, true, true);
  default:
    return SN_NO_REF;
  }
}
