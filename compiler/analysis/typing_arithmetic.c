// The typing rules for arithmetic, from SPIR-V and GLSL.std.450. Most operations are a row of
// arithmetic_types.def: a pattern for the result and one for each source.
#include "compiler/analysis/typing_internal.h"

// A pattern of 0 allows anything. Otherwise it has the bases that it allows, and further demands.
enum pattern {
  BOOL = 1 << SN_BASE_BOOL,
  FLOAT = 1 << SN_BASE_FLOAT,
  UINT = 1 << SN_BASE_UINT,
  INT = 1 << SN_BASE_SINT | UINT,
  ANY_BASE = BOOL | FLOAT | INT,
  POINTER = 1 << SN_BASE_OTHER, // or anything else that is no number
  LANES_SHIFT = 8,              // three bits: exactly this many lanes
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

// The bases at which a pattern allows the result's own shape, whatever that is.
#define AGREES(pattern)                                                                            \
  (!(pattern)                                           ? ANY_BASE                                 \
   : (pattern) & (X3 | X4 | VECTOR | BITS_32 | BITS_64) ? 0                                        \
                                                        : (pattern)&ANY_BASE)
#define ALL_AGREE(a, b, c, d, e, ...) (AGREES(a) & AGREES(b) & AGREES(c) & AGREES(d) & AGREES(e))

enum {
#define CLASS(name, ...) UNIFORM_##name = ALL_AGREE(__VA_ARGS__, 0, 0, 0, 0, 0),
#define OP(op, name)
#include "compiler/analysis/arithmetic_types.def"
#undef CLASS
#undef OP
};

const uint8_t sn_uniform_bases[SN_OP_COUNT] = {
#define CLASS(name, ...)
#define OP(op, name) [SN_OP_##op] = UNIFORM_##name,
#include "compiler/analysis/arithmetic_types.def"
#undef CLASS
#undef OP
};

// A float's encoding lies above its width, so that formats of one width differ.
enum { WIDTH_MASK = 0xff, ENCODING_SHIFT = 8 };

struct sn_numeric sn_shapeless_numeric(const struct sn_module *m, sn_type type) {
  sn_opcode op = sn_op(m, type);
  uint32_t lanes = 1;
  if (op == SN_OP_TYPE_VECTOR || op == SN_OP_TYPE_VECTOR_ID_EXT ||
      op == SN_OP_TYPE_COOPERATIVE_MATRIX_KHR || op == SN_OP_TYPE_COOPERATIVE_MATRIX_NV) {
    // A vector of one has no shape, so it must not pass for a scalar.
    bool is_counted = op == SN_OP_TYPE_VECTOR && sn_literal(m, type, 0) > 1;
    lanes = is_counted ? sn_literal(m, type, 0) : SN_MANY_LANES;
    type = sn_src_value(m, type, 0);
  }
  const uint32_t *literals = sn_literals(m, type);
  switch (sn_op(m, type)) {
  case SN_OP_TYPE_BOOL:
    return (struct sn_numeric){SN_BASE_BOOL, sn_shape_bits(SN_SHAPE_BOOL), lanes};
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

static inline bool fits(struct sn_numeric x, uint32_t pattern, struct sn_numeric result,
                        struct sn_numeric first) {
  uint32_t lanes = pattern >> LANES_SHIFT & 7;
  uint32_t unmet = (x.lanes < 2 ? VECTOR : 0) | (x.bits != 32 ? BITS_32 : 0) |
                   (x.bits != 64 ? BITS_64 : 0) | (x.lanes != result.lanes ? RESULT_LANES : 0) |
                   (x.bits != result.bits ? RESULT_BITS : 0) |
                   (x.base != result.base ? RESULT_BASE : 0) |
                   (x.lanes != first.lanes || x.bits != first.bits ? LIKE_FIRST : 0);
  return !pattern || (pattern & 1U << x.base && !(pattern & unmet) && (!lanes || x.lanes == lanes));
}

static void check_patterns(const struct sn_typing *t, sn_type type, enum type_class rule) {
  struct sn_numeric result = sn_numeric_type(t->m, type);
  struct sn_numeric first = t->expr->num_srcs ? sn_numeric_src(t, 0) : result;
  sn_demand(t, fits(result, patterns[rule][0], result, first), "its result has the wrong type");
  for (uint32_t slot = 0; slot < SN_MIN(t->expr->num_srcs, MAX_PATTERNS - 1); slot++) {
    sn_demand(t, fits(sn_numeric_src(t, slot), patterns[rule][1 + slot], result, first),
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
static struct grid grid_at(const struct sn_typing *t, int slot, bool is_matrix) {
  const struct sn_module *m = t->m;
  sn_type type = slot < 0 ? t->expr->type : sn_src_type(t, slot);
  struct sn_numeric column = slot < 0 ? sn_numeric_type(m, type) : sn_numeric_src(t, slot);
  bool has_columns = sn_op(m, type) == SN_OP_TYPE_MATRIX;
  if (has_columns)
    column = sn_numeric_type(m, sn_src_value(m, type, 0));
  sn_demand(t, has_columns == is_matrix && column.base == SN_BASE_FLOAT,
            "it lacks a %s of floats where it needs one", is_matrix ? "matrix" : "vector");
  return (struct grid){column.lanes, has_columns ? sn_literal(m, type, 0) : 1, column.bits};
}

static struct grid transposed(struct grid grid) {
  return (struct grid){grid.columns, grid.rows, grid.bits};
}

static void expect_grid(const struct sn_typing *t, struct grid a, struct grid b) {
  sn_demand(t, a.rows == b.rows && a.columns == b.columns && a.bits == b.bits,
            "its dimensions do not agree");
}

static void expect_product(const struct sn_typing *t, struct grid product, struct grid a,
                           struct grid b) {
  expect_grid(t, a, (struct grid){product.rows, b.rows, product.bits});
  expect_grid(t, b, (struct grid){a.columns, product.columns, product.bits});
}

static void check_matrix_times_scalar(const struct sn_typing *t, sn_type type) {
  const struct sn_module *m = t->m;
  bool is_matrix = sn_op(m, type) == SN_OP_TYPE_MATRIX;
  sn_type column = is_matrix ? sn_src_value(m, type, 0) : type;
  sn_demand(t, is_matrix || sn_numeric_type(m, type).lanes == SN_MANY_LANES,
            "its result is no matrix");
  sn_demand_src(t, 0, type);
  sn_demand_src(t, 1, sn_element_type(m, column, 0));
}

static bool check_matrices(const struct sn_typing *t) {
  switch (t->expr->op) {
  case SN_OP_MATRIX_TIMES_SCALAR:
    check_matrix_times_scalar(t, t->expr->type);
    break;
  case SN_OP_MATRIX_TIMES_MATRIX:
    expect_product(t, grid_at(t, -1, true), grid_at(t, 0, true), grid_at(t, 1, true));
    break;
  case SN_OP_MATRIX_TIMES_VECTOR:
    expect_product(t, grid_at(t, -1, false), grid_at(t, 0, true), grid_at(t, 1, false));
    break;
  case SN_OP_VECTOR_TIMES_MATRIX:
    expect_product(t, grid_at(t, -1, false), transposed(grid_at(t, 1, true)), grid_at(t, 0, false));
    break;
  case SN_OP_OUTER_PRODUCT:
    expect_product(t, grid_at(t, -1, true), grid_at(t, 0, false), transposed(grid_at(t, 1, false)));
    break;
  case SN_OP_TRANSPOSE:
    expect_grid(t, grid_at(t, -1, true), transposed(grid_at(t, 0, true)));
    break;
  case SN_OP_MATRIX_INVERSE:
    expect_grid(t, grid_at(t, 0, true), transposed(grid_at(t, 0, true)));
    expect_grid(t, grid_at(t, -1, true), grid_at(t, 0, true));
    break;
  case SN_OP_DETERMINANT:
    expect_grid(t, grid_at(t, 0, true), transposed(grid_at(t, 0, true)));
    expect_grid(t, grid_at(t, -1, false), (struct grid){1, 1, grid_at(t, 0, true).bits});
    break;
  default:
    return false;
  }
  return true;
}

// ---- The rest ----

static void check_bitcast(const struct sn_typing *t) {
  const struct sn_module *m = t->m;
  struct sn_numeric to = sn_numeric_type(m, t->expr->type);
  struct sn_numeric from = sn_numeric_src(t, 0);
  bool to_pointer = sn_is_pointer(m, t->expr->type);
  bool from_pointer = sn_is_pointer(m, sn_src_type(t, 0));
  sn_demand(t, (to_pointer || to.base > SN_BASE_BOOL) && (from_pointer || from.base > SN_BASE_BOOL),
            "only numbers and pointers have bits");
  sn_demand(t,
            to_pointer || from_pointer || to.lanes == SN_MANY_LANES ||
                from.lanes == SN_MANY_LANES ||
                (uint64_t)to.lanes * (to.bits & WIDTH_MASK) ==
                    (uint64_t)from.lanes * (from.bits & WIDTH_MASK),
            "it changes the number of bits");
}

// The first member obeys the patterns.
static void check_pair(const struct sn_typing *t, enum type_class rule) {
  const struct sn_module *m = t->m;
  sn_type type = t->expr->type;
  sn_demand(t, sn_op(m, type) == SN_OP_TYPE_STRUCT && sn_num_srcs(m, type) == 2,
            "its result is no struct of two");
  struct sn_numeric first = sn_numeric_type(m, sn_src_value(m, type, 0));
  uint32_t second = t->expr->op == SN_OP_FREXP_STRUCT ? INT | RESULT_LANES : SAME;
  sn_demand(t, fits(sn_numeric_type(m, sn_src_value(m, type, 1)), second, first, first),
            "its result has the wrong type");
  check_patterns(t, sn_src_value(m, type, 0), rule);
}

// modf and frexp store their second result through source 1.
static void check_second_result(const struct sn_typing *t) {
  const struct sn_module *m = t->m;
  sn_type pointer = sn_src_type(t, 1);
  struct sn_numeric first = sn_numeric_type(m, t->expr->type);
  uint32_t second = t->expr->op == SN_OP_FREXP ? INT | RESULT_LANES : SAME;
  sn_demand(t, sn_is_pointer(m, pointer), "source 1 is no pointer");
  sn_demand(t, fits(sn_numeric_type(m, sn_pointee(m, pointer)), second, first, first),
            "source 1 has the wrong type");
}

bool sn_check_arithmetic(const struct sn_typing *t) {
  sn_opcode op = t->expr->op;
  if (classes[op]) {
    check_patterns(t, t->expr->type, classes[op]);
    if (classes[op] == CLASS_SPLIT)
      check_second_result(t);
  } else if (op == SN_OP_BITCAST) {
    check_bitcast(t);
  } else if (sn_op_between(op, SN_OP_IADD_CARRY, SN_OP_SMUL_EXTENDED)) {
    check_pair(t, op == SN_OP_SMUL_EXTENDED ? CLASS_BITS : CLASS_UNSIGNED);
  } else if (op == SN_OP_MODF_STRUCT || op == SN_OP_FREXP_STRUCT) {
    check_pair(t, CLASS_FLOATS);
  } else {
    return check_matrices(t);
  }
  return true;
}
