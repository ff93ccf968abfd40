// Statements, apart from loops. After a jump no block is open, and the enclosing block ends.
#include "shaders/generate/generator.h"

enum { MAX_NESTING = 5, MAX_CASES = 5 };

static uint32_t depth(struct generator *g) {
  return 1 + below(g, g->expression_depth);
}

// Observes what has come into scope since `outer`, and goes back to that context.
static void leave_scope(struct generator *g, struct context outer) {
  for (uint32_t i = outer.name_count; g->a->block && i < g->context.name_count; i++)
    if (!one_in(g, 10))
      observe_name(g, &g->names[i]);
  g->context = outer;
}

// ---- Variables and memory ----

// An initialiser takes effect once for each call, so in a loop the variable carries its value on.
static void declaration(struct generator *g) {
  const struct type *type = random_type(g);
  if (one_in(g, 5)) {
    add_name(g, (struct name){.id = tame_expression(g, type, depth(g)), .type = type});
    return;
  }
  if (one_in(g, 8)) {
    add_name(g, new_local(g, type, random_constant(g, type)));
    return;
  }
  struct name local = new_local(g, type, 0);
  if (type->shape != SHAPE_SCALAR && one_in(g, 3)) {
    for (uint32_t i = 0; i < type->length; i++) {
      uint32_t part = tame_expression(g, type->parts[i], below(g, 2));
      uint32_t pointer = asm_pointer(g->a, SpvStorageClassFunction, type->parts[i]->id);
      EMIT(g->a, SpvOpStore, VALUE(g->a, SpvOpAccessChain, pointer, local.id, asm_u32(g->a, i)),
           part);
    }
  } else {
    EMIT(g->a, SpvOpStore, local.id, tame_expression(g, type, depth(g)));
  }
  add_name(g, local);
}

static uint32_t new_contents(struct generator *g, struct place place) {
  uint32_t value = tame_expression(g, place.type, depth(g));
  if (!is_integer(place.type) || one_in(g, 2))
    return value;
  uint32_t old = load(g, place);
  return VALUE(g->a, one_in(g, 3) ? SpvOpBitwiseXor : SpvOpIAdd, place.type->id, old, value);
}

void assignment(struct generator *g) {
  const struct name *variable = find_name(g, NULL, true, true);
  if (!variable) {
    observe(g, expression(g, random_type(g), depth(g)));
    return;
  }
  struct place place = place_in(g, variable, NULL, 2);
  const struct name *source = find_name(g, place.type, true, false);
  if (source && source != variable && one_in(g, is_numeric(place.type) ? 12 : 2)) {
    EMIT(g->a, SpvOpCopyMemory, place.pointer, place_in(g, source, place.type, 2).pointer);
    return;
  }
  EMIT(g->a, SpvOpStore, place.pointer, new_contents(g, place));
}

// Two accesses to one place, around a third that may or may not touch it.
static void store_sequence(struct generator *g, const struct name *variable) {
  struct place place = place_in(g, variable, NULL, 2);
  uint32_t before = load(g, place);
  if (!one_in(g, 3))
    EMIT(g->a, SpvOpStore, place.pointer, new_contents(g, place));
  struct place other = place_in(g, variable, one_in(g, 2) ? place.type : NULL, 2);
  if (one_in(g, 2))
    EMIT(g->a, SpvOpStore, other.pointer, new_contents(g, other));
  else if (one_in(g, 2))
    observe(g, (struct value){load(g, other), other.type, TAME});
  else
    block(g, 1, false);
  if (!g->a->block)
    return;
  if (one_in(g, 2))
    observe(g, (struct value){load(g, place), place.type, TAME});
  else
    EMIT(g->a, SpvOpStore, place.pointer, one_in(g, 2) ? before : new_contents(g, place));
}

static void atomic(struct generator *g) {
  static const SpvOp ops[] = {SpvOpAtomicIAdd, SpvOpAtomicXor, SpvOpAtomicUMax,
                              SpvOpAtomicExchange};
  struct place place = place_in(g, &g->output, g->u32, 1);
  uint32_t operand = expression(g, g->u32, 1).id;
  uint32_t old = VALUE(g->a, PICK(g, ops), g->u32->id, place.pointer, asm_u32(g->a, SpvScopeDevice),
                       asm_u32(g->a, SpvMemorySemanticsMaskNone), operand);
  if (one_in(g, 2))
    add_name(g, (struct name){.id = old, .type = g->u32});
}

