// Tests every rule of rules.txt. At each width, signedness and vector form it builds instances of
// the pattern with edge constants, has the real tree and matcher rewrite them, and evaluates both
// sides on edge values. They must agree wherever the pattern is defined and the rule's freedoms
// assume nothing false. A case is named by the rule's line and its number.
#include <math.h>

#include "compiler/analysis/validate.h"
#include "compiler/opt/algebraic_internal.h"
#include "compiler/opt/evaluate.h"
#include "compiler/testing/fixture.h"

enum { MAX_INSTANCES = 6000, INSTANCES_WANTED = 12, SAMPLES = 48 };
enum signs { UNSIGNED, SIGNED, MIXED };
enum form { SCALAR, VECTOR, SWIZZLED };

struct lanes {
  uint64_t bits[SN_MAX_COMPONENTS];
};

struct trial {
  const struct sn_rule *rule;
  const struct sn_term *terms;
  uint32_t width;
  enum signs signs;
  enum form form;
  uint64_t seed;
  struct sn_builder b;
  sn_shape elements[SN_MAX_TERMS];
  sn_ref refs[SN_MAX_TERMS];
  struct lanes inputs[SN_MAX_TERMS];
  bool splats;
  bool defined;   // all that was evaluated
  bool finite;    // likewise
  double largest; // of the finite floats met
  uint32_t fired;
  uint32_t compared;
};

// ---- Edge values ----

static uint32_t pick(struct trial *t, uint32_t count) {
  t->seed = t->seed * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(t->seed >> 33) % count;
}

static uint64_t edge_float(struct trial *t, sn_shape shape) {
  static const double numbers[] = {0, 1, 2, 0.5, 3, 0.1, 7.25, 1.5, INFINITY, NAN};
  uint64_t sign = sn_shape_mask(shape) / 2 + 1;
  uint64_t extremes[] = {1, sn_float_to_bits(INFINITY, shape) - 1};
  // With other rounding, overflow and underflow may come at other places.
  bool extreme = !(t->rule->needs & SN_FREE_ROUNDING) && !pick(t, 6);
  return (pick(t, 3) ? 0 : sign) |
         (extreme ? extremes[pick(t, 2)]
                  : sn_float_to_bits(numbers[pick(t, SN_COUNT(numbers))], shape));
}

static uint64_t edge_value(struct trial *t, sn_shape shape) {
  if (sn_shape_is_float(shape))
    return edge_float(t, shape);
  uint64_t mask = sn_shape_mask(shape);
  uint32_t shift = pick(t, sn_shape_bits(shape));
  uint64_t edges[] = {0, 1, pick(t, 9), mask / 2, mask >> shift, (uint64_t)1 << shift, t->seed};
  return (edges[pick(t, SN_COUNT(edges))] ^ (pick(t, 3) ? 0 : mask)) & mask;
}

static uint64_t constant_for(struct trial *t, const struct sn_term *term, sn_shape shape) {
  if (term->kind == SN_TERM_NUMBER)
    return sn_shape_is_float(shape) ? sn_float_to_bits(term->number, shape)
                                    : (uint64_t)(int64_t)term->number;
  if (term->kind != SN_TERM_VARIABLE)
    return sn_shape_mask(shape) / 2 + (term->kind == SN_TERM_SIGNED_MIN);
  return term->traits & SN_TERM_SHIFT_COUNT ? pick(t, sn_shape_bits(shape)) : edge_value(t, shape);
}

// ---- Instances ----

// The first component type that is not bool has the trial's width, and the others any.
static void choose_elements(struct trial *t) {
  bool first = true;
  for (uint32_t i = 0; i < t->rule->result; i++) {
    if (t->terms[i].element != i)
      continue;
    uint32_t width = first ? t->width : 8U << pick(t, 4);
    bool may_be_int = t->terms[i].bases >> SN_BASE_UINT & 1;
    bool is_float =
        !may_be_int || (t->terms[i].bases >> SN_BASE_FLOAT & 1 && width > 8 && pick(t, 2));
    t->elements[i] =
        is_float ? SN_SHAPE(SN_BASE_FLOAT, SN_MAX(width, 16), 1) : SN_SHAPE(SN_BASE_UINT, width, 1);
    first = false;
  }
}

static sn_shape choose_shape(struct trial *t, uint32_t index, sn_shape user) {
  const struct sn_term *term = &t->terms[index];
  sn_shape shape = term->element == SN_LIKE_BOOL ? SN_SHAPE_BOOL : t->elements[term->element];
  if (term->traits & SN_TERM_SAME_SIGN)
    shape = user;
  else if (sn_shape_is_int(shape) && !(term->traits & SN_TERM_UNSIGNED) &&
           (t->signs == MIXED ? pick(t, 2) : t->signs == SIGNED))
    shape = SN_SHAPE(SN_BASE_SINT, sn_shape_bits(shape), 1);
  bool is_scalar = t->form == SCALAR || term->lanes == SN_LIKE_SCALAR;
  return sn_shape_resized(shape, is_scalar ? 1 : t->form == SWIZZLED && index ? 4 : 3);
}

