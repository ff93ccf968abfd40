// Integer arithmetic, with each operation guarded against the operands that leave it undefined.
#include "shaders/generate/generator.h"

static const struct type *with_kind(struct generator *g, const struct type *type, enum kind kind) {
  return numeric_type(g, kind, type->width, type->length);
}

uint32_t convert_integer(struct generator *g, struct value value, const struct type *type) {
  if (value.type->width != type->width) {
    bool extends_sign = value.type->kind == KIND_SIGNED;
    value.type = with_kind(g, type, value.type->kind);
    value.id = VALUE(g->a, extends_sign ? SpvOpSConvert : SpvOpUConvert, value.type->id, value.id);
  }
  return value.type == type ? value.id : VALUE(g->a, SpvOpBitcast, type->id, value.id);
}

// Most operations take operands of either signedness, whatever their result's.
static uint32_t operand(struct generator *g, const struct type *type, uint32_t depth) {
  if (sometimes(g, WITH_SIGNED, 8))
    type = with_kind(g, type, type->kind == KIND_SIGNED ? KIND_UNSIGNED : KIND_SIGNED);
  return expression(g, type, depth).id;
}

static uint32_t second_operand(struct generator *g, const struct type *type, uint32_t first,
                               uint32_t depth) {
  if (sometimes(g, WITH_REPEATS, 8))
    return first;
  return one_in(g, 3) ? random_constant(g, type) : operand(g, type, depth);
}

static uint32_t masked(struct generator *g, const struct type *type, uint32_t id, uint64_t mask) {
  return VALUE(g->a, SpvOpBitwiseAnd, type->id, id, integer_constant(g, type, mask));
}

static uint32_t apply(struct generator *g, SpvOp op, const struct type *type, uint32_t left,
                      uint32_t right) {
  bool swap = one_in(g, 3);
  return VALUE(g->a, op, type->id, swap ? right : left, swap ? left : right);
}

// Rules match chains of one operation, and operands that come back further up.
static uint32_t arithmetic(struct generator *g, const struct type *type, uint32_t depth) {
  static const SpvOp ops[] = {SpvOpIAdd,       SpvOpIAdd,       SpvOpISub,      SpvOpIMul,
                              SpvOpBitwiseXor, SpvOpBitwiseAnd, SpvOpBitwiseOr, SpvOpISub};
  SpvOp op = PICK(g, ops);
  uint32_t seen[2] = {operand(g, type, depth)};
  seen[1] = second_operand(g, type, seen[0], depth);
  uint32_t result = apply(g, op, type, seen[0], seen[1]);
  while (one_in(g, 3)) {
    if (one_in(g, 2))
      op = PICK(g, ops);
    uint32_t other = sometimes(g, WITH_REPEATS, 2) ? PICK(g, seen) : random_constant(g, type);
    if (one_in(g, 5))
      other = apply(g, PICK(g, ops), type, seen[0], other);
    result = apply(g, op, type, result, other);
  }
  return result;
}

static uint32_t unary(struct generator *g, const struct type *type, uint32_t depth) {
  uint32_t result = operand(g, type, depth);
  do {
    if (sometimes(g, WITH_SIGNED, 3))
      result = GLSL(g, one_in(g, 3) ? GLSLstd450SSign : GLSLstd450SAbs, type, result);
    else
      result = VALUE(g->a, one_in(g, 2) ? SpvOpSNegate : SpvOpNot, type->id, result);
  } while (one_in(g, 4));
  return result;
}

static uint32_t shift(struct generator *g, const struct type *type, uint32_t depth) {
  static const SpvOp ops[] = {SpvOpShiftLeftLogical, SpvOpShiftRightLogical,
                              SpvOpShiftRightArithmetic};
  const struct type *count_type = one_in(g, 2) ? type : with_lanes(g, g->u32, type->length);
  uint32_t result = operand(g, type, depth);
  uint32_t count = 0;
  do {
    if (one_in(g, 3))
      count = masked(g, count_type, operand(g, count_type, depth), type->width - 1);
    else if (!count || one_in(g, 2))
      count = integer_constant(g, count_type, edge_integer(g, 32) % type->width);
    result = VALUE(g->a, PICK(g, ops), type->id, result, count);
  } while (one_in(g, 3));
  return result;
}

