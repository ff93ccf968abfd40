// The generator's types, and constants that lean towards those which algebraic rules match.
#include <string.h>

#include "shaders/generate/generator.h"

enum { MAX_SCALARS = 24 };

static void fill_parts(struct type *type, const struct type *part) {
  for (uint32_t i = 0; i < type->length; i++)
    type->parts[i] = part;
  type->scalars = type->length * part->scalars;
}

static uint32_t declare_scalar(struct generator *g, enum kind kind, uint32_t width) {
  if (kind == KIND_BOOL)
    return asm_bool(g->a);
  if (kind == KIND_FLOAT)
    return TYPE(g->a, SpvOpTypeFloat, width);
  return TYPE(g->a, SpvOpTypeInt, width, kind == KIND_SIGNED);
}

const struct type *numeric_type(struct generator *g, enum kind kind, uint32_t width,
                                uint32_t lanes) {
  struct type *type = &g->numeric[kind][width / 32][lanes - 1];
  if (type->id)
    return type;
  *type = (struct type){.kind = kind, .width = width, .length = lanes, .scalars = 1};
  if (lanes == 1) {
    type->id = declare_scalar(g, kind, width);
  } else {
    type->shape = SHAPE_VECTOR;
    fill_parts(type, numeric_type(g, kind, width, 1));
    type->id = TYPE(g->a, SpvOpTypeVector, type->parts[0]->id, lanes);
  }
  return type;
}

const struct type *matrix_type(struct generator *g, uint32_t columns, uint32_t rows) {
  struct type *type = &g->matrices[columns - 2][rows - 2];
  *type = (struct type){.shape = SHAPE_MATRIX, .kind = KIND_FLOAT, .width = 32, .length = columns};
  fill_parts(type, numeric_type(g, KIND_FLOAT, 32, rows));
  type->id = TYPE(g->a, SpvOpTypeMatrix, type->parts[0]->id, columns);
  return type;
}

const struct type *with_lanes(struct generator *g, const struct type *type, uint32_t lanes) {
  return numeric_type(g, type->kind, type->width, lanes);
}

static uint32_t random_width(struct generator *g) {
  if (sometimes(g, WITH_16_BITS, 3))
    return 16;
  return sometimes(g, WITH_64_BITS, 3) ? 64 : 32;
}

const struct type *random_integer_type(struct generator *g, uint32_t lanes) {
  enum kind kind = sometimes(g, WITH_SIGNED, 2) ? KIND_SIGNED : KIND_UNSIGNED;
  return numeric_type(g, kind, random_width(g), lanes);
}

const struct type *random_float_type(struct generator *g, uint32_t lanes) {
  return numeric_type(g, KIND_FLOAT, random_width(g), lanes);
}

const struct type *random_type(struct generator *g) {
  if (g->aggregate_count && one_in(g, 3))
    return &g->aggregates[below(g, g->aggregate_count)];
  if (sometimes(g, WITH_MATRICES, 8)) {
    uint32_t columns = 2 + below(g, 2);
    return matrix_type(g, columns, 2 + below(g, 3));
  }
  uint32_t lanes = sometimes(g, WITH_VECTORS, 2) ? 2 + below(g, 3) : 1;
  if (one_in(g, 8))
    return with_lanes(g, g->boolean, lanes);
  return sometimes(g, WITH_FLOATS, 2) ? random_float_type(g, lanes) : random_integer_type(g, lanes);
}

void declare_aggregate(struct generator *g, struct type *type) {
  if (type->shape == SHAPE_ARRAY) {
    fill_parts(type, type->parts[0]);
    type->id = GLOBAL(g->a, SpvOpTypeArray, 0, type->parts[0]->id, asm_u32(g->a, type->length));
    return;
  }
  uint32_t members[MAX_PARTS];
  for (uint32_t i = 0; i < type->length; i++) {
    members[i] = type->parts[i]->id;
    type->scalars += type->parts[i]->scalars;
  }
  type->id = asm_result(g->a, SECTION_GLOBALS, SpvOpTypeStruct, 0, members, type->length);
}