static sn_ref build_leaf(struct trial *t, const struct sn_term *term, sn_shape shape) {
  struct sn_module *m = t->b.m;
  if (!(term->traits & SN_TERM_CONSTANT)) {
    sn_value function = sn_first_instr(m, m->functions);
    return sn_build_load(&t->b, sn_add_local(m, function, sn_shape_type(m, shape)));
  }
  uint64_t bits[SN_MAX_COMPONENTS];
  for (uint32_t i = 0; i < SN_MAX_COMPONENTS; i++)
    bits[i] = i && t->splats ? bits[0] : constant_for(t, term, shape);
  return sn_whole(sn_constant(m, shape, bits));
}

// Clears `defined` if the types that were drawn do not fit together.
static sn_ref build_pattern(struct trial *t, uint32_t index, sn_shape user) {
  struct sn_module *m = t->b.m;
  const struct sn_term *term = &t->terms[index];
  sn_shape shape = choose_shape(t, index, user);
  if (term->kind == SN_TERM_VARIABLE && term->binder != index) {
    t->defined &=
        !(term->traits & SN_TERM_SAME_SIGN) || sn_ref_shape(m, t->refs[term->binder]) == shape;
    return t->refs[term->binder];
  }
  if (term->kind != SN_TERM_OP)
    return t->refs[index] = build_leaf(t, term, shape);
  sn_ref srcs[SN_MAX_TERM_SRCS] = {0};
  uint32_t swizzle = t->form == SWIZZLED && !index ? sn_make_swizzle(2 | 0 << 2 | 3 << 4, 3) : 0;
  for (uint32_t slot = 0; slot < term->num_srcs; slot++)
    srcs[slot] = sn_swizzled(m, build_pattern(t, term->srcs[slot], shape), swizzle);
  if (term->op == SN_OP_BITCAST)
    t->defined &= sn_shape_bits(shape) == sn_shape_bits(sn_ref_shape(m, srcs[0]));
  if (!t->defined)
    return sn_whole(sn_undef(m, sn_shape_type(m, shape)));
  uint32_t swap = sn_op_is(term->op, SN_COMMUTATIVE) && pick(t, 2);
  sn_ref ordered[] = {srcs[swap], srcs[!swap], srcs[2]};
  return sn_build_n(&t->b, term->op, sn_shape_type(m, shape), ordered, term->num_srcs);
}

static sn_ref rewrite(struct trial *t, sn_value root) {
  sn_ref srcs[SN_MAX_TERM_SRCS];
  struct sn_expr expr = sn_expr_of(t->b.m, root, srcs);
  uint32_t list = (t->rule->late ? sn_late_candidates : sn_early_candidates)(t->b.m, &expr);
  sn_ref result = SN_NO_REF;
  for (; !result.value && (list = sn_probe_candidates(t->b.m, srcs, list)); list++) {
    if (&sn_rules[sn_candidates[list].rule] == t->rule)
      result = sn_try_rule(&t->b, &expr, sn_candidates[list]);
  }
  return result;
}

// ---- Evaluation ----

// The constant evaluator leaves infinities and NaNs to the device, but rules must keep them.
static bool evaluate_special(const struct sn_lane *lane, uint64_t *bits) {
  if (!sn_shape_is_float(lane->result) || !sn_shape_is_float(lane->shapes[0]))
    return false;
  double a = sn_float_from_bits(lane->srcs[0], lane->shapes[0]);
  double b = sn_float_from_bits(lane->srcs[1], lane->shapes[0]);
  double c = sn_float_from_bits(lane->srcs[2], lane->shapes[0]);
  const struct result {
    sn_opcode op;
    double number;
  } results[] = {{SN_OP_FADD, a + b},   {SN_OP_FSUB, a - b},
                 {SN_OP_FMUL, a * b},   {SN_OP_FDIV, a / b},
                 {SN_OP_FNEGATE, -a},   {SN_OP_FABS, fabs(a)},
                 {SN_OP_FCONVERT, a},   {SN_OP_FMA, fma(a, b, c)},
                 {SN_OP_SQRT, sqrt(a)}, {SN_OP_FMIX, a * (1 - c) + b * c}};
  for (const struct result *result = results; result < results + SN_COUNT(results); result++) {
    if (result->op == lane->op) {
      *bits = sn_float_to_bits(result->number, lane->result);
      return true;
    }
  }
  return false;
}

