// Checks arithmetic by SPIR-V's and GLSL.std.450's rules. Most operations are a row of
// arithmetic_types.def: a pattern for the result and one for each source.
#include "compiler/analysis/validate_internal.h"

// A pattern of 0 allows anything. Otherwise it has the bases that it allows, and further demands.
enum pattern {
  BOOL = 1 << SN_BASE_BOOL,
  FLOAT = 1 << SN_BASE_FLOAT,
  UINT = 1 << SN_BASE_UINT,
  INT = 1 << SN_BASE_SINT | UINT,
  ANY_BASE = BOOL | FLOAT | INT,
  LANES_SHIFT = 8, // three bits: exactly this many lanes
  X1 = 1 << LANES_SHIFT,
  X2 = 2 << LANES_SHIFT,
  X3 = 3 << LANES_SHIFT,
  X4 = 4 << LANES_SHIFT,
  VECTOR = 1 << 11,
  BITS_32 = 1 << 12,
  BITS_64 = 1 << 13,
  RESULT_LANES = 1 << 14,
  RESULT_BITS = 1 << 15,
  RESULT_BASE = 1 << 16,
  LIKE_FIRST = 1 << 17, // the lanes and bits of source 0

  SAME = ANY_BASE | RESULT_BASE | RESULT_LANES | RESULT_BITS,
  ANY_SIGN = INT | RESULT_LANES | RESULT_BITS,
  COMPONENT = ANY_BASE | RESULT_BASE | RESULT_BITS | X1,
};

enum { MAX_PATTERNS = 5 };

enum type_class {
  NO_CLASS,
#define CLASS(name, ...) CLASS_##name,
#define OP(op, name)
#include "compiler/analysis/arithmetic_types.def"
#undef CLASS
#undef OP
};

static const uint32_t patterns[][MAX_PATTERNS] = {
#define CLASS(name, ...) [CLASS_##name] = {__VA_ARGS__},
#define OP(op, name)
#include "compiler/analysis/arithmetic_types.def"
#undef CLASS
#undef OP
};

static const uint8_t classes[SN_OP_COUNT] = {
#define CLASS(name, ...)
#define OP(op, name) [SN_OP_##op] = CLASS_##name,
#include "compiler/analysis/arithmetic_types.def"
#undef CLASS
#undef OP
};

// A float's encoding lies above its width, so that formats of one width differ.
enum { WIDTH_MASK = 0xff, ENCODING_SHIFT = 8 };

struct sn_numeric sn_numeric_type(const struct sn_module *m, sn_type type) {
  sn_opcode op = sn_op(m, type);
  uint32_t lanes = 1;
  if (op == SN_OP_TYPE_VECTOR || op == SN_OP_TYPE_VECTOR_ID_EXT ||
      op == SN_OP_TYPE_COOPERATIVE_MATRIX_KHR || op == SN_OP_TYPE_COOPERATIVE_MATRIX_NV) {
    lanes = op == SN_OP_TYPE_VECTOR ? sn_literal(m, type, 0) : SN_MANY_LANES;
    type = sn_src_value(m, type, 0);
  }
  const uint32_t *literals = sn_literals(m, type);
  switch (sn_op(m, type)) {
  case SN_OP_TYPE_BOOL:
    return (struct sn_numeric){SN_BASE_BOOL, 1, lanes};
  case SN_OP_TYPE_INT:
    return (struct sn_numeric){literals[1] ? SN_BASE_SINT : SN_BASE_UINT, literals[0], lanes};
  case SN_OP_TYPE_FLOAT: {
    uint32_t encoding = sn_num_literals(m, type) > 1 ? literals[1] << 1 | 1 : 0;
    return (struct sn_numeric){SN_BASE_FLOAT, literals[0] | encoding << ENCODING_SHIFT, lanes};
  }
  default:
    return (struct sn_numeric){SN_BASE_OTHER, 0, 0};
  }
}

struct sn_numeric sn_numeric_src(const struct sn_module *m, sn_value v, uint32_t slot) {
  struct sn_numeric numeric = sn_numeric_type(m, sn_src_type(m, v, slot));
  if (sn_src(m, v, slot).swizzle)
    numeric.lanes = sn_ref_components(m, sn_src(m, v, slot));
  return numeric;
}

