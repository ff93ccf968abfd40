// Float arithmetic that never rounds. Each value carries its range; where a result would not fit
// its type's significand with room to spare, the operands are first brought back to the tame range.
#include "shaders/generate/generator.h"

enum { HALF_BITS = 10, FULL_BITS = 20 };

static uint32_t larger(uint32_t a, uint32_t b) {
  return a > b ? a : b;
}

static struct range either(struct range a, struct range b) {
  return (struct range){larger(a.whole, b.whole), larger(a.fraction, b.fraction)};
}

static struct range sum(struct range a, struct range b) {
  struct range range = either(a, b);
  range.whole++;
  return range;
}

static struct range product(struct range a, struct range b) {
  return (struct range){a.whole + b.whole, a.fraction + b.fraction};
}

// Of up to four products.
static struct range sum_of_products(struct range a, struct range b) {
  return (struct range){a.whole + b.whole + 2, a.fraction + b.fraction};
}

static bool fits(struct range range, uint32_t width) {
  return range.whole + range.fraction <= (width == 16 ? HALF_BITS : FULL_BITS);
}

static const struct type *signed_type(struct generator *g, const struct type *type) {
  return numeric_type(g, KIND_SIGNED, 32, type->length);
}

struct value float_to_integer(struct generator *g, struct value value) {
  const struct type *type = signed_type(g, value.type);
  uint32_t scale = float_constant(g, value.type, 1U << value.range.fraction);
  uint32_t whole = VALUE(g->a, SpvOpFMul, value.type->id, value.id, scale);
  return (struct value){.id = VALUE(g->a, SpvOpConvertFToS, type->id, whole), .type = type};
}

uint32_t float_from_integer(struct generator *g, uint32_t integer, const struct type *type) {
  const struct type *source = signed_type(g, type);
  if (one_in(g, 3)) {
    uint32_t low =
        VALUE(g->a, SpvOpBitwiseAnd, source->id, integer, integer_constant(g, source, 7));
    return VALUE(g->a, SpvOpConvertUToF, type->id, low);
  }
  uint32_t low = VALUE(g->a, SpvOpBitwiseAnd, source->id, integer, integer_constant(g, source, 31));
  uint32_t centred = VALUE(g->a, SpvOpISub, source->id, low, integer_constant(g, source, 16));
  uint32_t halves = VALUE(g->a, SpvOpConvertSToF, type->id, centred);
  return VALUE(g->a, SpvOpFMul, type->id, halves, float_constant(g, type, 0.5));
}

// Wraps rather than clamps, so that the result still depends on the value.
struct value tame(struct generator *g, struct value value) {
  const struct type *type = value.type;
  if (value.range.whole <= TAME.whole && value.range.fraction <= TAME.fraction)
    return value;
  if (is_numeric(type))
    return (struct value){float_from_integer(g, float_to_integer(g, value).id, type), type, TAME};
  uint32_t columns[MAX_PARTS];
  for (uint32_t i = 0; i < type->length; i++) {
    uint32_t column = VALUE(g->a, SpvOpCompositeExtract, type->parts[i]->id, value.id, i);
    columns[i] = tame(g, (struct value){column, type->parts[i], value.range}).id;
  }
  value.id =
      asm_result(g->a, SECTION_BODY, SpvOpCompositeConstruct, type->id, columns, type->length);
  value.range = TAME;
  return value;
}

// `range` covers the operands as well as the result.
static struct value decorated(struct generator *g, uint32_t id, const struct type *type,
                              struct range range) {
  if (type->width == 32 && fits(range, 16) && sometimes(g, WITH_RELAXED, 3))
    DECORATE(g->a, id, SpvDecorationRelaxedPrecision);
  return (struct value){id, type, range};
}

typedef struct range range_rule(struct range, struct range);

static struct value binary(struct generator *g, SpvOp op, const struct type *type, range_rule *rule,
                           struct value left, struct value right) {
  if (!fits(rule(left.range, right.range), type->width)) {
    left = tame(g, left);
    right = tame(g, right);
  }
  uint32_t id = VALUE(g->a, op, type->id, left.id, right.id);
  if (sometimes(g, WITH_HINTS, 8))
    DECORATE(g->a, id, SpvDecorationNoContraction);
  return decorated(g, id, type, rule(left.range, right.range));
}

static struct value second_operand(struct generator *g, struct value first, uint32_t depth) {
  if (sometimes(g, WITH_REPEATS, 6))
    return first;
  if (one_in(g, 3))
    return (struct value){random_constant(g, first.type), first.type, TAME};
  return expression(g, first.type, depth);
}

static struct value arithmetic(struct generator *g, const struct type *type, uint32_t depth) {
  static const SpvOp ops[] = {SpvOpFAdd, SpvOpFSub, SpvOpFMul};
  struct value first = expression(g, type, depth);
  struct value result = first;
  do {
    SpvOp op = PICK(g, ops);
    struct value other = second_operand(g, first, depth);
    bool swap = one_in(g, 3);
    result = binary(g, op, type, op == SpvOpFMul ? product : sum, swap ? other : result,
                    swap ? result : other);
    depth = 0;
  } while (one_in(g, 3));
  return result;
}

static struct value unary(struct generator *g, const struct type *type, uint32_t depth) {
  static const uint32_t ops[] = {GLSLstd450FAbs,  GLSLstd450FAbs,     GLSLstd450FSign,
                                 GLSLstd450Floor, GLSLstd450Ceil,     GLSLstd450Trunc,
                                 GLSLstd450Fract, GLSLstd450RoundEven};
  struct value value = expression(g, type, depth);
  do {
    uint32_t id = one_in(g, 3) ? VALUE(g->a, SpvOpFNegate, type->id, value.id)
                               : GLSL(g, PICK(g, ops), type, value.id);
    value = decorated(g, id, type, value.range);
  } while (one_in(g, 3));
  return value;
}