static uint64_t note(struct trial *t, uint64_t bits, sn_shape shape) {
  double size = sn_shape_is_float(shape) ? fabs(sn_float_from_bits(bits, shape)) : 0;
  t->finite &= isfinite(size) != 0;
  t->largest = isfinite(size) ? fmax(t->largest, size) : t->largest;
  return bits;
}

static uint64_t evaluate_lane(struct trial *t, const struct sn_lane *lane) {
  uint64_t bits = lane->srcs[0];
  if (lane->op != SN_OP_BITCAST)
    t->defined &= sn_evaluate_lane(lane, &bits) || evaluate_special(lane, &bits);
  return note(t, bits, lane->result);
}

static uint64_t calculate(struct trial *t, sn_opcode op, sn_shape shape, uint64_t a, uint64_t b) {
  return evaluate_lane(t, &(struct sn_lane){op, shape, {shape, shape}, {a, b}, 0});
}

static uint64_t reduce(struct trial *t, sn_opcode op, sn_shape shape, const struct lanes *srcs) {
  uint64_t sum = 0;
  for (uint32_t i = 0; i < sn_shape_components(shape); i++) {
    uint64_t part = srcs[0].bits[i];
    if (op == SN_OP_DISTANCE)
      part = calculate(t, SN_OP_FSUB, shape, part, srcs[1].bits[i]);
    if (sn_shape_is_float(shape))
      part = calculate(t, SN_OP_FMUL, shape, part, op == SN_OP_DOT ? srcs[1].bits[i] : part);
    sn_opcode join = op == SN_OP_ALL ? SN_OP_LOGICAL_AND : SN_OP_LOGICAL_OR;
    sum = i ? calculate(t, sn_shape_is_float(shape) ? SN_OP_FADD : join, shape, sum, part) : part;
  }
  return op == SN_OP_LENGTH || op == SN_OP_DISTANCE ? calculate(t, SN_OP_SQRT, shape, sum, 0) : sum;
}

static struct lanes evaluate(struct trial *t, sn_ref ref);

static struct lanes evaluate_value(struct trial *t, sn_value v) {
  const struct sn_module *m = t->b.m;
  for (uint32_t i = 0; i < t->rule->result; i++) {
    if (sn_op(m, v) == SN_OP_LOAD && t->refs[i].value == v)
      return t->inputs[i];
  }
  struct sn_lane lane = {.op = sn_op(m, v), .result = sn_shape_of(m, v)};
  struct lanes srcs[SN_MAX_TERM_SRCS] = {0};
  struct lanes result = {0};
  for (uint32_t slot = 0; slot < sn_num_srcs(m, v); slot++) {
    srcs[slot] = evaluate(t, sn_src(m, v, slot));
    lane.shapes[slot] = sn_ref_shape(m, sn_src(m, v, slot));
  }
  if (!sn_is(m, v, SN_LANEWISE) && lane.op != SN_OP_BITCAST)
    return (struct lanes){{reduce(t, lane.op, lane.shapes[0], srcs)}};
  for (uint32_t i = 0; i < sn_components(m, v); i++) {
    for (uint32_t slot = 0; slot < SN_MAX_TERM_SRCS; slot++)
      lane.srcs[slot] = srcs[slot].bits[i];
    result.bits[i] = evaluate_lane(t, &lane);
  }
  return result;
}

static struct lanes evaluate(struct trial *t, sn_ref ref) {
  const struct sn_module *m = t->b.m;
  bool constant = sn_is_constant(m, ref.value);
  struct lanes whole = constant ? (struct lanes){0} : evaluate_value(t, ref.value);
  struct lanes result = {0};
  for (uint32_t i = 0; i < sn_ref_components(m, ref); i++) {
    uint64_t bits = constant ? sn_constant_bits(m, ref, i) : whole.bits[sn_ref_lane(ref, i)];
    result.bits[i] = note(t, bits, sn_ref_shape(m, ref));
  }
  return result;
}

static bool agree(const struct trial *t, uint64_t left, uint64_t right, sn_shape shape) {
  if (left == right || !sn_shape_is_float(shape))
    return left == right;
  double a = sn_float_from_bits(left, shape);
  double b = sn_float_from_bits(right, shape);
  if (!isfinite(a) || !isfinite(b))
    return isnan(a) && isnan(b);
  if (a == b)
    return t->rule->needs & SN_FREE_UNSIGNED_ZERO;
  double epsilon = sn_float_from_bits(sn_float_to_bits(1, shape) + 1, shape) - 1;
  return t->rule->needs & SN_FREE_ROUNDING && fabs(a - b) <= 8 * epsilon * t->largest;
}

