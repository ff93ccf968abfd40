// Tries one rule on one expression: match the pattern, work out the result's types and constants,
// weigh it, and only then build. Terms are in preorder, so each step is one loop over them.
#include <math.h>

#include "compiler/analysis/capabilities.h"
#include "compiler/analysis/float_controls.h"
#include "compiler/opt/algebraic_internal.h"
#include "compiler/opt/evaluate.h"
#include "compiler/opt/fold.h"

// How many uses of a value are searched for a swizzle that is already paid for.
enum { MAX_USES_SEARCHED = 12 };

struct match {
  struct sn_module *m;
  const struct sn_expr *expr;
  const struct sn_rule *rule;
  const struct sn_term *terms;
  uint32_t flags;
  uint32_t swizzled; // a bit for each inner operation that is read through a swizzle of its own
  // By term. In the pattern, a reference has the swizzles of all its users composed into it.
  sn_ref refs[SN_MAX_TERMS];
  sn_shape shapes[SN_MAX_TERMS];
  uint64_t bits[SN_MAX_TERMS][SN_MAX_COMPONENTS];
};

static uint64_t sign_bit(sn_shape shape) {
  return (uint64_t)1 << (sn_shape_bits(shape) - 1);
}

uint32_t sn_constant_key(const struct sn_module *m, sn_ref ref) {
  static const uint64_t float_ones[] = {0, 0x3c00, 0x3f800000, 0x3ff0000000000000};
  sn_shape shape = sn_shape_of(m, ref.value);
  if (!sn_shape_components(shape))
    return SN_OP_NONE;
  uint64_t bits = sn_constant_bits(m, ref, 0);
  if (!sn_shape_is_float(shape)) {
    return bits <= 1                      ? SN_KEY_ZERO + (uint32_t)bits
           : bits == sn_shape_mask(shape) ? SN_KEY_MINUS_ONE
                                          : SN_KEY_OTHER;
  }
  uint64_t magnitude = bits & ~sign_bit(shape);
  if (magnitude == float_ones[shape >> 3 & 3])
    return magnitude == bits ? SN_KEY_ONE : SN_KEY_MINUS_ONE;
  return magnitude ? SN_KEY_OTHER : SN_KEY_ZERO;
}

static uint64_t literal_bits(const struct sn_term *term, sn_shape shape) {
  if (term->kind == SN_TERM_WIDTH)
    return sn_shape_bits(shape);
  if (term->kind != SN_TERM_NUMBER)
    return sign_bit(shape) - (term->kind == SN_TERM_SIGNED_MAX);
  return sn_shape_is_float(shape) ? sn_float_to_bits(term->number, shape)
                                  : (uint64_t)(int64_t)term->number & sn_shape_mask(shape);
}

// The shape that a term must have, signedness aside.
static SN_ALWAYS_INLINE sn_shape typed_shape(const struct match *x, const struct sn_term *term) {
  return sn_shape_resized(
      term->element == SN_LIKE_BOOL ? SN_SHAPE_BOOL : x->shapes[term->element],
      term->lanes == SN_LIKE_SCALAR ? 1 : sn_shape_components(x->shapes[term->lanes]));
}

// ---- Matching ----

static bool is_power_of_two(uint64_t bits, sn_shape shape) {
  if (!sn_shape_is_float(shape))
    return bits && !(bits & (bits - 1));
  int exponent;
  return fabs(frexp(sn_float_from_bits(bits, shape), &exponent)) == 0.5;
}

