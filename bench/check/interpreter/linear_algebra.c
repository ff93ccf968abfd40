// Float operations that span components. Each is the formula that its specification gives, from
// which Vulkan also derives its precision. The order of a sum is open, so none of them is exact
// unless every step of it is.
#include <math.h>

#include "bench/check/interpreter/memory.h"
#include "bench/check/interpreter/operations.h"

enum { MAX_REALS = 16 };

static struct float_mode loose_mode(const struct step *step) {
  struct float_mode mode = step->op.to;
  mode.exact = false;
  return mode;
}

// Reads as much of a source as fits, and returns how much that is.
static uint32_t read_reals(const struct step *step, uint32_t source, uint32_t lane,
                           struct real *x) {
  uint32_t count = source < step->num_in ? SN_MIN(step->in[source].count, MAX_REALS) : 0;
  for (uint32_t i = 0; i < count; i++) {
    struct float_mode mode = step->op.from;
    mode.bits = scalar_width(step->in[source].type->scalar);
    x[i] = real_from_cell(mode, step_in(step, source, lane, i));
  }
  return count;
}

static struct real strided_dot(struct float_mode mode, const struct real *a, uint32_t a_stride,
                               const struct real *b, uint32_t count) {
  struct real sum = real_multiply(mode, a[0], b[0]);
  for (uint32_t i = 1; i < count; i++)
    sum = real_add(mode, sum, real_multiply(mode, a[i * a_stride], b[i]));
  return sum;
}

static struct real dot(struct float_mode mode, const struct real *a, const struct real *b,
                       uint32_t count) {
  return strided_dot(mode, a, 1, b, count);
}

// Every product is one of matrices, where a vector is a row on the left and a column on the right.
void lane_product(const struct step *step, uint32_t lane, struct cell *out) {
  struct real a[MAX_REALS];
  struct real b[MAX_REALS];
  uint32_t left = read_reals(step, 0, lane, a);
  read_reals(step, 1, lane, b);
  uint32_t inner = step->op.op == SN_OP_OUTER_PRODUCT          ? 1
                   : step->in[0].type->op == SN_OP_TYPE_MATRIX ? step->in[0].type->length
                                                               : left;
  uint32_t rows = left / inner;
  struct float_mode mode = loose_mode(step);
  for (uint32_t i = 0; i < step->count; i++)
    out[i] = real_to_cell(mode, strided_dot(mode, a + i % rows, rows, b + i / rows * inner, inner));
}

// Products of halves are summed in the result's width.
void lane_mixed_dot(const struct step *step, uint32_t lane, struct cell *out) {
  struct real a[MAX_REALS];
  struct real b[MAX_REALS];
  uint32_t count = read_reals(step, 0, lane, a);
  read_reals(step, 1, lane, b);
  struct float_mode mode = loose_mode(step);
  struct real addend = real_from_cell(mode, step_in(step, 2, lane, 0));
  *out = real_to_cell(mode, real_add(mode, dot(mode, a, b, count), addend));
}

// ---- Geometry ----

// a * d - b * c
static struct real cross_difference(struct float_mode mode, struct real a, struct real d,
                                    struct real b, struct real c) {
  return real_subtract(mode, real_multiply(mode, a, d), real_multiply(mode, b, c));
}

static struct real length_of(struct float_mode mode, const struct real *x, uint32_t count) {
  return real_sqrt(mode, dot(mode, x, x, count));
}

// Replaces the incident vector.
static void refract(struct float_mode mode, struct real *incident, const struct real *normal,
                    struct real eta, uint32_t count) {
  struct real one = real_exactly(1);
  struct real cosine = dot(mode, normal, incident, count);
  struct real sine2 = real_subtract(mode, one, real_multiply(mode, cosine, cosine));
  struct real k =
      real_subtract(mode, one, real_multiply(mode, real_multiply(mode, eta, eta), sine2));
  uint32_t state = real_order_state(mode, k, real_exactly(0));
  struct real scale = real_add(mode, real_multiply(mode, eta, cosine), real_sqrt(mode, k));
  for (uint32_t i = 0; i < count; i++) {
    incident[i] =
        k.value < 0 ? real_exactly(0) : cross_difference(mode, eta, incident[i], scale, normal[i]);
    incident[i].state |= state;
  }
}

// Leaves the result in `a`.
static void geometry(sn_opcode op, struct float_mode mode, struct real *a, const struct real *b,
                     const struct real *c, uint32_t count) {
  if (op == SN_OP_DISTANCE || op == SN_OP_LENGTH) {
    for (uint32_t i = 0; op == SN_OP_DISTANCE && i < count; i++)
      a[i] = real_subtract(mode, a[i], b[i]);
    a[0] = length_of(mode, a, count);
  } else if (op == SN_OP_NORMALIZE) {
    struct real length = length_of(mode, a, count);
    for (uint32_t i = 0; i < count; i++)
      a[i] = real_divide(mode, a[i], length);
  } else if (op == SN_OP_CROSS) {
    struct real x[] = {a[0], a[1], a[2]};
    for (uint32_t i = 0; i < 3; i++)
      a[i] = cross_difference(mode, x[(i + 1) % 3], b[(i + 2) % 3], b[(i + 1) % 3], x[(i + 2) % 3]);
  } else if (op == SN_OP_FACE_FORWARD) {
    struct real facing = dot(mode, c, b, count);
    for (uint32_t i = 0; i < count; i++) {
      a[i] = facing.value < 0 ? a[i] : real_negate(a[i]);
      a[i].state |= real_order_state(mode, facing, real_exactly(0));
    }
  } else if (op == SN_OP_REFLECT) {
    struct real twice = real_multiply(mode, real_exactly(2), dot(mode, b, a, count));
    for (uint32_t i = 0; i < count; i++)
      a[i] = real_subtract(mode, a[i], real_multiply(mode, twice, b[i]));
  } else {
    refract(mode, a, b, c[0], count);
  }
}

