// Integer and boolean lanes, and the operations that mix components.
#include "compiler/opt/evaluate.h"

#include <math.h>

#include "compiler/analysis/capabilities.h"
#include "compiler/analysis/float_controls.h"

static bool divide(const struct sn_lane *lane, uint64_t *bits) {
  uint64_t a = lane->srcs[0];
  uint64_t b = lane->srcs[1];
  if (!b)
    return false;
  if (lane->op == SN_OP_UDIV || lane->op == SN_OP_UMOD) {
    *bits = lane->op == SN_OP_UDIV ? a / b : a % b;
    return true;
  }
  int64_t x = sn_sign_extend(a, lane->result);
  int64_t y = sn_sign_extend(b, lane->result);
  if (y == -1 && a == sn_shape_mask(lane->result) / 2 + 1)
    return false;
  int64_t rest = x % y;
  if (lane->op == SN_OP_SMOD && rest && (rest < 0) != (y < 0))
    rest += y;
  *bits = (uint64_t)(lane->op == SN_OP_SDIV ? x / y : rest);
  return true;
}

static bool bit_field(const struct sn_lane *lane, uint64_t *bits) {
  bool inserts = lane->op == SN_OP_BIT_FIELD_INSERT;
  uint64_t offset = lane->srcs[1 + inserts];
  uint64_t count = lane->srcs[2 + inserts];
  uint32_t width = sn_shape_bits(lane->result);
  if (offset > width || count > width - offset)
    return false;
  uint64_t mask = count ? UINT64_MAX >> (64 - count) : 0;
  offset = count ? offset : 0;
  uint64_t field = lane->srcs[0] >> offset & mask;
  if (inserts)
    *bits = (lane->srcs[0] & ~(mask << offset)) | (lane->srcs[1] & mask) << offset;
  else
    *bits = lane->op == SN_OP_BIT_FIELD_SEXTRACT && field > mask / 2 ? field | ~mask : field;
  return true;
}

static uint64_t reverse_bits(uint64_t bits, uint32_t width) {
  uint64_t reversed = 0;
  for (uint32_t i = 0; i < width; i++)
    reversed = reversed << 1 | (bits >> i & 1);
  return reversed;
}

static uint64_t highest_bit(uint64_t bits) {
  return bits ? 63 - (uint64_t)__builtin_clzll(bits) : UINT64_MAX;
}