static bool match_constant(struct match *x, uint32_t index) {
  const struct sn_term *term = &x->terms[index];
  if (!sn_is_constant(x->m, x->refs[index].value))
    return false;
  if (term->traits & SN_TERM_SHIFT_COUNT)
    x->shapes[index] = x->shapes[term->user];
  sn_shape shape = x->shapes[index];
  if (sn_ref_components(x->m, x->refs[index]) != sn_shape_components(shape))
    return false;
  bool is_literal = term->kind != SN_TERM_VARIABLE;
  uint64_t literal = is_literal ? literal_bits(term, shape) : 0;
  bool any_zero = is_literal && term->number == 0 && sn_shape_is_float(shape) &&
                  x->rule->needs & SN_FREE_UNSIGNED_ZERO;
  for (uint32_t i = 0; i < sn_shape_components(shape); i++) {
    uint64_t bits = x->bits[index][i] = sn_constant_bits(x->m, x->refs[index], i);
    uint64_t wanted = is_literal ? literal : x->bits[term->binder][i];
    if ((bits ^ wanted) & ~(any_zero ? sign_bit(shape) : 0) ||
        (term->traits & SN_TERM_POWER_OF_TWO && !is_power_of_two(bits, shape)) ||
        (term->traits & SN_TERM_SHIFT_COUNT && bits >= sn_shape_bits(shape)))
      return false;
  }
  return true;
}

static void bind_source(struct match *x, uint32_t index, uint32_t slot, uint32_t swaps, sn_ref own,
                        uint32_t outer_swizzle) {
  uint32_t src = x->terms[index].srcs[slot < 2 ? slot ^ (swaps >> index & 1) : slot];
  x->refs[src] = sn_swizzled(x->m, own, outer_swizzle);
  if (own.swizzle && x->terms[src].kind == SN_TERM_OP)
    x->swizzled |= (sn_paid_swizzle(x->m, own, x->terms[index].op) != 0) << src;
}

static bool match_operation(struct match *x, uint32_t index, uint32_t swaps) {
  const struct sn_module *m = x->m;
  const struct sn_term *term = &x->terms[index];
  sn_ref ref = x->refs[index];
  if (sn_op(m, ref.value) != term->op || !sn_is_transparent(m, ref.value) ||
      (x->rule->late && !sn_is_used_once(m, ref.value)))
    return false;
  if (ref.swizzle && !sn_op_is(term->op, SN_LANEWISE) && term->op != SN_OP_BITCAST)
    return false;
  for (uint32_t slot = 0; slot < term->num_srcs; slot++) {
    sn_ref src = sn_src(m, ref.value, slot);
    if (ref.swizzle && sn_ref_components(m, src) != sn_components(m, ref.value))
      return false;
    bind_source(x, index, slot, swaps, src, ref.swizzle);
  }
  x->flags = sn_join_flags(x->flags, sn_flags(m, ref.value));
  return true;
}

static bool match_pattern(struct match *x, uint32_t swaps) {
  x->shapes[0] = sn_shape_of(x->m, x->expr->type);
  for (uint32_t slot = 0; slot < x->expr->num_srcs; slot++)
    bind_source(x, 0, slot, swaps, x->expr->srcs[slot], 0);
  for (uint32_t i = 1; i < x->rule->result; i++) {
    const struct sn_term *term = &x->terms[i];
    x->shapes[i] = sn_ref_shape(x->m, x->refs[i]);
    if (!(term->kind == SN_TERM_OP          ? match_operation(x, i, swaps)
          : term->traits & SN_TERM_CONSTANT ? match_constant(x, i)
                                            : sn_same_ref(x->refs[i], x->refs[term->binder])))
      return false;
  }
  return true;
}

bool sn_floats_allow(struct sn_module *m, uint32_t needs, uint32_t flags) {
  uint32_t controls = sn_float_controls(m);
  uint32_t withdrawn =
      (controls & SN_FLOAT_KEEP_SPECIALS ? SN_FREE_FINITE | SN_FREE_UNSIGNED_ZERO : 0) |
      (controls & SN_FLOAT_KEEP_ROUNDING ? SN_FREE_ROUNDING : 0);
  // Even x * 1 flushes a denormal.
  return !(controls & (SN_FLOAT_DENORMAL_MODE | SN_FLOAT_ROUND_TO_ZERO)) &&
         !(needs & (flags & SN_EXACT ? UINT32_MAX : withdrawn));
}

// The fewest bits that a device may compute this shape with.
static uint32_t least_width(const struct match *x, sn_shape shape) {
  return x->flags & SN_RELAXED ? SN_MIN(sn_shape_bits(shape), 16) : sn_shape_bits(shape);
}

