// Turns arithmetic on vectors and matrices into arithmetic on scalars, for the components that
// something needs. Products and the geometric functions become the formulas from which Vulkan
// derives their precision, with no fused operation.
//
// Vectors remain where they are loaded, stored, sampled, packed or merged by a phi, built by a
// `vec`. Conversions of storage-only types stay whole. Keeps control flow, and takes linear time.
#include "compiler/lower/formulas.h"
#include "compiler/lower/lanes.h"
#include "compiler/lower/passes.h"

// The scalars of a value, by column. A vector is one column.
struct grid {
  uint32_t rows;
  uint32_t columns;
  sn_ref at[SN_MAX_COMPONENTS][SN_MAX_COMPONENTS];
};

struct scalariser {
  struct sn_builder b;
  const uint8_t *demanded; // found when the first instruction needs it
  uint32_t storage_only;
  struct sn_values pair_types; // the structs of two scalars made so far
};

// ---- Scalars ----

static sn_ref times(struct sn_builder *b, sn_ref x, sn_ref y) {
  return sn_op2(b, SN_OP_FMUL, x, y);
}

static sn_ref index_equals(struct sn_builder *b, sn_ref index, uint32_t i) {
  return sn_test(b, SN_OP_IEQUAL, index, sn_whole(sn_scalar(b->m, sn_ref_shape(b->m, index), i)));
}

// C leaves the order of arguments open, so each product that builds is a statement of its own.
static sn_ref cross_term(struct sn_builder *b, sn_ref p, sn_ref q, sn_ref r, sn_ref s) {
  sn_ref first = times(b, p, q);
  return sn_op2(b, SN_OP_FSUB, first, times(b, r, s));
}

static sn_ref dot(struct sn_builder *b, const sn_ref *x, const sn_ref *y, uint32_t count) {
  sn_ref sum = times(b, x[0], y[0]);
  for (uint32_t i = 1; i < count; i++)
    sum = sn_op2(b, SN_OP_FADD, sum, times(b, x[i], y[i]));
  return sum;
}

static sn_ref length(struct sn_builder *b, const sn_ref *x, uint32_t count) {
  return count == 1 ? sn_op1(b, SN_OP_FABS, x[0]) : sn_op1(b, SN_OP_SQRT, dot(b, x, x, count));
}

// ---- Grids ----

static struct grid take_apart(struct sn_builder *b, sn_ref ref) {
  struct sn_module *m = b->m;
  bool is_matrix = !sn_components(m, ref.value);
  struct grid grid = {.columns = is_matrix ? sn_num_elements(m, sn_type_of(m, ref.value)) : 1};
  for (uint32_t c = 0; c < grid.columns; c++) {
    sn_ref column = is_matrix ? sn_element(b, ref, c) : ref;
    grid.rows = sn_ref_components(m, column);
    for (uint32_t r = 0; r < grid.rows; r++)
      grid.at[c][r] = sn_lane(m, column, r);
  }
  return grid;
}

static sn_ref put_together(struct sn_builder *b, const struct grid *grid, sn_type type) {
  b->flags &= SN_VALUE_FLAGS;
  sn_ref columns[SN_MAX_COMPONENTS] = {0};
  for (uint32_t c = 0; c < grid->columns; c++)
    columns[c] = sn_build_vec(b, grid->at[c], grid->rows);
  if (sn_components(b->m, type))
    return columns[0];
  return sn_build_n(b, SN_OP_COMPOSITE_CONSTRUCT, type, columns, grid->columns);
}

static struct grid transposed(const struct grid *x) {
  struct grid result = {.rows = x->columns, .columns = x->rows};
  for (uint32_t c = 0; c < x->columns; c++) {
    for (uint32_t r = 0; r < x->rows; r++)
      result.at[r][c] = x->at[c][r];
  }
  return result;
}