// Never 0, nor for a signed division -1, which overflows on the least dividend.
static uint32_t divisor(struct generator *g, const struct type *type, bool is_signed,
                        uint32_t depth) {
  uint64_t all_ones = UINT64_MAX >> (64 - type->width);
  if (!one_in(g, 3)) {
    uint64_t bits = edge_integer(g, type->width);
    return integer_constant(g, type, !bits || (is_signed && bits == all_ones) ? 4 : bits);
  }
  uint32_t value = expression(g, type, depth).id;
  if (is_signed)
    value = masked(g, type, value, all_ones - 2);
  return VALUE(g->a, SpvOpBitwiseOr, type->id, value, integer_constant(g, type, 1));
}

static uint32_t division(struct generator *g, const struct type *type, uint32_t depth) {
  uint32_t left = expression(g, type, depth).id;
  if (type->kind == KIND_UNSIGNED || one_in(g, 2)) {
    bool is_signed = type->kind == KIND_SIGNED;
    do {
      SpvOp op = one_in(g, 2) ? SpvOpUDiv : SpvOpUMod;
      uint32_t right = divisor(g, type, is_signed, depth);
      left = VALUE(g->a, is_signed ? SpvOpSDiv : op, type->id, left, right);
    } while (one_in(g, 4));
    return left;
  }
  // Vulkan leaves a signed remainder undefined if either operand is negative.
  uint64_t greatest = UINT64_MAX >> (65 - type->width);
  uint64_t right = edge_integer(g, type->width) & greatest;
  left = masked(g, type, left, greatest);
  return VALUE(g->a, one_in(g, 2) ? SpvOpSRem : SpvOpSMod, type->id, left,
               integer_constant(g, type, right ? right : 3));
}

static uint32_t extremum(struct generator *g, const struct type *type, uint32_t depth) {
  bool is_signed = (type->kind == KIND_SIGNED) != sometimes(g, WITH_SIGNED, 8);
  const uint32_t ops[] = {is_signed ? GLSLstd450SMin : GLSLstd450UMin,
                          is_signed ? GLSLstd450SMax : GLSLstd450UMax};
  uint32_t first = operand(g, type, depth);
  if (one_in(g, 4)) {
    uint32_t low = random_constant(g, type);
    uint32_t other = second_operand(g, type, first, depth);
    uint32_t high = GLSL(g, ops[1], type, low, other);
    return GLSL(g, is_signed ? GLSLstd450SClamp : GLSLstd450UClamp, type, first, low, high);
  }
  uint32_t result = first;
  do {
    uint32_t other = second_operand(g, type, first, depth);
    result = GLSL(g, PICK(g, ops), type, result, other);
  } while (one_in(g, 3));
  return result;
}

static uint32_t bit_field(struct generator *g, const struct type *type, uint32_t depth) {
  static const uint32_t searches[] = {GLSLstd450FindILsb, GLSLstd450FindSMsb, GLSLstd450FindUMsb};
  uint32_t base = expression(g, type, depth).id;
  if (one_in(g, 5))
    return GLSL(g, PICK(g, searches), type, base);
  if (one_in(g, 4))
    return VALUE(g->a, one_in(g, 2) ? SpvOpBitCount : SpvOpBitReverse, type->id, base);
  uint32_t bits = one_in(g, 2) ? 8 * below(g, 5) : below(g, 33);
  uint32_t offset = bits && bits <= 16 && one_in(g, 3)
                        ? index_below(g, 16, depth)
                        : asm_u32(g->a, below(g, bits ? 33 - bits : 32));
  if (one_in(g, 3)) {
    uint32_t field = expression(g, type, depth).id;
    return VALUE(g->a, SpvOpBitFieldInsert, type->id, base, field, offset, asm_u32(g->a, bits));
  }
  return VALUE(g->a, one_in(g, 2) ? SpvOpBitFieldUExtract : SpvOpBitFieldSExtract, type->id, base,
               offset, asm_u32(g->a, bits));
}