// The result may have stray high bits.
static bool evaluate_int_lane(const struct sn_lane *lane, uint64_t *bits) {
  uint64_t a = lane->srcs[0];
  uint64_t b = lane->srcs[1];
  uint64_t c = lane->srcs[2];
  int64_t x = sn_sign_extend(a, lane->shapes[0]);
  int64_t y = sn_sign_extend(b, lane->shapes[0]);
  int64_t z = sn_sign_extend(c, lane->shapes[0]);
  uint32_t width = sn_shape_bits(lane->shapes[0]);
#define GIVES(op, result) GIVES_IF(op, true, result)
#define GIVES_IF(op, defined, result)                                                              \
  case SN_OP_##op:                                                                                 \
    return (defined) && (*bits = (uint64_t)(result), true)
  // NOLINTBEGIN(bugprone-branch-clone): a table, with a row for each operation
  switch (lane->op) {
    GIVES(IADD, a + b);
    GIVES(ISUB, a - b);
    GIVES(IMUL, a * b);
    GIVES(SNEGATE, -a);
    GIVES(NOT, ~a);
    GIVES(BITWISE_AND, a & b);
    GIVES(BITWISE_OR, a | b);
    GIVES(BITWISE_XOR, a ^ b);
    GIVES_IF(SHIFT_LEFT_LOGICAL, b < width, a << b);
    GIVES_IF(SHIFT_RIGHT_LOGICAL, b < width, a >> b);
    GIVES_IF(SHIFT_RIGHT_ARITHMETIC, b<width, x<0 ? ~(~(uint64_t)x >> b) : a>> b);
    GIVES(LOGICAL_NOT, !a);
    GIVES(LOGICAL_AND, a & b);
    GIVES(LOGICAL_OR, a | b);
    GIVES(LOGICAL_EQUAL, a == b);
    GIVES(LOGICAL_NOT_EQUAL, a != b);
    GIVES(IEQUAL, a == b);
    GIVES(INOT_EQUAL, a != b);
    GIVES(ULESS_THAN, a < b);
    GIVES(ULESS_THAN_EQUAL, a <= b);
    GIVES(UGREATER_THAN, a > b);
    GIVES(UGREATER_THAN_EQUAL, a >= b);
    GIVES(SLESS_THAN, x < y);
    GIVES(SLESS_THAN_EQUAL, x <= y);
    GIVES(SGREATER_THAN, x > y);
    GIVES(SGREATER_THAN_EQUAL, x >= y);
    GIVES(UMIN, SN_MIN(a, b));
    GIVES(UMAX, SN_MAX(a, b));
    GIVES(SMIN, SN_MIN(x, y));
    GIVES(SMAX, SN_MAX(x, y));
    GIVES_IF(UCLAMP, b <= c, SN_MIN(SN_MAX(a, b), c));
    GIVES_IF(SCLAMP, y <= z, SN_MIN(SN_MAX(x, y), z));
    GIVES(SABS, x < 0 ? -a : a);
    GIVES(SSIGN, (x > 0) - (x < 0));
    GIVES(UCONVERT, a);
    GIVES(SCONVERT, x);
    GIVES(BIT_COUNT, __builtin_popcountll(a));
    GIVES(BIT_REVERSE, reverse_bits(a, width));
    GIVES(FIND_ILSB, highest_bit(a & -a));
    GIVES(FIND_UMSB, highest_bit(a));
    GIVES(FIND_SMSB, highest_bit((uint64_t)(x < 0 ? ~x : x)));
    // NOLINTEND(bugprone-branch-clone)
#undef GIVES
#undef GIVES_IF
  case SN_OP_UDIV:
  case SN_OP_UMOD:
  case SN_OP_SDIV:
  case SN_OP_SREM:
  case SN_OP_SMOD:
    return divide(lane, bits);
  case SN_OP_BIT_FIELD_INSERT:
  case SN_OP_BIT_FIELD_SEXTRACT:
  case SN_OP_BIT_FIELD_UEXTRACT:
    return bit_field(lane, bits);
  default:
    return false;
  }
}

bool sn_evaluate_lane(const struct sn_lane *lane, uint64_t *bits) {
  bool defined = true;
  if (lane->op == SN_OP_SELECT)
    *bits = lane->srcs[0] ? lane->srcs[1] : lane->srcs[2];
  else if (lane->op == SN_OP_MOV)
    *bits = lane->srcs[0];
  else if (sn_shape_is_float(lane->shapes[0]) || sn_shape_is_float(lane->result))
    defined = sn_evaluate_float_lane(lane, bits);
  else
    defined = evaluate_int_lane(lane, bits);
  if (defined)
    *bits &= sn_shape_mask(lane->result);
  return defined;
}

// A scalar source serves every lane, as a bit field's offset does.
static bool evaluate_lanes(struct sn_module *m, const struct sn_expr *expr, uint64_t *bits) {
  struct sn_lane lane = {.op = expr->op, .result = sn_shape_of(m, expr->type)};
  uint32_t components = sn_shape_components(lane.result);
  for (uint32_t k = 0; k < expr->num_srcs; k++) {
    lane.shapes[k] = sn_ref_shape(m, expr->srcs[k]);
    if (sn_shape_components(lane.shapes[k]) != 1 &&
        sn_shape_components(lane.shapes[k]) != components)
      return false;
  }
  if (sn_shape_is_float(lane.shapes[0]) || sn_shape_is_float(lane.result))
    lane.float_controls = sn_float_controls(m);
  for (uint32_t i = 0; i < components; i++) {
    for (uint32_t k = 0; k < expr->num_srcs; k++)
      lane.srcs[k] =
          sn_constant_bits(m, expr->srcs[k], sn_shape_components(lane.shapes[k]) > 1 ? i : 0);
    if (!sn_evaluate_lane(&lane, &bits[i]))
      return false;
  }
  return true;
}