// Checks the types, which also keeps out ill-formed input that has not met the validator yet.
static bool is_allowed(const struct match *x) {
  bool has_floats = false;
  for (uint32_t i = 0; i < x->rule->result; i++) {
    const struct sn_term *term = &x->terms[i];
    sn_shape shape = x->shapes[i];
    uint32_t width = sn_shape_bits(shape);
    if (!sn_shape_components(shape) || !(term->bases >> sn_shape_base(shape) & 1) ||
        sn_shape_signless(shape) != sn_shape_signless(typed_shape(x, term)) ||
        (term->traits & SN_TERM_WIDENING && width <= sn_shape_bits(x->shapes[i + 1])) ||
        (term->traits & SN_TERM_NARROWING && width >= sn_shape_bits(x->shapes[i + 1])) ||
        (term->element == i && sn_is_storage_only(x->m, shape)))
      return false;
    has_floats |= term->bases == 1U << SN_BASE_FLOAT;
  }
  if (!has_floats)
    return true;
  if (x->rule->needs & SN_FREE_HEADROOM && least_width(x, x->shapes[0]) == 16)
    return false;
  // An exact instruction also keeps its source from being contracted with its user.
  if (x->flags & SN_EXACT && x->terms[x->rule->result].kind == SN_TERM_VARIABLE)
    return false;
  return sn_floats_allow(x->m, x->rule->needs, x->flags);
}

// ---- Planning ----

// The shape that a term's user receives. Where either signedness will do, a variable keeps its own
// and the rest follow their user.
static SN_ALWAYS_INLINE sn_shape wanted_shape(const struct match *x, uint32_t index) {
  const struct sn_term *term = &x->terms[index];
  if (index == x->rule->result)
    return x->shapes[0];
  if (term->traits & SN_TERM_SAME_SIGN)
    return x->shapes[term->user];
  if (term->kind == SN_TERM_VARIABLE && !(term->traits & SN_TERM_CONSTANT))
    return x->shapes[term->binder];
  sn_shape shape = typed_shape(x, term);
  if (term->traits & SN_TERM_UNSIGNED)
    return sn_shape_signless(shape);
  bool follows = term->user != index && x->terms[term->user].element == term->element;
  return follows ? sn_shape_resized(x->shapes[term->user], sn_shape_components(shape)) : shape;
}

// A product or quotient of constants may leave the range that each step alone stayed in.
static bool is_in_range(const struct match *x, const struct sn_lane *lane, uint64_t bits) {
  if (!sn_shape_is_float(lane->result) || lane->op == SN_OP_FNEGATE)
    return true;
  uint32_t width = least_width(x, lane->result);
  double limit = width == 16 ? 0x1p14 : width == 32 ? 0x1p126 : 0x1p1022;
  double size = fabs(sn_float_from_bits(bits, lane->result));
  bool scales = lane->op == SN_OP_FMUL || lane->op == SN_OP_FDIV;
  return size <= limit && (!scales || size * limit >= 1);
}

// Some sums of constants are written apart on purpose. In 1 - x + 1e-8 the small one, which the sum
// would lose, keeps a divisor from zero; in x + 12582912 - 12582912 the large ones round x.
static bool loses_intent(const struct match *x, const struct sn_lane *lane, uint64_t bits) {
  if (!(x->rule->needs & SN_FREE_REASSOCIATION) ||
      (lane->op != SN_OP_FADD && lane->op != SN_OP_FSUB))
    return false;
  double a = fabs(sn_float_from_bits(lane->srcs[0], lane->result));
  double b = fabs(sn_float_from_bits(lane->srcs[1], lane->result));
  double sum = fabs(sn_float_from_bits(bits, lane->result));
  uint32_t width = least_width(x, lane->result);
  double epsilon = width == 16 ? 0x1p-10 : width == 32 ? 0x1p-23 : 0x1p-52;
  bool absorbs = fmin(a, b) > 0 && fmin(a, b) < fmax(a, b) * epsilon;
  bool cancels = fmin(a, b) >= 0x1p10 && sum <= fmin(a, b) * 0x1p-10;
  return absorbs || cancels;
}