static struct value extremum(struct generator *g, const struct type *type, uint32_t depth) {
  static const uint32_t ops[] = {GLSLstd450FMin, GLSLstd450FMax, GLSLstd450NMin, GLSLstd450NMax,
                                 GLSLstd450Step};
  struct value left = expression(g, type, depth);
  struct value right = second_operand(g, left, depth);
  if (!fits(either(either(left.range, right.range), TAME), type->width)) {
    left = tame(g, left);
    right = tame(g, right);
  }
  uint32_t id = GLSL(g, PICK(g, ops), type, left.id, right.id);
  if (one_in(g, 3)) {
    uint32_t low = float_constant(g, type, one_in(g, 2) ? 0 : -2);
    id = GLSL(g, GLSLstd450FClamp, type, id, low, float_constant(g, type, 1 + 3 * below(g, 2)));
  }
  return decorated(g, id, type, either(either(left.range, right.range), TAME));
}

static struct value three_operands(struct generator *g, const struct type *type, uint32_t depth) {
  uint32_t x = tame_expression(g, type, depth);
  uint32_t y = tame_expression(g, type, depth);
  if (one_in(g, 2)) {
    uint32_t weight = float_constant(g, type, below(g, 3) * 0.5);
    return decorated(g, GLSL(g, GLSLstd450FMix, type, x, y, weight), type, (struct range){5, 2});
  }
  uint32_t z = tame_expression(g, type, depth);
  return decorated(g, GLSL(g, GLSLstd450Fma, type, x, y, z), type, sum(product(TAME, TAME), TAME));
}

// By a power of two, whose reciprocal is exact too.
static struct value division(struct generator *g, const struct type *type, uint32_t depth) {
  static const double divisors[] = {1, -1, 2, 4, 0.5, -2};
  uint32_t dividend = tame_expression(g, type, depth);
  uint32_t id =
      VALUE(g->a, SpvOpFDiv, type->id, dividend, float_constant(g, type, PICK(g, divisors)));
  return (struct value){id, type, product(TAME, (struct range){1, 2})};
}

static struct value conversion(struct generator *g, const struct type *type, uint32_t depth) {
  const struct type *source = random_float_type(g, type->length);
  if (source == type) {
    uint32_t integer = expression(g, signed_type(g, type), depth).id;
    return (struct value){float_from_integer(g, integer, type), type, TAME};
  }
  struct value value = expression(g, source, depth);
  if (!fits(value.range, type->width))
    value = tame(g, value);
  return (struct value){VALUE(g->a, SpvOpFConvert, type->id, value.id), type, value.range};
}

static struct value multiply(struct generator *g, SpvOp op, const struct type *type,
                             const struct type *const operands[2], uint32_t depth) {
  struct value left = expression(g, operands[0], depth);
  struct value right = expression(g, operands[1], depth);
  return binary(g, op, type, sum_of_products, left, right);
}

#define PAIR(first, second) ((const struct type *const[]){first, second})

static struct value linear_algebra(struct generator *g, const struct type *type, uint32_t depth) {
  uint32_t inner = 2 + below(g, 3);
  const struct type *vector = with_lanes(g, type, inner);
  if (type->length == 1)
    return multiply(g, SpvOpDot, type, PAIR(vector, vector), depth);
  if (type->width != 32 || !g->with[WITH_MATRICES] || one_in(g, 3))
    return multiply(g, SpvOpVectorTimesScalar, type, PAIR(type, type->parts[0]), depth);
  if (one_in(g, 2)) {
    return multiply(g, SpvOpMatrixTimesVector, type,
                    PAIR(matrix_type(g, inner, type->length), vector), depth);
  }
  return multiply(g, SpvOpVectorTimesMatrix, type,
                  PAIR(vector, matrix_type(g, type->length, inner)), depth);
}

struct value matrix_operation(struct generator *g, const struct type *type, uint32_t depth) {
  const struct type *column = type->parts[0];
  uint32_t inner = 2 + below(g, 2);
  switch (below(g, 4)) {
  case 0:
    return multiply(g, SpvOpMatrixTimesScalar, type, PAIR(type, column->parts[0]), depth);
  case 1:
    return multiply(g, SpvOpOuterProduct, type, PAIR(column, with_lanes(g, column, type->length)),
                    depth);
  case 2:
    return multiply(
        g, SpvOpMatrixTimesMatrix, type,
        PAIR(matrix_type(g, inner, column->length), matrix_type(g, type->length, inner)), depth);
  default: {
    struct value value = expression(g, matrix_type(g, column->length, type->length), depth);
    return (struct value){VALUE(g->a, SpvOpTranspose, type->id, value.id), type, value.range};
  }
  }
}

struct value float_operation(struct generator *g, const struct type *type, uint32_t depth) {
  if (sometimes(g, WITH_VECTORS, 5))
    return linear_algebra(g, type, depth);
  if (sometimes(g, WITH_DIVISION, 10))
    return division(g, type, depth);
  switch (below(g, 8)) {
  case 0:
    return unary(g, type, depth);
  case 1:
    return extremum(g, type, depth);
  case 2:
    return three_operands(g, type, depth);
  case 3:
    return conversion(g, type, depth);
  default:
    return arithmetic(g, type, depth);
  }
}

uint32_t float_comparison(struct generator *g, const struct type *type, uint32_t depth) {
  struct value left = expression(g, random_float_type(g, type->length), depth);
  struct value right = second_operand(g, left, depth);
  SpvOp op = SpvOpFOrdEqual + below(g, SpvOpFUnordGreaterThanEqual - SpvOpFOrdEqual + 1);
  return VALUE(g->a, op, type->id, left.id, right.id);
}