static void compare_sides(struct trial *t, sn_ref left, sn_ref right) {
  const struct sn_module *m = t->b.m;
  sn_shape shape = sn_ref_shape(m, left);
  for (uint32_t i = 0; i < t->rule->result; i++) {
    bool splat = pick(t, 2);
    for (uint32_t k = 0; k < SN_MAX_COMPONENTS && t->refs[i].value; k++) {
      t->inputs[i].bits[k] =
          k && splat ? t->inputs[i].bits[0] : edge_value(t, sn_ref_shape(m, t->refs[i]));
    }
  }
  t->defined = t->finite = true;
  t->largest = 0;
  struct lanes before = evaluate(t, left);
  if (!t->defined || (!t->finite && t->rule->needs & SN_FREE_FINITE))
    return;
  struct lanes after = evaluate(t, right);
  for (uint32_t i = 0; i < sn_shape_components(shape); i++) {
    if (!t->defined || !agree(t, before.bits[i], after.bits[i], shape))
      FAIL("at %u bits, %#llx became %#llx%s", t->width, (unsigned long long)before.bits[i],
           (unsigned long long)after.bits[i], t->defined ? "" : ", which is undefined");
  }
  t->compared++;
}

// ---- Trials ----

static void validate(struct sn_module *m) {
  sn_validate(m);
}

static void run_trial(struct trial *t, uint32_t instances) {
  struct sn_module *m = sn_test_parse("capability Shader\ncapability Int8\ncapability Int16\n"
                                      "capability Int64\ncapability Float16\ncapability Float64\n"
                                      "memory_model Logical, GLSL450\nfunction %f() {}\n");
  t->b = (struct sn_builder){.m = m};
  sn_cursor_before(&t->b, sn_last_instr(m, sn_entry_block(m, sn_first_instr(m, m->functions))));
  t->fired = t->compared = 0;
  for (uint32_t i = 0; i < instances && (t->fired < INSTANCES_WANTED || !t->compared); i++) {
    t->defined = true;
    t->splats = pick(t, 2);
    choose_elements(t);
    sn_ref left = build_pattern(t, 0, 0);
    sn_ref right = t->defined ? rewrite(t, left.value) : SN_NO_REF;
    if (!right.value)
      continue;
    t->fired++;
    CHECK_EQ(sn_ref_shape(m, right), sn_ref_shape(m, left));
    for (uint32_t sample = 0; sample < SAMPLES; sample++)
      compare_sides(t, left, right);
  }
  sn_test_run(m, validate);
}

static bool has_form(const struct trial *t) {
  bool has_ints = false;
  for (uint32_t i = 0; i < t->rule->result; i++) {
    if (t->terms[i].lanes == SN_LIKE_SCALAR && t->form != VECTOR)
      return false;
    has_ints |= t->terms[i].bases >> SN_BASE_SINT & 1;
  }
  return has_ints || (t->signs == UNSIGNED && t->width > 8);
}

// Casts and new swizzles may rightly make a rule too dear, and conversions exclude some widths.
static bool must_fire(const struct trial *t) {
  if (t->rule->needs & SN_FREE_HEADROOM && t->width == 16)
    return false;
  for (uint32_t i = 0; i < t->rule->condition; i++) {
    if ((t->terms[i].traits & SN_TERM_UNSIGNED && t->signs != UNSIGNED) ||
        (t->terms[i].traits & SN_TERM_NARROWING && t->width != 16) ||
        (t->terms[i].traits & SN_TERM_WIDENING && t->terms[0].element != 0 && t->width != 32))
      return false;
  }
  return t->signs != MIXED && t->form != SWIZZLED;
}

static void test_rule(const void *data) {
  const struct sn_rule *rule = data;
  struct trial t = {.rule = rule, .terms = &sn_terms[rule->first_term], .seed = 1};
  for (t.width = 8; t.width <= 64; t.width *= 2) {
    for (t.signs = UNSIGNED; t.signs <= MIXED; t.signs++) {
      for (t.form = SCALAR; t.form <= SWIZZLED; t.form++) {
        if (!has_form(&t))
          continue;
        run_trial(&t, must_fire(&t) ? MAX_INSTANCES : 4 * INSTANCES_WANTED);
        if (must_fire(&t) && !t.compared)
          FAIL("it never %s at %u bits, with signs %u and form %u",
               t.fired ? "is defined" : "fires", t.width, t.signs, t.form);
      }
    }
  }
}

TEST(rules) {
  for (uint32_t i = 1; i < sn_num_rules; i++)
    test_case(test_rule, &sn_rules[i], "line_%u/%u", sn_rules[i].line, i);
}