// The product of the transpose of `x`, and `y`.
static struct grid column_dots(struct sn_builder *b, struct grid x, struct grid y) {
  struct grid result = {.rows = x.columns, .columns = y.columns};
  for (uint32_t c = 0; c < result.columns; c++) {
    for (uint32_t r = 0; r < result.rows; r++)
      result.at[c][r] = dot(b, x.at[r], y.at[c], x.rows);
  }
  return result;
}

static struct grid scaled(struct sn_builder *b, struct grid x, sn_ref factor) {
  for (uint32_t c = 0; c < x.columns; c++) {
    for (uint32_t r = 0; r < x.rows; r++)
      x.at[c][r] = times(b, x.at[c][r], factor);
  }
  return x;
}

static struct grid single(sn_ref scalar) {
  return (struct grid){1, 1, {{scalar}}};
}

// ---- Determinants ----

// Subdeterminants by their masks of columns and rows, so that cofactors share them.
struct minors {
  const struct grid *matrix;
  sn_ref known[1 << SN_MAX_COMPONENTS][1 << SN_MAX_COMPONENTS];
};

// Expands along the first column. Recurses once for each column.
static sn_ref minor_of(struct sn_builder *b, struct minors *minors, uint32_t columns,
                       uint32_t rows) {
  const sn_ref *column = minors->matrix->at[__builtin_ctz(columns)];
  uint32_t others = columns & (columns - 1);
  if (!others)
    return column[__builtin_ctz(rows)];
  sn_ref *sum = &minors->known[columns][rows];
  if (sum->value)
    return *sum;
  for (uint32_t left = rows, i = 0; left; left &= left - 1, i++) {
    uint32_t row = __builtin_ctz(left);
    sn_ref term = times(b, column[row], minor_of(b, minors, others, rows & ~(1U << row)));
    *sum = i ? sn_op2(b, i & 1 ? SN_OP_FSUB : SN_OP_FADD, *sum, term) : term;
  }
  return *sum;
}

static struct grid determinant_or_inverse(struct sn_builder *b, const struct grid *x, bool invert) {
  struct minors minors = {.matrix = x};
  uint32_t all = (1U << x->rows) - 1;
  sn_ref determinant = minor_of(b, &minors, all, all);
  if (!invert)
    return single(determinant);
  sn_ref factors[2] = {sn_op2(b, SN_OP_FDIV, sn_float_like(b, determinant, 1), determinant)};
  factors[1] = sn_op1(b, SN_OP_FNEGATE, factors[0]);
  struct grid result = *x;
  for (uint32_t c = 0; c < x->columns; c++) {
    for (uint32_t r = 0; r < x->rows; r++) {
      sn_ref minor = minor_of(b, &minors, all & ~(1U << r), all & ~(1U << c));
      result.at[c][r] = times(b, minor, factors[(c + r) & 1]);
    }
  }
  return result;
}

// ---- Geometry ----

static struct grid cross(struct sn_builder *b, const sn_ref *x, const sn_ref *y) {
  struct grid result = {.rows = 3, .columns = 1};
  for (uint32_t i = 0; i < 3; i++) {
    uint32_t j = (i + 1) % 3;
    uint32_t k = (i + 2) % 3;
    result.at[0][i] = cross_term(b, x[j], y[k], y[j], x[k]);
  }
  return result;
}

static struct grid difference(struct sn_builder *b, struct grid x, struct grid y) {
  for (uint32_t i = 0; i < x.rows; i++)
    x.at[0][i] = sn_op2(b, SN_OP_FSUB, x.at[0][i], y.at[0][i]);
  return x;
}

static struct grid face_forward(struct sn_builder *b, const struct grid *srcs) {
  struct grid normal = srcs[0];
  sn_ref facing = dot(b, srcs[2].at[0], srcs[1].at[0], normal.rows);
  sn_ref faces = sn_test(b, SN_OP_FORD_LESS_THAN, facing, sn_float_like(b, facing, 0));
  for (uint32_t i = 0; i < normal.rows; i++)
    normal.at[0][i] = sn_pick(b, faces, normal.at[0][i], sn_op1(b, SN_OP_FNEGATE, normal.at[0][i]));
  return normal;
}

