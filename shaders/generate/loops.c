// Loops. Each has a counter that its body cannot write. The counter's start, step, comparison and
// limit are drawn at random and kept only if running them here shows that the loop soon ends.
#include "shaders/generate/generator.h"

enum { MAX_TRIPS = 9, DYNAMIC_MASK = 3 };

enum loop_form {
  FORM_FOR,        // for (; test; step) body
  FORM_BREAK,      // for (;; step) { if (!test) break; body }
  FORM_DO_WHILE,   // do { body; step } while (test)
  FORM_FIRST_FLAG, // for (first = true;;) { if (!first) step; first = false; while-test; body }
  FORM_STEP_FIRST, // while (test) { step; body }
  FORM_COUNT,
};

enum unknown { UNKNOWN_NOTHING, UNKNOWN_START, UNKNOWN_LIMIT };

struct counting {
  enum loop_form form;
  const struct type *type;
  uint64_t start;
  SpvOp step_op;
  uint64_t step;
  SpvOp comparison; // the loop goes on while this holds for (counter, limit)
  uint64_t limit;
  enum unknown unknown; // has up to DYNAMIC_MASK added to it at run time
  uint32_t trips;       // the most
  uint64_t greatest;    // that the body sees in the counter
};

struct comparison {
  SpvOp op;
  SpvOp swapped;
  SpvOp negated;
  bool is_signed;
  bool holds[3]; // if less, equal, greater
};

static const struct comparison comparisons[] = {
    {SpvOpULessThan, SpvOpUGreaterThan, SpvOpUGreaterThanEqual, false, {1, 0, 0}},
    {SpvOpSLessThan, SpvOpSGreaterThan, SpvOpSGreaterThanEqual, true, {1, 0, 0}},
    {SpvOpULessThanEqual, SpvOpUGreaterThanEqual, SpvOpUGreaterThan, false, {1, 1, 0}},
    {SpvOpSLessThanEqual, SpvOpSGreaterThanEqual, SpvOpSGreaterThan, true, {1, 1, 0}},
    {SpvOpUGreaterThan, SpvOpULessThan, SpvOpULessThanEqual, false, {0, 0, 1}},
    {SpvOpSGreaterThan, SpvOpSLessThan, SpvOpSLessThanEqual, true, {0, 0, 1}},
    {SpvOpUGreaterThanEqual, SpvOpULessThanEqual, SpvOpULessThan, false, {0, 1, 1}},
    {SpvOpSGreaterThanEqual, SpvOpSLessThanEqual, SpvOpSLessThan, true, {0, 1, 1}},
    {SpvOpINotEqual, SpvOpINotEqual, SpvOpIEqual, false, {1, 0, 1}},
    {SpvOpIEqual, SpvOpIEqual, SpvOpINotEqual, false, {0, 1, 0}},
};

static const struct comparison *comparison_of(const struct counting *c) {
  const struct comparison *comparison = comparisons;
  while (comparison->op != c->comparison)
    comparison++;
  return comparison;
}

static uint64_t wrap(const struct counting *c, uint64_t value) {
  return value & UINT64_MAX >> (64 - c->type->width);
}

static uint64_t stepped(const struct counting *c, uint64_t counter) {
  switch (c->step_op) {
  case SpvOpIAdd:
    return wrap(c, counter + c->step);
  case SpvOpISub:
    return wrap(c, counter - c->step);
  case SpvOpIMul:
    return wrap(c, counter * c->step);
  case SpvOpShiftLeftLogical:
    return wrap(c, counter << c->step);
  default:
    return counter >> c->step;
  }
}

static bool goes_on(const struct counting *c, uint64_t counter, uint64_t limit) {
  const struct comparison *comparison = comparison_of(c);
  uint64_t sign = (uint64_t)comparison->is_signed << (c->type->width - 1);
  return comparison
      ->holds[((counter ^ sign) >= (limit ^ sign)) + ((counter ^ sign) > (limit ^ sign))];
}