static uint32_t extended(struct generator *g, const struct type *type, uint32_t depth) {
  static const SpvOp ops[] = {SpvOpIAddCarry, SpvOpISubBorrow, SpvOpUMulExtended};
  SpvOp op = type->kind == KIND_SIGNED ? SpvOpSMulExtended : PICK(g, ops);
  uint32_t left = expression(g, type, depth).id;
  uint32_t right = expression(g, type, depth).id;
  uint32_t pair = VALUE(g->a, op, TYPE(g->a, SpvOpTypeStruct, type->id, type->id), left, right);
  return VALUE(g->a, SpvOpCompositeExtract, type->id, pair, !one_in(g, 3));
}

// Operands and result all fit in 16 bits, so any precision gives the same. The addition of zero
// must not hand its decoration to the full-precision value below it.
static uint32_t relaxed(struct generator *g, const struct type *type, uint32_t depth) {
  uint32_t left = masked(g, type, operand(g, type, depth), 0x7f);
  uint32_t right = integer_constant(g, type, one_in(g, 2) ? 0 : below(g, 128));
  uint32_t result = apply(g, one_in(g, 3) ? SpvOpIMul : SpvOpIAdd, type, left, right);
  DECORATE(g->a, result, SpvDecorationRelaxedPrecision);
  return result;
}

static uint32_t conversion(struct generator *g, const struct type *type, uint32_t depth) {
  if (!sometimes(g, WITH_FLOATS, 2))
    return convert_integer(g, expression(g, random_integer_type(g, type->length), depth), type);
  struct value source = expression(g, random_float_type(g, type->length), depth);
  if (source.range.whole > 14 || one_in(g, 2))
    return convert_integer(g, float_to_integer(g, source), type);
  if (type->kind == KIND_SIGNED)
    return VALUE(g->a, SpvOpConvertFToS, type->id, source.id);
  return VALUE(g->a, SpvOpConvertFToU, type->id, GLSL(g, GLSLstd450FAbs, source.type, source.id));
}

uint32_t integer_operation(struct generator *g, const struct type *type, uint32_t depth) {
  if (type->width == 32 && sometimes(g, WITH_BIT_FIELDS, 8))
    return one_in(g, 5) ? extended(g, type, depth) : bit_field(g, type, depth);
  if (type->width == 32 && sometimes(g, WITH_RELAXED, 16))
    return relaxed(g, type, depth);
  if (sometimes(g, WITH_DIVISION, 6))
    return division(g, type, depth);
  switch (below(g, 9)) {
  case 0:
    return unary(g, type, depth);
  case 1:
    return shift(g, type, depth);
  case 2:
    return extremum(g, type, depth);
  case 3:
    return conversion(g, type, depth);
  default:
    return arithmetic(g, type, depth);
  }
}

uint32_t integer_comparison(struct generator *g, const struct type *type, uint32_t depth) {
  static const SpvOp ops[] = {SpvOpIEqual,           SpvOpINotEqual,      SpvOpULessThan,
                              SpvOpUGreaterThan,     SpvOpULessThanEqual, SpvOpUGreaterThanEqual,
                              SpvOpSLessThan,        SpvOpSGreaterThan,   SpvOpSLessThanEqual,
                              SpvOpSGreaterThanEqual};
  const struct type *compared = random_integer_type(g, type->length);
  uint32_t left = operand(g, compared, depth);
  uint32_t right = 0;
  if (one_in(g, 3)) { // few values, so that the boundary is met
    left = masked(g, compared, left, 3);
    right = integer_constant(g, compared, below(g, 4));
  } else {
    right = second_operand(g, compared, left, depth);
  }
  uint32_t result = apply(g, PICK(g, ops), type, left, right);
  if (!sometimes(g, WITH_REPEATS, 6))
    return result;
  right = one_in(g, 2) ? right : random_constant(g, compared);
  uint32_t related = apply(g, PICK(g, ops), type, left, right);
  return apply(g, one_in(g, 2) ? SpvOpLogicalAnd : SpvOpLogicalOr, type, result, related);
}