static struct grid reflect(struct sn_builder *b, struct grid incident, struct grid normal) {
  sn_ref cosine = dot(b, normal.at[0], incident.at[0], normal.rows);
  return difference(b, incident, scaled(b, normal, times(b, sn_float_like(b, cosine, 2), cosine)));
}

static struct grid refract(struct sn_builder *b, struct grid incident, struct grid normal,
                           sn_ref eta) {
  sn_ref cosine = dot(b, normal.at[0], incident.at[0], normal.rows);
  if (sn_ref_shape(b->m, eta) != sn_ref_shape(b->m, cosine))
    eta = sn_build1(b, SN_OP_FCONVERT, sn_ref_type(b->m, cosine), eta);
  sn_ref zero = sn_float_like(b, cosine, 0);
  sn_ref one = sn_float_like(b, cosine, 1);
  sn_ref sine_squared = sn_op2(b, SN_OP_FSUB, one, times(b, cosine, cosine));
  sn_ref k = sn_op2(b, SN_OP_FSUB, one, times(b, times(b, eta, eta), sine_squared));
  sn_ref reflects = sn_test(b, SN_OP_FORD_LESS_THAN, k, zero);
  sn_ref root = sn_op1(b, SN_OP_SQRT, k);
  sn_ref bend = sn_op2(b, SN_OP_FADD, times(b, eta, cosine), root);
  for (uint32_t i = 0; i < incident.rows; i++) {
    sn_ref bent = cross_term(b, eta, incident.at[0][i], bend, normal.at[0][i]);
    incident.at[0][i] = sn_pick(b, reflects, zero, bent);
  }
  return incident;
}

// ---- Operations that mix components ----

static struct grid vote(struct sn_builder *b, sn_opcode op, const struct grid *x) {
  sn_ref result = x->at[0][0];
  for (uint32_t i = 1; i < x->rows; i++)
    result = sn_op2(b, op, result, x->at[0][i]);
  return single(result);
}

static struct grid extract_dynamic(struct sn_builder *b, const struct grid *x, sn_ref index) {
  sn_ref result = x->at[0][0];
  for (uint32_t i = 1; i < x->rows; i++)
    result = sn_pick(b, index_equals(b, index, i), x->at[0][i], result);
  return single(result);
}

static struct grid insert_dynamic(struct sn_builder *b, struct grid x, sn_ref part, sn_ref index) {
  for (uint32_t i = 0; i < x.rows; i++)
    x.at[0][i] = sn_pick(b, index_equals(b, index, i), part, x.at[0][i]);
  return x;
}

static bool mixes_components(sn_opcode op) {
  switch (op) {
  case SN_OP_ANY:
  case SN_OP_ALL:
  case SN_OP_VECTOR_TIMES_MATRIX:
  case SN_OP_MATRIX_TIMES_VECTOR:
  case SN_OP_MATRIX_TIMES_MATRIX:
  case SN_OP_MATRIX_TIMES_SCALAR:
  case SN_OP_OUTER_PRODUCT:
  case SN_OP_TRANSPOSE:
  case SN_OP_DETERMINANT:
  case SN_OP_MATRIX_INVERSE:
  case SN_OP_VECTOR_EXTRACT_DYNAMIC:
  case SN_OP_VECTOR_INSERT_DYNAMIC:
    return true;
  default:
    return sn_is_geometric(op);
  }
}