// Fills `trips` and `greatest`. An unknown limit may change on every trip, so the loop is followed
// for as long as any limit would let it go on.
static bool ends_soon(struct counting *c, uint32_t max_trips) {
  for (uint32_t extra = 0; extra <= (c->unknown == UNKNOWN_START ? DYNAMIC_MASK : 0); extra++) {
    uint64_t counter = wrap(c, c->start + extra);
    for (uint32_t trips = 0;; trips++) {
      bool runs = c->form == FORM_DO_WHILE && !trips;
      for (uint32_t i = 0; i <= (c->unknown == UNKNOWN_LIMIT ? DYNAMIC_MASK : 0); i++)
        runs |= goes_on(c, counter, wrap(c, c->limit + i));
      if (!runs)
        break;
      if (trips == max_trips)
        return false;
      uint64_t seen = c->form == FORM_STEP_FIRST ? stepped(c, counter) : counter;
      c->greatest = seen > c->greatest ? seen : c->greatest;
      c->trips = trips + 1 > c->trips ? trips + 1 : c->trips;
      counter = stepped(c, counter);
    }
  }
  return true;
}

static struct counting draw_counting(struct generator *g, uint32_t max_trips) {
  static const SpvOp steps[] = {SpvOpIAdd, SpvOpIAdd,
                                SpvOpIAdd, SpvOpISub,
                                SpvOpISub, SpvOpShiftLeftLogical,
                                SpvOpIMul, SpvOpShiftRightLogical};
  struct counting c = {.type = random_integer_type(g, 1), .step_op = SpvOpIAdd, .step = 1};
  c.form = one_in(g, 2) ? FORM_FOR : below(g, FORM_COUNT);
  c.unknown = one_in(g, 3) ? UNKNOWN_START + below(g, 2) : UNKNOWN_NOTHING;
  c.comparison = c.type->kind == KIND_SIGNED ? SpvOpSLessThan : SpvOpULessThan;
  if (g->with[WITH_ODD_LOOPS] && !one_in(g, 4)) {
    c.start = one_in(g, 2) ? below(g, 9) : wrap(&c, edge_integer(g, c.type->width) - below(g, 4));
    c.step_op = PICK(g, steps);
    c.step = 1 + below(g, 3);
    if (c.step_op == SpvOpIAdd && one_in(g, 3))
      c.step = wrap(&c, one_in(g, 2) ? -c.step : edge_integer(g, c.type->width));
    c.comparison = PICK(g, comparisons).op;
  }
  c.limit = c.start;
  for (uint32_t trips = below(g, max_trips + 1); trips--;)
    c.limit = stepped(&c, c.limit);
  if (one_in(g, 3))
    c.limit = wrap(&c, c.limit + below(g, 3) - 1);
  return c;
}

static struct counting choose_counting(struct generator *g) {
  uint32_t affordable = (g->cost_limit - g->cost) / (4 * g->context.trips);
  uint32_t max_trips = affordable < MAX_TRIPS ? affordable : MAX_TRIPS;
  for (;;) {
    struct counting c = draw_counting(g, max_trips);
    if (ends_soon(&c, max_trips) && (c.trips > 1 || one_in(g, 6)))
      return c;
  }
}

// ---- Code ----

static uint32_t bound_value(struct generator *g, const struct counting *c, uint64_t base,
                            bool unknown) {
  uint32_t constant = integer_constant(g, c->type, base);
  if (!unknown)
    return constant;
  uint32_t any = expression(g, c->type, 2).id;
  uint32_t extra =
      VALUE(g->a, SpvOpBitwiseAnd, c->type->id, any, integer_constant(g, c->type, DYNAMIC_MASK));
  return base ? VALUE(g->a, SpvOpIAdd, c->type->id, extra, constant) : extra;
}

static uint32_t test(struct generator *g, const struct counting *c, struct place counter,
                     bool negated) {
  const struct comparison *comparison = comparison_of(c);
  uint32_t limit = bound_value(g, c, c->limit, c->unknown == UNKNOWN_LIMIT);
  uint32_t value = load(g, counter);
  uint32_t type = g->boolean->id;
  if (negated && one_in(g, 2))
    return VALUE(g->a, comparison->negated, type, value, limit);
  uint32_t result = one_in(g, 4) ? VALUE(g->a, comparison->swapped, type, limit, value)
                                 : VALUE(g->a, comparison->op, type, value, limit);
  if (!g->context.uniform && one_in(g, 8))
    result = VALUE(g->a, SpvOpLogicalAnd, type, result, condition(g, 2));
  return negated ? VALUE(g->a, SpvOpLogicalNot, type, result) : result;
}