void lane_geometry(const struct step *step, uint32_t lane, struct cell *out) {
  struct real x[3][MAX_REALS];
  uint32_t count = read_reals(step, 0, lane, x[0]);
  read_reals(step, 1, lane, x[1]);
  read_reals(step, 2, lane, x[2]);
  geometry(step->op.op, loose_mode(step), x[0], x[1], x[2], count);
  for (uint32_t i = 0; i < step->count; i++)
    out[i] = real_to_cell(step->op.to, x[0][i]);
}

// ---- Square matrices ----

// Of the rows and columns in two masks with equally many bits, by expansion along the first column.
// It recurses at most four deep.
static struct real minor(struct float_mode mode, const struct real *matrix, uint32_t size,
                         uint32_t columns, uint32_t rows) {
  if (!columns)
    return real_exactly(1);
  uint32_t column = __builtin_ctz(columns);
  struct real sum = real_exactly(0);
  bool negated = false;
  for (uint32_t row = 0; row < size; row++) {
    if (!(rows >> row & 1))
      continue;
    struct real rest = minor(mode, matrix, size, columns & (columns - 1), rows & ~(1U << row));
    struct real entry = matrix[column * size + row];
    struct real term = columns & (columns - 1) ? real_multiply(mode, entry, rest) : entry;
    sum = real_add(mode, sum, negated ? real_negate(term) : term);
    negated = !negated;
  }
  return sum;
}

void lane_determinant(const struct step *step, uint32_t lane, struct cell *out) {
  struct real matrix[MAX_REALS];
  read_reals(step, 0, lane, matrix);
  uint32_t size = step->in[0].type->length;
  *out = real_to_cell(step->op.to,
                      minor(loose_mode(step), matrix, size, low_bits(size), low_bits(size)));
}

void lane_inverse(const struct step *step, uint32_t lane, struct cell *out) {
  struct real matrix[MAX_REALS];
  read_reals(step, 0, lane, matrix);
  struct float_mode mode = loose_mode(step);
  uint32_t size = step->type->length;
  uint32_t all = low_bits(size);
  struct real determinant = minor(mode, matrix, size, all, all);
  determinant.state |= determinant.value == 0 ? CELL_UNDEFINED : 0;
  for (uint32_t column = 0; column < size; column++) {
    for (uint32_t row = 0; row < size; row++) {
      struct real cofactor = minor(mode, matrix, size, all & ~(1U << row), all & ~(1U << column));
      cofactor = (row + column) % 2 ? real_negate(cofactor) : cofactor;
      out[column * size + row] = real_to_cell(mode, real_divide(mode, cofactor, determinant));
    }
  }
}

// ---- modf and frexp ----

static double exponent_of(double x) {
  int exponent;
  frexp(x, &exponent);
  return isfinite(x) ? exponent : 0;
}

static void split(const struct step *step, struct cell cell, struct cell *first,
                  struct cell *second) {
  struct float_mode mode = step->op.from;
  struct real x = real_from_cell(mode, cell);
  if (step->op.op == SN_OP_MODF || step->op.op == SN_OP_MODF_STRUCT) {
    struct real whole = real_stepped(mode, x, trunc);
    double unused;
    *first = real_to_cell(mode, (struct real){modf(x.value, &unused), x.error, whole.state});
    *second = real_to_cell(mode, whole);
    return;
  }
  struct real exponent = real_stepped(mode, x, exponent_of);
  uint32_t state = (exponent.state & CELL_INHERITED) | (isfinite(x.value) ? 0 : CELL_UNDEFINED);
  int power = (int)exponent.value;
  *first = real_to_cell(mode, (struct real){ldexp(x.value, -power), ldexp(x.error, -power), state});
  *second = cell_of((uint32_t)power, state);
}

// The second part goes through a pointer, or follows the first in a struct.
void run_split_float(struct machine *vm, struct step *step) {
  uint32_t count = SN_MIN(step->in[0].count, MAX_REALS);
  if (step->num_in > 1 && !step->memo) {
    struct route *route = sn_scratch(vm->env, struct route, 1);
    *route = route_through(vm, sn_src_value(vm->m, step->instr, 1));
    step->memo = route;
  }
  for_active_lanes (vm, lane) {
    struct cell stored[MAX_REALS];
    struct cell *out = step_out(step, lane);
    for (uint32_t i = 0; i < count; i++)
      split(step, step_in(step, 0, lane, i), &out[i], step->memo ? &stored[i] : &out[count + i]);
    if (step->memo)
      memory_store(vm, step->memo, lane, step_in(step, 1, lane, 0), stored);
  }
}