// A relaxed instruction may see only 16 bits of an integer, and cannot shift by as many.
static bool fits_relaxed(const struct match *x, uint32_t index, uint64_t bits) {
  const struct sn_term *user = &x->terms[x->terms[index].user];
  sn_shape shape = x->shapes[index];
  if (!(x->flags & SN_RELAXED) || !sn_shape_is_int(shape) || user->traits & SN_TERM_CONSTANT)
    return true;
  bool shifts = user->op == SN_OP_SHIFT_LEFT_LOGICAL || user->op == SN_OP_SHIFT_RIGHT_LOGICAL ||
                user->op == SN_OP_SHIFT_RIGHT_ARITHMETIC;
  int64_t number = sn_sign_extend(bits, shape);
  return shifts && user->srcs[1] == index ? bits < 16 : number >= INT16_MIN && number <= UINT16_MAX;
}

static bool compute_constant(struct match *x, uint32_t index) {
  const struct sn_term *term = &x->terms[index];
  struct sn_lane lane = {.op = term->op, .result = x->shapes[index]};
  for (uint32_t i = 0; i < sn_shape_components(lane.result); i++) {
    uint64_t *bits = &x->bits[index][i];
    for (uint32_t slot = 0; slot < term->num_srcs; slot++) {
      lane.shapes[slot] = x->shapes[term->srcs[slot]];
      lane.srcs[slot] = x->bits[term->srcs[slot]][i];
    }
    if (term->kind == SN_TERM_VARIABLE)
      *bits = x->bits[term->binder][i];
    else if (term->kind != SN_TERM_OP)
      *bits = literal_bits(term, lane.result);
    else if (!sn_evaluate_lane(&lane, bits) || !is_in_range(x, &lane, *bits) ||
             loses_intent(x, &lane, *bits) || !fits_relaxed(x, index, *bits))
      return false;
    if (index == x->rule->condition && !*bits)
      return false;
  }
  return true;
}

// Gives each new term the shape that it is made with, and each constant one its bits.
static bool plan_result(struct match *x) {
  for (uint32_t i = x->rule->result; i < x->rule->end; i++) {
    const struct sn_term *term = &x->terms[i];
    sn_shape wanted = wanted_shape(x, i);
    x->shapes[i] = term->traits & SN_TERM_CONSTANT   ? wanted
                   : term->kind == SN_TERM_VARIABLE  ? x->shapes[term->binder]
                   : term->traits & SN_TERM_UNSIGNED ? sn_shape_signless(wanted)
                                                     : wanted;
  }
  for (uint32_t i = x->rule->end; i-- > x->rule->result;) {
    if (x->terms[i].traits & SN_TERM_CONSTANT && !compute_constant(x, i))
      return false;
  }
  return true;
}

// ---- Weighing ----

uint32_t sn_paid_swizzle(const struct sn_module *m, sn_ref ref, sn_opcode user) {
  if (!ref.swizzle || sn_is_constant(m, ref.value))
    return 0;
  // OpVectorTimesScalar takes a splat's one component, and from SPIR-V 1.4 so does a condition.
  bool is_condition = user == SN_OP_SELECT && sn_shape_is_bool(sn_shape_of(m, ref.value)) &&
                      m->spirv_version >= SN_SPIRV_VERSION(1, 4);
  if ((user == SN_OP_FMUL || is_condition) && sn_same_ref(ref, sn_splat(m, ref, ref.swizzle >> 8)))
    return sn_component(m, ref, 0).swizzle;
  return ref.swizzle;
}

uint32_t sn_swizzle_cost(const struct sn_module *m, sn_ref ref, sn_opcode user) {
  uint32_t swizzle = sn_paid_swizzle(m, ref, user);
  sn_use use = swizzle ? sn_first_use(m, ref.value) : SN_NO_USE;
  for (uint32_t i = 0; use && i < MAX_USES_SEARCHED; use = sn_next_use(m, use), i++) {
    sn_opcode other = sn_op(m, sn_user(m, use));
    if (other != SN_OP_VEC && sn_paid_swizzle(m, sn_use_ref(m, use), other) == swizzle)
      return 0;
  }
  return swizzle != 0;
}

