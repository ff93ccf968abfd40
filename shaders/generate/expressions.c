// Expressions of any type: leaves, composites, choices and calls. Arithmetic is in integers.c and
// floats.c. `depth` bounds what may still nest below.
#include "shaders/generate/generator.h"

uint32_t tame_expression(struct generator *g, const struct type *type, uint32_t depth) {
  return tame(g, expression(g, type, depth)).id;
}

uint32_t input_word(struct generator *g) {
  return load(g, place_in(g, &g->input, g->u32, 0));
}

// One bit of an input goes either way, which most comparisons with random words do not.
static uint32_t input_bit(struct generator *g) {
  uint32_t word = input_word(g);
  uint32_t bit = VALUE(g->a, SpvOpBitwiseAnd, g->u32->id, word, asm_u32(g->a, 1U << below(g, 3)));
  return VALUE(g->a, SpvOpINotEqual, g->boolean->id, bit, asm_u32(g->a, 0));
}

uint32_t condition(struct generator *g, uint32_t depth) {
  return one_in(g, 4) ? input_bit(g) : expression(g, g->boolean, depth).id;
}

static uint32_t construct(struct generator *g, const struct type *type, uint32_t depth) {
  uint32_t parts[MAX_PARTS];
  uint32_t count = 0;
  bool vector = type->shape == SHAPE_VECTOR;
  bool splat = type->shape != SHAPE_STRUCT && one_in(g, 4);
  for (uint32_t done = 0; done < type->length; count++) {
    bool pair = vector && !splat && type->length > 2 && done + 2 <= type->length && one_in(g, 3);
    const struct type *part = pair ? with_lanes(g, type, 2) : type->parts[done];
    parts[count] = splat && count ? parts[0] : tame_expression(g, part, depth);
    done += pair ? 2 : 1;
  }
  return asm_result(g->a, SECTION_BODY, SpvOpCompositeConstruct, type->id, parts, count);
}

static uint32_t from_input(struct generator *g, const struct type *type) {
  if (type->shape != SHAPE_SCALAR)
    return construct(g, type, 0);
  if (type->kind == KIND_BOOL)
    return input_bit(g);
  uint32_t word = input_word(g);
  if (type->kind == KIND_FLOAT)
    return float_from_integer(g, word, type);
  return convert_integer(g, (struct value){.id = word, .type = g->u32}, type);
}

static uint32_t leaf(struct generator *g, const struct type *type, uint32_t depth) {
  if (one_in(g, g->with[WITH_MANY_CONSTANTS] ? 3 : 10))
    return random_constant(g, type);
  const struct name *name = one_in(g, 3) ? find_name(g, type, false, false) : NULL;
  if (name)
    return extract_from(g, name->id, name->type, type);
  name = one_in(g, 8) ? NULL : find_name(g, type, true, false);
  return name ? load(g, place_in(g, name, type, depth)) : from_input(g, type);
}

static uint32_t shuffle(struct generator *g, const struct type *type, uint32_t depth) {
  const struct type *source = with_lanes(g, type, 2 + below(g, 3));
  uint32_t operands[6] = {tame_expression(g, source, depth)};
  operands[1] = one_in(g, 3) ? tame_expression(g, source, depth) : operands[0];
  for (uint32_t i = 0; i < type->length; i++)
    operands[2 + i] = below(g, 2 * source->length);
  return asm_result(g->a, SECTION_BODY, SpvOpVectorShuffle, type->id, operands, 2 + type->length);
}

static uint32_t insert(struct generator *g, const struct type *type, uint32_t depth) {
  uint32_t index = below(g, type->length);
  uint32_t whole = tame_expression(g, type, depth);
  uint32_t part = tame_expression(g, type->parts[index], depth);
  if (type->shape != SHAPE_VECTOR || !sometimes(g, WITH_DYNAMIC_INDICES, 3))
    return VALUE(g->a, SpvOpCompositeInsert, type->id, part, whole, index);
  index = index_below(g, type->length, depth);
  return VALUE(g->a, SpvOpVectorInsertDynamic, type->id, whole, part, index);
}