static bool fits(struct sn_numeric x, uint32_t pattern, struct sn_numeric result,
                 struct sn_numeric first) {
  uint32_t lanes = pattern >> LANES_SHIFT & 7;
  uint32_t unmet = (x.lanes < 2 ? VECTOR : 0) | (x.bits != 32 ? BITS_32 : 0) |
                   (x.bits != 64 ? BITS_64 : 0) | (x.lanes != result.lanes ? RESULT_LANES : 0) |
                   (x.bits != result.bits ? RESULT_BITS : 0) |
                   (x.base != result.base ? RESULT_BASE : 0) |
                   (x.lanes != first.lanes || x.bits != first.bits ? LIKE_FIRST : 0);
  return !pattern || (pattern & 1U << x.base && !(pattern & unmet) && (!lanes || x.lanes == lanes));
}

static void check_patterns(const struct sn_validator *c, sn_value v, sn_type type,
                           enum type_class rule) {
  const struct sn_module *m = c->m;
  struct sn_numeric result = sn_numeric_type(m, type);
  struct sn_numeric first = sn_numeric_src(m, v, 0);
  sn_expect(c, fits(result, patterns[rule][0], result, first), "its result has the wrong type");
  for (uint32_t slot = 0; slot < SN_MIN(sn_num_srcs(m, v), MAX_PATTERNS - 1); slot++) {
    sn_expect(c, fits(sn_numeric_src(m, v, slot), patterns[rule][1 + slot], result, first),
              "source %u has the wrong type", slot);
  }
}

// ---- Linear algebra. A vector is one column, and a scalar one row of it. ----

struct grid {
  uint32_t rows;
  uint32_t columns;
  uint32_t bits;
};

// Of a source, or for slot -1 of the result.
static struct grid grid_at(const struct sn_validator *c, int slot, bool is_matrix) {
  const struct sn_module *m = c->m;
  sn_type type = slot < 0 ? sn_type_of(m, c->value) : sn_src_type(m, c->value, slot);
  struct sn_numeric column =
      slot < 0 ? sn_numeric_type(m, type) : sn_numeric_src(m, c->value, slot);
  bool has_columns = sn_op(m, type) == SN_OP_TYPE_MATRIX;
  if (has_columns)
    column = sn_numeric_type(m, sn_src_value(m, type, 0));
  sn_expect(c, has_columns == is_matrix && column.base == SN_BASE_FLOAT,
            "it lacks a %s of floats where it needs one", is_matrix ? "matrix" : "vector");
  return (struct grid){column.lanes, has_columns ? sn_literal(m, type, 0) : 1, column.bits};
}

static struct grid transposed(struct grid grid) {
  return (struct grid){grid.columns, grid.rows, grid.bits};
}

static void expect_grid(const struct sn_validator *c, struct grid a, struct grid b) {
  sn_expect(c, a.rows == b.rows && a.columns == b.columns && a.bits == b.bits,
            "its dimensions do not agree");
}

static void expect_product(const struct sn_validator *c, struct grid product, struct grid a,
                           struct grid b) {
  expect_grid(c, a, (struct grid){product.rows, b.rows, product.bits});
  expect_grid(c, b, (struct grid){a.columns, product.columns, product.bits});
}

static void check_matrix_times_scalar(const struct sn_validator *c, sn_value v, sn_type type) {
  const struct sn_module *m = c->m;
  bool is_matrix = sn_op(m, type) == SN_OP_TYPE_MATRIX;
  sn_type column = is_matrix ? sn_src_value(m, type, 0) : type;
  sn_expect(c, is_matrix || sn_numeric_type(m, type).lanes == SN_MANY_LANES,
            "its result is no matrix");
  sn_expect(c, sn_ref_has_type(m, sn_src(m, v, 0), type), "source 0 has the wrong type");
  sn_expect(c, sn_ref_has_type(m, sn_src(m, v, 1), sn_element_type(m, column, 0)),
            "source 1 has the wrong type");
}