static uint32_t variable_cost(const struct match *x, uint32_t index) {
  const struct sn_term *term = &x->terms[index];
  sn_ref ref = x->refs[term->binder];
  sn_opcode user = term->user == index ? SN_OP_NONE : x->terms[term->user].op;
  // The expression may not exist yet, so its own sources are in no list of uses.
  for (uint32_t slot = 0; slot < x->expr->num_srcs; slot++) {
    if (sn_same_ref(ref, x->expr->srcs[slot]) &&
        sn_paid_swizzle(x->m, ref, x->expr->op) == sn_paid_swizzle(x->m, ref, user))
      return 0;
  }
  return sn_swizzle_cost(x->m, ref, user);
}

// Counts SPIR-V instructions. An early rule saves only the expression and its swizzles, since the
// inner matches may have other uses.
static bool pays(const struct match *x, sn_block block) {
  uint32_t saved = 1;
  uint32_t built = 0;
  uint32_t extras = 0;
  bool is_local = true;
  for (uint32_t i = 1; i < x->rule->result; i++) {
    if (x->terms[i].kind != SN_TERM_OP)
      continue;
    saved += x->rule->late + (x->swizzled >> i & (x->rule->late || !x->terms[i].user));
    is_local &= sn_block_of(x->m, x->refs[i].value) == block;
  }
  for (uint32_t i = x->rule->result; i < x->rule->condition; i++) {
    if (x->terms[i].traits & SN_TERM_CONSTANT)
      continue;
    built += x->terms[i].kind == SN_TERM_OP;
    extras += x->shapes[i] != wanted_shape(x, i);
    extras += x->terms[i].kind == SN_TERM_VARIABLE ? variable_cost(x, i) : 0;
  }
  // Work from another block might come from outside a loop.
  if (built > 1 && !is_local)
    return false;
  // At a tie, new swizzles would only spread scalar work over a vector.
  return built + extras + (x->rule->late && extras && x->swizzled) <= saved;
}

// ---- Building ----

static sn_ref build(struct sn_builder *b, const struct match *x, sn_opcode op, sn_shape shape,
                    const sn_ref *srcs, uint32_t count) {
  sn_shape from = sn_ref_shape(b->m, srcs[0]);
  bool converts = op == SN_OP_FCONVERT || op == SN_OP_SCONVERT || op == SN_OP_UCONVERT;
  if (converts && sn_shape_bits(from) == sn_shape_bits(shape))
    op = SN_OP_BITCAST;
  if (op == SN_OP_BITCAST && from == shape)
    return srcs[0];
  return sn_build(b, &(struct sn_expr){.op = op,
                                       .flags = x->flags,
                                       .type = sn_shape_type(b->m, shape),
                                       .num_srcs = count,
                                       .srcs = srcs});
}

// Recurses as deep as the rule's result.
static sn_ref build_term(struct sn_builder *b, const struct match *x, uint32_t index) {
  const struct sn_term *term = &x->terms[index];
  if (term->traits & SN_TERM_CONSTANT)
    return sn_whole(sn_constant(b->m, x->shapes[index], x->bits[index]));
  sn_ref srcs[SN_MAX_TERM_SRCS] = {0};
  for (uint32_t slot = 0; slot < term->num_srcs; slot++)
    srcs[slot] = build_term(b, x, term->srcs[slot]);
  sn_ref made = term->num_srcs ? build(b, x, term->op, x->shapes[index], srcs, term->num_srcs)
                               : sn_forward(b->m, x->refs[term->binder]);
  return build(b, x, SN_OP_BITCAST, wanted_shape(x, index), &made, 1);
}

sn_ref sn_try_rule(struct sn_builder *b, const struct sn_expr *expr,
                   struct sn_candidate candidate) {
  struct match x; // most of it is never touched
  x.m = b->m;
  x.expr = expr;
  x.rule = &sn_rules[candidate.rule];
  x.terms = &sn_terms[x.rule->first_term];
  x.flags = expr->flags & (SN_RELAXED | SN_EXACT);
  x.swizzled = 0;
  if (!match_pattern(&x, candidate.swaps) || !is_allowed(&x) || !plan_result(&x) ||
      !pays(&x, b->block))
    return SN_NO_REF;
  return build_term(b, &x, x.rule->result);
}