static void step(struct generator *g, const struct counting *c, struct place counter) {
  uint32_t value = load(g, counter);
  value = VALUE(g->a, c->step_op, c->type->id, value, integer_constant(g, c->type, c->step));
  EMIT(g->a, SpvOpStore, counter.pointer, value);
}

// Leaves the loop by a break, since a test with branches of its own cannot end the first block.
static void break_unless(struct generator *g, const struct counting *c, struct place counter,
                         struct loop_labels loop) {
  bool in_else = one_in(g, 3);
  struct selection selection = asm_if(g->a, test(g, c, counter, !in_else), in_else, 0);
  if (in_else)
    asm_else(g->a, selection);
  asm_branch(g->a, loop.merge);
  asm_end_if(g->a, selection);
}

static void loop_head(struct generator *g, const struct counting *c, struct place counter,
                      struct loop_labels loop, struct place first) {
  if (c->form == FORM_FIRST_FLAG) {
    bool in_else = one_in(g, 2);
    uint32_t flag = load(g, first);
    flag = in_else ? flag : VALUE(g->a, SpvOpLogicalNot, g->boolean->id, flag);
    struct selection selection = asm_if(g->a, flag, in_else, 0);
    if (in_else) {
      assignment(g);
      asm_else(g->a, selection);
    }
    step(g, c, counter);
    asm_end_if(g->a, selection);
    EMIT(g->a, SpvOpStore, first.pointer, integer_constant(g, g->boolean, false));
  }
  if (c->form == FORM_BREAK || c->form == FORM_FIRST_FLAG)
    break_unless(g, c, counter, loop);
  else if (c->form != FORM_DO_WHILE)
    asm_while(g->a, loop, test(g, c, counter, false));
  if (c->form == FORM_STEP_FIRST)
    step(g, c, counter);
}

static void loop_tail(struct generator *g, const struct counting *c, struct place counter,
                      struct loop_labels loop) {
  if (!asm_continue(g->a, loop))
    return;
  if (one_in(g, 4))
    assignment(g);
  if (c->form != FORM_FIRST_FLAG && c->form != FORM_STEP_FIRST)
    step(g, c, counter);
  if (c->form != FORM_DO_WHILE)
    return;
  bool negated = one_in(g, 4);
  asm_branch_if(g->a, test(g, c, counter, negated), negated ? loop.merge : loop.header,
                negated ? loop.header : loop.merge);
}

// A loop that stays uniform may hold barriers, so nothing may leave it early.
static void loop_body(struct generator *g, const struct counting *c, struct name counter,
                      struct loop_labels loop) {
  struct context outer = g->context;
  g->context.break_label = outer.uniform ? 0 : loop.merge;
  g->context.continue_label = outer.uniform ? 0 : loop.next;
  counter.bound = c->greatest < MAX_PARTS && c->type->width == 32 ? (uint32_t)c->greatest + 1 : 0;
  add_name(g, counter);
  block(g, 1 + below(g, 4), one_in(g, 12));
  g->context = outer;
}

void loop_statement(struct generator *g) {
  struct counting c = choose_counting(g);
  struct name counter = new_local(g, c.type, 0);
  struct place place = {counter.id, c.type};
  struct place first = {.type = g->boolean};
  EMIT(g->a, SpvOpStore, counter.id, bound_value(g, &c, c.start, c.unknown == UNKNOWN_START));
  if (c.form == FORM_FIRST_FLAG) {
    first.pointer = new_local(g, g->boolean, 0).id;
    EMIT(g->a, SpvOpStore, first.pointer, integer_constant(g, g->boolean, true));
  }
  struct context outer = g->context;
  g->context.trips *= c.trips + 1; // the test runs once more than the body
  g->context.uniform &= c.unknown == UNKNOWN_NOTHING && one_in(g, 2);
  uint32_t hint = one_in(g, 5) ? SpvLoopControlDontUnrollMask : SpvLoopControlUnrollMask;
  struct loop_labels loop = asm_loop(g->a, sometimes(g, WITH_HINTS, 2) ? hint : 0);
  loop_head(g, &c, place, loop, first);
  counter.read_only = true;
  loop_body(g, &c, counter, loop);
  loop_tail(g, &c, place, loop);
  asm_end_loop(g->a, loop);
  g->context = outer;
  counter.read_only = false;
  if (one_in(g, 2))
    add_name(g, counter);
}