static struct grid expand(struct sn_builder *b, sn_opcode op, const struct grid *srcs) {
  const struct grid *x = &srcs[0];
  const struct grid *y = &srcs[1];
  switch (op) {
  case SN_OP_ANY:
  case SN_OP_ALL:
    return vote(b, op == SN_OP_ANY ? SN_OP_LOGICAL_OR : SN_OP_LOGICAL_AND, x);
  case SN_OP_DOT:
    return column_dots(b, *x, *y);
  case SN_OP_VECTOR_TIMES_MATRIX:
    return column_dots(b, *y, *x);
  case SN_OP_MATRIX_TIMES_VECTOR:
  case SN_OP_MATRIX_TIMES_MATRIX:
    return column_dots(b, transposed(x), *y);
  case SN_OP_MATRIX_TIMES_SCALAR:
    return scaled(b, *x, y->at[0][0]);
  case SN_OP_OUTER_PRODUCT:
    return column_dots(b, transposed(x), transposed(y));
  case SN_OP_TRANSPOSE:
    return transposed(x);
  case SN_OP_DETERMINANT:
  case SN_OP_MATRIX_INVERSE:
    return determinant_or_inverse(b, x, op == SN_OP_MATRIX_INVERSE);
  case SN_OP_LENGTH:
    return single(length(b, x->at[0], x->rows));
  case SN_OP_DISTANCE: {
    struct grid apart = difference(b, *x, *y);
    return single(length(b, apart.at[0], x->rows));
  }
  case SN_OP_NORMALIZE:
    return scaled(b, *x, sn_op1(b, SN_OP_INVERSE_SQRT, dot(b, x->at[0], x->at[0], x->rows)));
  case SN_OP_CROSS:
    return cross(b, x->at[0], y->at[0]);
  case SN_OP_FACE_FORWARD:
    return face_forward(b, srcs);
  case SN_OP_REFLECT:
    return reflect(b, *x, *y);
  case SN_OP_REFRACT:
    return refract(b, *x, *y, srcs[2].at[0][0]);
  case SN_OP_VECTOR_EXTRACT_DYNAMIC:
    return extract_dynamic(b, x, y->at[0][0]);
  default:
    return insert_dynamic(b, *x, y->at[0][0], srcs[2].at[0][0]);
  }
}

// Builds every component. sn_forward_parts deletes those that nothing reads.
static sn_ref split_mixing(struct sn_builder *b, sn_value v) {
  struct grid srcs[3] = {0};
  for (uint32_t slot = 0; slot < sn_num_srcs(b->m, v); slot++)
    srcs[slot] = take_apart(b, sn_src(b->m, v, slot));
  struct grid result = expand(b, sn_op(b->m, v), srcs);
  return put_together(b, &result, sn_type_of(b->m, v));
}

// ---- Operations that work by lane ----

static sn_ref build_lane(struct sn_builder *b, sn_value v, uint32_t lane, sn_type type) {
  struct sn_module *m = b->m;
  sn_ref srcs[4] = {0};
  for (uint32_t slot = 0; slot < sn_num_srcs(m, v); slot++)
    srcs[slot] = sn_lane(m, sn_src(m, v, slot), lane);
  sn_opcode op = sn_op(m, v) == SN_OP_VECTOR_TIMES_SCALAR ? SN_OP_FMUL : sn_op(m, v);
  return sn_build_n(b, op, type, srcs, sn_num_srcs(m, v));
}

static sn_ref split_lanes(struct scalariser *s, sn_value v) {
  struct sn_module *m = s->b.m;
  sn_type type = sn_shape_type(m, sn_shape_scalar(sn_shape_of(m, v)));
  sn_ref lanes[SN_MAX_COMPONENTS] = {0};
  for (uint32_t i = 0; i < sn_components(m, v); i++) {
    bool demanded = s->demanded[sn_index(m, v)] >> i & 1;
    lanes[i] = demanded ? build_lane(&s->b, v, i, type) : sn_whole(sn_undef(m, type));
  }
  s->b.flags &= SN_VALUE_FLAGS;
  return sn_build_vec(&s->b, lanes, sn_components(m, v));
}

static bool gives_pair(sn_opcode op) {
  return op == SN_OP_IADD_CARRY || op == SN_OP_ISUB_BORROW || op == SN_OP_UMUL_EXTENDED ||
         op == SN_OP_SMUL_EXTENDED || op == SN_OP_MODF_STRUCT || op == SN_OP_FREXP_STRUCT;
}