static void barrier(struct generator *g) {
  uint32_t scope = asm_u32(g->a, SpvScopeWorkgroup);
  uint32_t semantics = SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsWorkgroupMemoryMask;
  EMIT(g->a, SpvOpControlBarrier, scope, scope, asm_u32(g->a, semantics));
}

static void exchange(struct generator *g) {
  struct place own = place_in(g, &g->shared, NULL, 1);
  EMIT(g->a, SpvOpStore, own.pointer, new_contents(g, own));
  struct name neighbour = g->shared;
  neighbour.path[0] = index_below(g, g->local_size, 1);
  struct place theirs = place_in(g, &neighbour, own.type, 1);
  barrier(g);
  add_name(g, (struct name){.id = load(g, theirs), .type = theirs.type});
  barrier(g);
}

// The same choices made twice give the same expression, if no name has come into scope.
static void repeated_expression(struct generator *g) {
  const struct type *type = random_type(g);
  uint64_t choices = g->random;
  struct value first = expression(g, type, depth(g));
  block(g, 1, false);
  if (!g->a->block)
    return;
  uint64_t onwards = g->random;
  g->random = choices;
  struct value second = expression(g, type, depth(g));
  g->random = onwards;
  observe(g, first);
  observe(g, second);
}

static void call_statement(struct generator *g) {
  struct value result;
  if (!try_call(g, NULL, depth(g) - 1, &result))
    assignment(g);
  else if (result.type)
    add_name(g, (struct name){.id = result.id, .type = result.type});
}

// ---- Control flow ----

// A function whose sink is a local of its own hands that over in its result.
void return_statement(struct generator *g) {
  uint32_t value = g->result ? tame_expression(g, g->result, depth(g)) : 0;
  if (g->sink.storage == SpvStorageClassFunction)
    value = VALUE(g->a, SpvOpIAdd, g->u32->id, value, load(g, (struct place){g->sink.id, g->u32}));
  asm_return(g->a, value);
}

static void jump(struct generator *g) {
  const struct context *context = &g->context;
  if (context->may_return && sometimes(g, WITH_RETURNS, 3))
    return_statement(g);
  else if (context->continue_label && sometimes(g, WITH_JUMPS, 2))
    asm_branch(g->a, context->continue_label);
  else if (context->break_label && g->with[WITH_JUMPS])
    asm_branch(g->a, context->break_label);
}

void block(struct generator *g, uint32_t count, bool may_jump) {
  struct context outer = g->context;
  g->context.nesting++;
  for (uint32_t i = 0; i < count && g->a->block && (!i || g->statements); i++)
    statement(g);
  leave_scope(g, outer);
  if (may_jump && g->a->block)
    jump(g);
}

static void arm(struct generator *g, uint32_t jump_odds) {
  bool uniform = g->context.uniform;
  g->context.uniform = false;
  uint32_t count = one_in(g, 8) ? 0 : 1 + below(g, 3);
  block(g, count, one_in(g, jump_odds));
  g->context.uniform = uniform;
}

static void if_statement(struct generator *g) {
  bool has_else = one_in(g, 2);
  uint32_t control = sometimes(g, WITH_HINTS, 4) ? 1 + below(g, 2) : 0;
  uint32_t test = condition(g, depth(g));
  struct selection selection = asm_if(g->a, test, has_else, control);
  uint32_t name_count = g->context.name_count;
  if (sometimes(g, WITH_REPEATS, 2))
    add_name(g, (struct name){.id = test, .type = g->boolean});
  arm(g, 2);
  if (has_else) {
    asm_else(g->a, selection);
    arm(g, 5);
  }
  g->context.name_count = name_count;
  asm_end_if(g->a, selection);
}