static void check_matrices(const struct sn_validator *c, sn_value v) {
  switch (sn_op(c->m, v)) {
  case SN_OP_MATRIX_TIMES_SCALAR:
    check_matrix_times_scalar(c, v, sn_type_of(c->m, v));
    break;
  case SN_OP_MATRIX_TIMES_MATRIX:
    expect_product(c, grid_at(c, -1, true), grid_at(c, 0, true), grid_at(c, 1, true));
    break;
  case SN_OP_MATRIX_TIMES_VECTOR:
    expect_product(c, grid_at(c, -1, false), grid_at(c, 0, true), grid_at(c, 1, false));
    break;
  case SN_OP_VECTOR_TIMES_MATRIX:
    expect_product(c, grid_at(c, -1, false), transposed(grid_at(c, 1, true)), grid_at(c, 0, false));
    break;
  case SN_OP_OUTER_PRODUCT:
    expect_product(c, grid_at(c, -1, true), grid_at(c, 0, false), transposed(grid_at(c, 1, false)));
    break;
  case SN_OP_TRANSPOSE:
    expect_grid(c, grid_at(c, -1, true), transposed(grid_at(c, 0, true)));
    break;
  case SN_OP_MATRIX_INVERSE:
    expect_grid(c, grid_at(c, 0, true), transposed(grid_at(c, 0, true)));
    expect_grid(c, grid_at(c, -1, true), grid_at(c, 0, true));
    break;
  case SN_OP_DETERMINANT:
    expect_grid(c, grid_at(c, 0, true), transposed(grid_at(c, 0, true)));
    expect_grid(c, grid_at(c, -1, false), (struct grid){1, 1, grid_at(c, 0, true).bits});
    break;
  default:
    break;
  }
}

// ---- The rest ----

static void check_bitcast(const struct sn_validator *c, sn_value v) {
  const struct sn_module *m = c->m;
  struct sn_numeric to = sn_numeric_type(m, sn_type_of(m, v));
  struct sn_numeric from = sn_numeric_src(m, v, 0);
  bool to_pointer = sn_is_pointer(m, v);
  bool from_pointer = sn_is_pointer(m, sn_src_type(m, v, 0));
  sn_expect(c, (to_pointer || to.base > SN_BASE_BOOL) && (from_pointer || from.base > SN_BASE_BOOL),
            "only numbers and pointers have bits");
  sn_expect(c,
            to_pointer || from_pointer || (to.lanes == SN_MANY_LANES && from.lanes == to.lanes) ||
                (uint64_t)to.lanes * (to.bits & WIDTH_MASK) ==
                    (uint64_t)from.lanes * (from.bits & WIDTH_MASK),
            "it changes the number of bits");
}

// The first member obeys the patterns.
static void check_pair(const struct sn_validator *c, sn_value v, enum type_class rule) {
  const struct sn_module *m = c->m;
  sn_type type = sn_type_of(m, v);
  sn_expect(c, sn_op(m, type) == SN_OP_TYPE_STRUCT && sn_num_srcs(m, type) == 2,
            "its result is no struct of two");
  struct sn_numeric first = sn_numeric_type(m, sn_src_value(m, type, 0));
  uint32_t second = sn_op(m, v) == SN_OP_FREXP_STRUCT ? INT | RESULT_LANES : SAME;
  sn_expect(c, fits(sn_numeric_type(m, sn_src_value(m, type, 1)), second, first, first),
            "its result has the wrong type");
  check_patterns(c, v, sn_src_value(m, type, 0), rule);
}

void sn_validate_arithmetic(struct sn_validator *c, sn_value v) {
  sn_opcode op = sn_op(c->m, v);
  if (classes[op])
    check_patterns(c, v, sn_type_of(c->m, v), classes[op]);
  else if (op == SN_OP_BITCAST)
    check_bitcast(c, v);
  else if (op >= SN_OP_IADD_CARRY && op <= SN_OP_SMUL_EXTENDED)
    check_pair(c, v, op == SN_OP_SMUL_EXTENDED ? CLASS_BITS : CLASS_UNSIGNED);
  else if (op == SN_OP_MODF_STRUCT || op == SN_OP_FREXP_STRUCT)
    check_pair(c, v, CLASS_FLOATS);
  else
    check_matrices(c, v);
}