static sn_type scalar_pair_type(struct scalariser *s, sn_type pair) {
  struct sn_module *m = s->b.m;
  sn_ref members[2];
  for (uint32_t i = 0; i < 2; i++) {
    sn_shape shape = sn_shape_scalar(sn_shape_of(m, sn_src_value(m, pair, i)));
    members[i] = sn_whole(sn_shape_type(m, shape));
  }
  for (uint32_t i = 0; i < s->pair_types.count; i++) {
    sn_type known = s->pair_types.items[i];
    if (sn_src_value(m, known, 0) == members[0].value &&
        sn_src_value(m, known, 1) == members[1].value)
      return known;
  }
  struct sn_expr expr = {.op = SN_OP_TYPE_STRUCT, .num_srcs = 2, .srcs = members};
  sn_type type = sn_add_global(m, &expr);
  sn_push(m->env, &s->pair_types, type);
  return type;
}

static sn_ref split_pair(struct scalariser *s, sn_value v) {
  struct sn_module *m = s->b.m;
  sn_type type = scalar_pair_type(s, sn_type_of(m, v));
  struct grid halves = {.rows = sn_ref_components(m, sn_src(m, v, 0)), .columns = 2};
  for (uint32_t i = 0; i < halves.rows; i++) {
    sn_ref pair = build_lane(&s->b, v, i, type);
    for (uint32_t half = 0; half < 2; half++)
      halves.at[half][i] = sn_build_extract(&s->b, pair, half);
  }
  return put_together(&s->b, &halves, sn_type_of(m, v));
}

// ---- The walk ----

static bool fits_grid(const struct scalariser *s, sn_type type) {
  const struct sn_module *m = s->b.m;
  if (sn_op(m, type) == SN_OP_TYPE_MATRIX && sn_num_elements(m, type) <= SN_MAX_COMPONENTS)
    type = sn_element_type(m, type, 0);
  return sn_components(m, type) && !(sn_narrow_kind(sn_shape_of(m, type)) & s->storage_only);
}

static bool should_split(const struct scalariser *s, sn_value v) {
  const struct sn_module *m = s->b.m;
  if (gives_pair(sn_op(m, v))) {
    if (sn_ref_components(m, sn_src(m, v, 0)) < 2)
      return false;
  } else if (!(mixes_components(sn_op(m, v)) ||
               (sn_components(m, v) > 1 && sn_works_by_lane(m, v))) ||
             !fits_grid(s, sn_type_of(m, v))) {
    return false;
  }
  for (uint32_t slot = 0; slot < sn_num_srcs(m, v); slot++) {
    if (!fits_grid(s, sn_type_of(m, sn_src_value(m, v, slot))))
      return false;
  }
  return !(sn_flags(m, v) & SN_DECORATED);
}

static void split(struct scalariser *s, sn_value v) {
  struct sn_module *m = s->b.m;
  if (!s->demanded)
    s->demanded = sn_demanded_components(m, SN_OP_NONE, NULL);
  sn_cursor_before(&s->b, v);
  s->b.flags = sn_flags(m, v) & SN_SEMANTIC_FLAGS;
  sn_opcode op = sn_op(m, v);
  sn_ref result = gives_pair(op)         ? split_pair(s, v)
                  : mixes_components(op) ? split_mixing(&s->b, v)
                                         : split_lanes(s, v);
  sn_replace_uses(m, v, result);
  sn_delete(m, v);
}

bool sn_pass_scalarise_alu(struct sn_module *m) {
  struct scalariser s = {.b.m = m, .storage_only = sn_storage_only_kinds(m)};
  uint32_t first_new = m->num_values;
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function) {
      sn_for_instrs (m, v, block) {
        if (should_split(&s, v))
          split(&s, v);
      }
    }
  }
  if (s.demanded)
    sn_forward_parts(m, first_new);
  return s.demanded;
}