// if (i < n) a[i] = ...: the access is in bounds only where it runs, so it may not be hoisted, and
// unrolling leaves constant indices that are out of bounds.
static void guarded_access(struct generator *g) {
  const struct name *array = find_name(g, NULL, true, true);
  const struct name *counter = find_name(g, g->u32, true, false);
  if (!array || !counter || array->path_length || array->type->shape == SHAPE_SCALAR ||
      array->type->shape == SHAPE_STRUCT) {
    if_statement(g);
    return;
  }
  uint32_t index = load(g, place_in(g, counter, g->u32, 0));
  index = VALUE(g->a, SpvOpISub, g->u32->id, index, asm_u32(g->a, below(g, 2)));
  uint32_t length = asm_u32(g->a, array->type->length);
  struct selection selection =
      asm_if(g->a, VALUE(g->a, SpvOpULessThan, g->boolean->id, index, length), false, 0);
  struct place element = {.type = array->type->parts[0]};
  element.pointer = VALUE(g->a, SpvOpAccessChain,
                          asm_pointer(g->a, array->storage, element.type->id), array->id, index);
  if (one_in(g, 2))
    EMIT(g->a, SpvOpStore, element.pointer, new_contents(g, element));
  else
    observe(g, (struct value){load(g, element), element.type, TAME});
  asm_end_if(g->a, selection);
}

static void switch_statement(struct generator *g) {
  const struct type *type = numeric_type(g, KIND_UNSIGNED + sometimes(g, WITH_SIGNED, 2), 32, 1);
  uint32_t bias = one_in(g, 4) ? (uint32_t)edge_integer(g, 32) - 2 : 0;
  uint32_t selector = index_below(g, 8, depth(g));
  if (bias)
    selector = VALUE(g->a, SpvOpIAdd, type->id, selector, integer_constant(g, type, bias));
  uint32_t count = 1 + below(g, MAX_CASES);
  uint32_t default_index = below(g, count + 1); // the last value: there is no default
  uint32_t labels[MAX_CASES + 1];
  uint32_t cases[4 * MAX_CASES];
  size_t case_count = 0;
  uint32_t stride = 1 + 2 * below(g, 4); // odd, so that eight literals are all different
  uint32_t literal = below(g, 8);
  for (uint32_t i = 0; i <= count; i++)
    labels[i] = asm_id(g->a);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t literals = (i != default_index) + (i < 8 - MAX_CASES && one_in(g, 4));
    for (; literals--; case_count++, literal += stride) {
      cases[2 * case_count] = literal % 8 + bias;
      cases[2 * case_count + 1] = labels[i];
    }
  }
  asm_switch(g->a, selector, labels[count], labels[default_index], cases, case_count);
  uint32_t outer_break = g->context.break_label;
  g->context.break_label = labels[count];
  for (uint32_t i = 0; i < count; i++) {
    asm_label(g->a, labels[i]);
    arm(g, 4);
    if (!one_in(g, 3))
      asm_branch(g->a, labels[count]);
  }
  g->context.break_label = outer_break;
  asm_merge(g->a, labels[count]);
}

static bool nested_statement(struct generator *g) {
  const struct name *variable = find_name(g, NULL, true, true);
  if (sometimes(g, WITH_LOOPS, 5) && g->cost + 8 * g->context.trips < g->cost_limit)
    loop_statement(g);
  else if (sometimes(g, WITH_IFS, g->context.continue_label ? 3 : 5))
    (sometimes(g, WITH_DYNAMIC_INDICES, 4) ? guarded_access : if_statement)(g);
  else if (sometimes(g, WITH_SWITCHES, 9))
    switch_statement(g);
  else if (sometimes(g, WITH_REPEATS, 12))
    repeated_expression(g);
  else if (sometimes(g, WITH_BUFFER_TRAFFIC, 8))
    store_sequence(g, &g->output);
  else if (variable && one_in(g, 10))
    store_sequence(g, variable);
  else
    return false;
  return true;
}

void statement(struct generator *g) {
  g->cost += g->context.trips;
  if (g->with[WITH_LINES])
    EMIT(g->a, SpvOpLine, g->file, 1 + below(g, 100), 1);
  if (g->statements && --g->statements && g->context.nesting < MAX_NESTING && nested_statement(g))
    return;
  if (g->context.uniform && sometimes(g, WITH_SHARED, 4))
    exchange(g);
  else if (sometimes(g, WITH_CALLS, 4))
    call_statement(g);
  else if (sometimes(g, WITH_BUFFER_TRAFFIC, 16))
    atomic(g);
  else if (one_in(g, 8))
    observe(g, expression(g, random_type(g), depth(g)));
  else if (one_in(g, g->context.nesting > 1 ? 6 : 3))
    declaration(g);
  else
    assignment(g);
}