// Low components fill the low bits.
static bool reinterpret(const struct sn_module *m, sn_ref src, sn_shape to, uint64_t *bits) {
  sn_shape from = sn_ref_shape(m, src);
  uint32_t total = sn_shape_bits(from) * sn_shape_components(from);
  if (total != sn_shape_bits(to) * sn_shape_components(to))
    return false;
  for (uint32_t bit = 0; bit < total; bit += 8) {
    uint64_t byte =
        sn_constant_bits(m, src, bit / sn_shape_bits(from)) >> bit % sn_shape_bits(from);
    bits[bit / sn_shape_bits(to)] |= (byte & 0xff) << bit % sn_shape_bits(to);
  }
  return true;
}

static bool evaluate_geometric(struct sn_module *m, const struct sn_expr *expr, uint64_t *bits) {
  sn_shape shape = sn_ref_shape(m, expr->srcs[0]);
  sn_shape result = sn_shape_of(m, expr->type);
  sn_ref other = expr->srcs[expr->num_srcs - 1];
  uint32_t controls = sn_float_controls(m);
  if (!sn_shape_is_float(shape) || !sn_shape_is_float(result) || sn_ref_shape(m, other) != shape ||
      sn_shape_bits(shape) == 64 || controls != SN_FLOAT_KNOWN || expr->flags & SN_EXACT)
    return false;
  double a[SN_MAX_COMPONENTS] = {0};
  double b[SN_MAX_COMPONENTS] = {0};
  double dot = 0;
  for (uint32_t i = 0; i < sn_shape_components(shape); i++) {
    a[i] = sn_float_from_bits(sn_constant_bits(m, expr->srcs[0], i), shape);
    b[i] = sn_float_from_bits(sn_constant_bits(m, other, i), shape);
    dot += expr->op == SN_OP_DISTANCE ? (a[i] - b[i]) * (a[i] - b[i]) : a[i] * b[i];
  }
  for (uint32_t i = 0; i < sn_shape_components(result); i++) {
    double number = expr->op == SN_OP_DOT ? dot : sqrt(dot);
    if (expr->op == SN_OP_NORMALIZE)
      number = a[i] / number;
    else if (expr->op == SN_OP_CROSS)
      number = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    if (!sn_round_result(number, result, controls, &bits[i]))
      return false;
  }
  return true;
}

static bool evaluate_components(struct sn_module *m, const struct sn_expr *expr, uint64_t *bits) {
  switch (expr->op) {
  case SN_OP_VEC:
    for (uint32_t i = 0; i < expr->num_srcs; i++)
      bits[i] = sn_constant_bits(m, expr->srcs[i], 0);
    return true;
  case SN_OP_BITCAST:
    return reinterpret(m, expr->srcs[0], sn_shape_of(m, expr->type), bits);
  case SN_OP_ANY:
  case SN_OP_ALL:
    bits[0] = expr->op == SN_OP_ALL;
    for (uint32_t i = 0; i < sn_ref_components(m, expr->srcs[0]); i++) {
      uint64_t lane = sn_constant_bits(m, expr->srcs[0], i);
      bits[0] = expr->op == SN_OP_ALL ? bits[0] & lane : bits[0] | lane;
    }
    return true;
  case SN_OP_DOT:
  case SN_OP_LENGTH:
  case SN_OP_DISTANCE:
  case SN_OP_NORMALIZE:
  case SN_OP_CROSS:
    return evaluate_geometric(m, expr, bits);
  case SN_OP_BIT_FIELD_INSERT:
  case SN_OP_BIT_FIELD_SEXTRACT:
  case SN_OP_BIT_FIELD_UEXTRACT:
    return evaluate_lanes(m, expr, bits);
  default:
    return sn_op_is(expr->op, SN_LANEWISE) && evaluate_lanes(m, expr, bits);
  }
}

sn_value sn_evaluate(struct sn_module *m, const struct sn_expr *expr) {
  uint64_t bits[SN_MAX_COMPONENTS] = {0};
  if (!sn_components(m, expr->type) || expr->num_srcs - 1 >= 4 ||
      !evaluate_components(m, expr, bits))
    return SN_NO_VALUE;
  sn_shape shape = sn_shape_of(m, expr->type);
  return sn_is_storage_only(m, shape) ? SN_NO_VALUE : sn_constant(m, shape, bits);
}