// Later aggregates are built from earlier ones, which nests them.
void declare_aggregates(struct generator *g) {
  if (!g->with[WITH_ARRAYS] && !g->with[WITH_STRUCTS])
    return;
  for (uint32_t count = 1 + below(g, MAX_AGGREGATES); g->aggregate_count < count;) {
    bool array = !g->with[WITH_STRUCTS] || sometimes(g, WITH_ARRAYS, 2);
    uint32_t length = 1 + below(g, array ? MAX_PARTS : 4);
    struct type type = {.shape = array ? SHAPE_ARRAY : SHAPE_STRUCT};
    for (uint32_t scalars = 0; type.length < length; type.length++) {
      const struct type *part = array && type.length ? type.parts[0] : random_type(g);
      scalars += part->scalars;
      if (scalars > MAX_SCALARS && type.length)
        break;
      type.parts[type.length] = part;
    }
    declare_aggregate(g, &type);
    g->aggregates[g->aggregate_count++] = type;
  }
}

// ---- Constants ----

static uint32_t constant_from_bits(struct generator *g, const struct type *type, uint64_t bits) {
  if (type->shape == SHAPE_VECTOR) {
    uint32_t lane = constant_from_bits(g, type->parts[0], bits);
    return asm_intern(g->a, SpvOpConstantComposite, type->id,
                      (const uint32_t[]){lane, lane, lane, lane}, type->length);
  }
  if (type->kind == KIND_BOOL)
    return asm_intern(g->a, bits ? SpvOpConstantTrue : SpvOpConstantFalse, type->id, NULL, 0);
  uint32_t words[] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
  if (type->width == 16)
    words[0] = type->kind == KIND_SIGNED && bits & 0x8000 ? words[0] | ~0xffffU : words[0] & 0xffff;
  return asm_intern(g->a, SpvOpConstant, type->id, words, type->width == 64 ? 2 : 1);
}

uint32_t integer_constant(struct generator *g, const struct type *type, uint64_t bits) {
  return constant_from_bits(g, type, bits);
}

// The number is zero, or normal and exact in every width, so narrowing only moves its fields.
uint32_t float_constant(struct generator *g, const struct type *type, double number) {
  uint64_t bits = 0;
  memcpy(&bits, &number, sizeof bits);
  if (type->width < 64 && number != 0) {
    uint32_t mantissa = type->width == 16 ? 10 : 23;
    uint64_t bias = type->width == 16 ? 15 : 127;
    uint64_t magnitude = (bits << 1 >> 1) - ((1023 - bias) << 52);
    bits = bits >> 63 << (type->width - 1) | magnitude >> (52 - mantissa);
  }
  return constant_from_bits(g, type, bits);
}

uint64_t edge_integer(struct generator *g, uint32_t width) {
  uint64_t top = (uint64_t)1 << (width - 1);
  uint64_t power = (uint64_t)1 << below(g, one_in(g, 2) ? 6 : width);
  uint64_t small = below(g, 9);
  uint64_t any = random_bits(g);
  const uint64_t edges[] = {0,     0,     1,     1,         UINT64_MAX, 2,      small, small,
                            small, power, power, power - 1, -power,     -small, top,   top - 1,
                            0xff,  width, any,   width - 1, 0xffff,     any};
  return PICK(g, edges) & (2 * top - 1);
}

static uint32_t random_scalar(struct generator *g, const struct type *type) {
  static const double common[] = {0, 0, 1, 1, -1, 2, 0.5, -0.5, -2, 4};
  if (type->kind == KIND_BOOL)
    return integer_constant(g, type, below(g, 2));
  if (type->kind != KIND_FLOAT)
    return integer_constant(g, type, edge_integer(g, type->width));
  return float_constant(g, type, one_in(g, 3) ? below(g, 33) * 0.5 - 8 : PICK(g, common));
}

uint32_t random_constant(struct generator *g, const struct type *type) {
  if (type->shape == SHAPE_SCALAR)
    return random_scalar(g, type);
  if (one_in(g, 12))
    return asm_intern(g->a, SpvOpConstantNull, type->id, NULL, 0);
  bool splat = type->shape == SHAPE_VECTOR && one_in(g, 2);
  uint32_t parts[MAX_PARTS];
  for (uint32_t i = 0; i < type->length; i++)
    parts[i] = splat && i ? parts[0] : random_constant(g, type->parts[i]);
  return asm_intern(g->a, SpvOpConstantComposite, type->id, parts, type->length);
}