static uint32_t extract_lane(struct generator *g, const struct type *type, uint32_t depth) {
  const struct type *source = with_lanes(g, type, 2 + below(g, 3));
  uint32_t vector = tame_expression(g, source, depth);
  if (!sometimes(g, WITH_DYNAMIC_INDICES, 3))
    return extract_from(g, vector, source, type);
  uint32_t index = index_below(g, source->length, depth);
  return VALUE(g->a, SpvOpVectorExtractDynamic, type->id, vector, index);
}

static uint32_t rearrange(struct generator *g, const struct type *type, uint32_t depth) {
  if (type->shape == SHAPE_SCALAR)
    return extract_lane(g, type, depth);
  if (type->shape == SHAPE_VECTOR && one_in(g, 2))
    return shuffle(g, type, depth);
  return one_in(g, 2) ? insert(g, type, depth) : construct(g, type, depth / 2);
}

// ---- Choices ----

static uint32_t choose_by_branch(struct generator *g, const struct type *type, uint32_t depth) {
  struct selection selection = asm_if(g->a, condition(g, depth), true, 0);
  uint32_t first = tame_expression(g, type, depth);
  uint32_t first_block = g->a->block;
  asm_else(g->a, selection);
  uint32_t second = tame_expression(g, type, depth);
  uint32_t second_block = g->a->block;
  asm_end_if(g->a, selection);
  return VALUE(g->a, SpvOpPhi, type->id, first, first_block, second, second_block);
}

static uint32_t choose(struct generator *g, const struct type *type, uint32_t depth) {
  bool selects_whole = g->a->version >= 0x10400;
  if (sometimes(g, WITH_SHORT_CIRCUITS, 2))
    return choose_by_branch(g, type, depth);
  if (!is_numeric(type) && !selects_whole)
    return leaf(g, type, depth);
  uint32_t lanes = !is_numeric(type) || (selects_whole && one_in(g, 2)) ? 1 : type->length;
  uint32_t test = expression(g, with_lanes(g, g->boolean, lanes), depth).id;
  if (is_numeric(type) && one_in(g, 4)) { // how front ends convert a bool
    bool is_float = type->kind == KIND_FLOAT;
    uint32_t one = is_float ? float_constant(g, type, 1) : integer_constant(g, type, 1);
    return VALUE(g->a, SpvOpSelect, type->id, test, one, integer_constant(g, type, 0));
  }
  uint32_t first = tame_expression(g, type, depth);
  uint32_t second = tame_expression(g, type, depth);
  return VALUE(g->a, SpvOpSelect, type->id, test, first, second);
}

static uint32_t short_circuit(struct generator *g, uint32_t depth) {
  uint32_t type = g->boolean->id;
  uint32_t left = condition(g, depth);
  uint32_t goes_on = one_in(g, 2) ? left : VALUE(g->a, SpvOpLogicalNot, type, left);
  struct selection selection = asm_if(g->a, goes_on, false, 0);
  uint32_t right = condition(g, depth);
  uint32_t right_block = g->a->block;
  asm_end_if(g->a, selection);
  return VALUE(g->a, SpvOpPhi, type, left, selection.header, right, right_block);
}

static uint32_t logical_operation(struct generator *g, const struct type *type, uint32_t depth) {
  static const SpvOp binary[] = {SpvOpLogicalAnd, SpvOpLogicalAnd,   SpvOpLogicalOr,
                                 SpvOpLogicalOr,  SpvOpLogicalEqual, SpvOpLogicalNotEqual};
  if (type->length == 1 && sometimes(g, WITH_SHORT_CIRCUITS, 4))
    return short_circuit(g, depth);
  if (type->length == 1 && sometimes(g, WITH_VECTORS, 6)) {
    uint32_t lanes = expression(g, with_lanes(g, type, 2 + below(g, 3)), depth).id;
    return VALUE(g->a, one_in(g, 2) ? SpvOpAny : SpvOpAll, type->id, lanes);
  }
  if (!one_in(g, 3)) {
    return sometimes(g, WITH_FLOATS, 3) ? float_comparison(g, type, depth)
                                        : integer_comparison(g, type, depth);
  }
  uint32_t left = expression(g, type, depth).id;
  if (one_in(g, 3))
    return VALUE(g->a, SpvOpLogicalNot, type->id, left);
  uint32_t right = sometimes(g, WITH_REPEATS, 6) ? left : expression(g, type, depth).id;
  return VALUE(g->a, PICK(g, binary), type->id, left, right);
}

// ---- Calls ----

static const struct function *find_callee(struct generator *g, const struct type *type) {
  uint32_t first = below(g, g->function_count);
  for (uint32_t i = 0; i < g->function_count; i++) {
    const struct function *callee = &g->functions[(first + i) % g->function_count];
    if ((!type || callee->result == type) &&
        g->cost + callee->cost * g->context.trips <= g->cost_limit)
      return callee;
  }
  return NULL;
}

// Pointer arguments must be whole variables and may not alias. Any other place is copied in and
// out of a temporary, as glslang does for all of them; `*copy_out` then receives it.
static uint32_t pointer_argument(struct generator *g, const struct type *type,
                                 const uint32_t *earlier, uint32_t count, struct place *copy_out) {
  const struct name *variable = find_name(g, type, true, true);
  bool direct = variable && variable->type == type &&
                variable->storage == SpvStorageClassFunction && one_in(g, 2);
  for (uint32_t i = 0; direct && i < count; i++)
    direct = earlier[i] != variable->id;
  if (direct)
    return variable->id;
  uint32_t temporary = new_local(g, type, 0).id;
  if (variable && !one_in(g, 3))
    *copy_out = place_in(g, variable, type, 1);
  uint32_t initial = copy_out->pointer ? load(g, *copy_out) : tame_expression(g, type, 0);
  EMIT(g->a, SpvOpStore, temporary, initial);
  return temporary;
}

bool try_call(struct generator *g, const struct type *type, uint32_t depth, struct value *result) {
  const struct function *callee = find_callee(g, type);
  if (!callee)
    return false;
  g->cost += callee->cost * g->context.trips;
  uint32_t operands[1 + MAX_PARAMETERS] = {callee->id};
  uint32_t *arguments = operands + 1;
  struct place copies[MAX_PARAMETERS] = {0};
  for (uint32_t i = 0; i < callee->parameter_count; i++) {
    arguments[i] = callee->by_pointer[i]
                       ? pointer_argument(g, callee->parameters[i], arguments, i, &copies[i])
                       : tame_expression(g, callee->parameters[i], depth);
  }
  uint32_t result_type = callee->result ? callee->result->id : asm_void(g->a);
  uint32_t id = asm_result(g->a, SECTION_BODY, SpvOpFunctionCall, result_type, operands,
                           1 + callee->parameter_count);
  for (uint32_t i = 0; i < callee->parameter_count; i++)
    if (copies[i].pointer)
      EMIT(g->a, SpvOpStore, copies[i].pointer,
           load(g, (struct place){arguments[i], copies[i].type}));
  *result = (struct value){id, callee->result, TAME};
  return true;
}

struct value expression(struct generator *g, const struct type *type, uint32_t depth) {
  struct value value = {.type = type, .range = TAME};
  if (!depth || one_in(g, 6)) {
    value.id = leaf(g, type, depth);
    return value;
  }
  depth--;
  if (sometimes(g, WITH_CALLS, 6) && try_call(g, type, depth, &value))
    return value;
  if (one_in(g, 10))
    value.id = choose(g, type, depth);
  else if (type->shape > SHAPE_MATRIX)
    value.id = one_in(g, 2) ? rearrange(g, type, depth) : leaf(g, type, depth);
  else if (sometimes(g, WITH_VECTORS, type->shape == SHAPE_SCALAR ? 10 : 3))
    value.id = rearrange(g, type, depth);
  else if (type->shape == SHAPE_MATRIX)
    value = matrix_operation(g, type, depth);
  else if (type->kind == KIND_FLOAT)
    value = float_operation(g, type, depth);
  else if (type->kind == KIND_BOOL)
    value.id = logical_operation(g, type, depth);
  else
    value.id = integer_operation(g, type, depth);
  return value;
}
