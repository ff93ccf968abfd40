// A whole program: its features, buffers and globals, then functions that call only earlier ones.
#include "shaders/generate/program.h"

#include "shaders/generate/generator.h"

enum { WORKGROUPS = 2, MAIN_COST = 600, CALLEE_COST = 60 };

static void choose_features(struct generator *g) {
  uint32_t density = 3 + below(g, 6); // in tenths
  for (uint32_t i = 0; i < FEATURE_COUNT; i++)
    g->with[i] =
        i < WITH_SPEC_CONSTANTS ? below(g, 10) < density + (i <= WITH_CALLS) : one_in(g, 7);
  g->with[WITH_MATRICES] &= g->with[WITH_FLOATS] && g->with[WITH_VECTORS];
  g->expression_depth = 1 + below(g, 3);
  g->local_size = g->with[WITH_SHARED] ? 4 : 2U << below(g, 2);
}

static void declare_capabilities(struct generator *g) {
  if (g->with[WITH_16_BITS]) {
    EMIT_IN(g->a, SECTION_CAPABILITIES, SpvOpCapability, SpvCapabilityInt16);
    EMIT_IN(g->a, SECTION_CAPABILITIES, SpvOpCapability, SpvCapabilityFloat16);
  }
  if (g->with[WITH_64_BITS]) {
    EMIT_IN(g->a, SECTION_CAPABILITIES, SpvOpCapability, SpvCapabilityInt64);
    EMIT_IN(g->a, SECTION_CAPABILITIES, SpvOpCapability, SpvCapabilityFloat64);
  }
}

// ---- Globals ----

// Buffers hold only 32-bit scalars and vectors of four, packed tightly.
static const struct type *laid_out(struct generator *g, struct type description) {
  struct type *type = &g->buffer_types[g->buffer_type_count++];
  *type = description;
  declare_aggregate(g, type);
  if (type->shape == SHAPE_ARRAY)
    DECORATE(g->a, type->id, SpvDecorationArrayStride, 4 * type->parts[0]->scalars);
  for (uint32_t i = 0, offset = 0; type->shape == SHAPE_STRUCT && i < type->length; i++) {
    DECORATE_MEMBER(g->a, type->id, i, SpvDecorationOffset, offset);
    offset += 4 * type->parts[i]->scalars;
  }
  return type;
}

static const struct type *array_of(struct generator *g, const struct type *element, uint32_t n) {
  return laid_out(g, (struct type){.shape = SHAPE_ARRAY, .length = n, .parts = {element}});
}

static struct name buffer(struct generator *g, const struct type *block, SpvStorageClass storage,
                          uint32_t binding) {
  uint32_t id = asm_variable(g->a, storage, block->id, 0);
  DECORATE(g->a, block->id, SpvDecorationBlock);
  DECORATE(g->a, id, SpvDecorationDescriptorSet, 0);
  DECORATE(g->a, id, SpvDecorationBinding, binding);
  return (struct name){id, block, .is_variable = true, .storage = storage};
}

static struct name private_variable(struct generator *g, const struct type *type,
                                    uint32_t initial) {
  uint32_t id = asm_variable(g->a, SpvStorageClassPrivate, type->id, initial);
  return (struct name){id, type, .is_variable = true, .storage = SpvStorageClassPrivate};
}

// input:  { u32x4[4]; i32x4[2]; }
// output: { u32 checksums[8]; struct { u32[8]; i32[4]; u32x4; } slots[8]; }
static void declare_buffers(struct generator *g) {
  const struct type *u32x4 = with_lanes(g, g->u32, 4);
  const struct type *i32 = numeric_type(g, KIND_SIGNED, 32, 1);
  struct type input = {.shape = SHAPE_STRUCT, .length = 2, .parts = {array_of(g, u32x4, 4)}};
  input.parts[1] = array_of(g, with_lanes(g, i32, 4), 2);
  SpvStorageClass storage = one_in(g, 2) ? SpvStorageClassUniform : SpvStorageClassStorageBuffer;
  g->input = buffer(g, laid_out(g, input), storage, 0);
  g->input.read_only = true;

  const struct type *words = array_of(g, g->u32, MAX_PARTS);
  struct type slot = {
      .shape = SHAPE_STRUCT, .length = 3, .parts = {words, array_of(g, i32, 4), u32x4}};
  struct type output = {.shape = SHAPE_STRUCT, .length = 2, .parts = {words}};
  output.parts[1] = array_of(g, laid_out(g, slot), MAX_PARTS);
  g->output = buffer(g, laid_out(g, output), SpvStorageClassStorageBuffer, 1);
  g->output.path_length = 2;
  g->checksum = g->output;
  g->checksum.type = g->u32;
  g->checksum.path[0] = asm_u32(g->a, 0);
  g->output.type = output.parts[1]->parts[0];
  g->output.path[0] = asm_u32(g->a, 1);
}

static void declare_spec_constants(struct generator *g) {
  static const SpvOp ops[] = {SpvOpIAdd, SpvOpISub, SpvOpIMul, SpvOpBitwiseXor};
  struct assembler *a = g->a;
  uint32_t number = GLOBAL(a, SpvOpSpecConstant, g->u32->id, (uint32_t)edge_integer(g, 32));
  uint32_t flag =
      asm_result(a, SECTION_GLOBALS, SpvOpSpecConstantTrue + below(g, 2), g->boolean->id, NULL, 0);
  DECORATE(a, number, SpvDecorationSpecId, 0);
  DECORATE(a, flag, SpvDecorationSpecId, 1);
  uint32_t other = random_constant(g, g->u32);
  uint32_t derived = GLOBAL(a, SpvOpSpecConstantOp, g->u32->id, PICK(g, ops), number, other);
  add_name(g, (struct name){.id = number, .type = g->u32});
  add_name(g, (struct name){.id = flag, .type = g->boolean});
  add_name(g, (struct name){.id = derived, .type = g->u32});
}

static void declare_shared(struct generator *g) {
  const struct type *type = random_type(g);
  uint32_t array = GLOBAL(g->a, SpvOpTypeArray, 0, type->id, asm_u32(g->a, g->local_size));
  g->shared =
      (struct name){asm_variable(g->a, SpvStorageClassWorkgroup, array, 0), type,
                    .is_variable = true, .storage = SpvStorageClassWorkgroup, .path_length = 1};
}

struct built_ins {
  uint32_t workgroup;
  uint32_t global;
  uint32_t local;
};

static uint32_t built_in(struct generator *g, SpvBuiltIn which, uint32_t lanes) {
  uint32_t id = asm_variable(g->a, SpvStorageClassInput, with_lanes(g, g->u32, lanes)->id, 0);
  DECORATE(g->a, id, SpvDecorationBuiltIn, which);
  return id;
}

// ---- Functions ----

// Brings the invocation's own parts of the buffers into scope.
static void enter_function(struct generator *g, const struct built_ins *built_ins) {
  uint32_t ids = load(g, (struct place){built_ins->global, with_lanes(g, g->u32, 3)});
  uint32_t invocation = VALUE(g->a, SpvOpCompositeExtract, g->u32->id, ids, 0);
  g->output.path[1] = g->checksum.path[1] = invocation;
  add_name(g, g->input);
  add_name(g, (struct name){.id = invocation, .type = g->u32, .bound = WORKGROUPS * g->local_size});
  if (g->with[WITH_BUFFER_TRAFFIC])
    add_name(g, g->output);
  if (g->with[WITH_SHARED]) {
    g->shared.path[0] = load(g, (struct place){built_ins->local, g->u32});
    add_name(g, g->shared);
  }
  g->cost = 1;
}

static void begin_callee(struct generator *g, struct function *function) {
  *function = (struct function){.parameter_count = below(g, MAX_PARAMETERS + 1)};
  if (!one_in(g, 5))
    function->result = one_in(g, 2) ? random_type(g) : one_in(g, 3) ? g->boolean : g->u32;
  uint32_t signature[1 + MAX_PARAMETERS] = {function->result ? function->result->id
                                                             : asm_void(g->a)};
  for (uint32_t i = 0; i < function->parameter_count; i++) {
    const struct type *type = function->parameters[i] = random_type(g);
    function->by_pointer[i] = one_in(g, 2);
    signature[i + 1] =
        function->by_pointer[i] ? asm_pointer(g->a, SpvStorageClassFunction, type->id) : type->id;
  }
  uint32_t ids[MAX_PARAMETERS];
  function->id = asm_begin_function(g->a, signature, function->parameter_count, ids);
  for (uint32_t i = 0; i < function->parameter_count; i++) {
    add_name(g, (struct name){ids[i], function->parameters[i], function->by_pointer[i],
                              .storage = SpvStorageClassFunction});
  }
}

static void define_callee(struct generator *g, const struct built_ins *built_ins,
                          struct name private_sink, uint32_t statements) {
  struct context outer = g->context;
  struct function function;
  begin_callee(g, &function);
  enter_function(g, built_ins);
  g->sink = private_sink.id ? private_sink : g->checksum;
  if (function.result == g->u32 && one_in(g, 2))
    g->sink = new_local(g, g->u32, asm_u32(g->a, 1));
  g->result = function.result;
  g->statements = statements;
  g->cost_limit = CALLEE_COST;
  g->context.may_return = true;
  block(g, statements, false);
  if (g->a->block)
    return_statement(g);
  asm_end_function(g->a);
  function.cost = g->cost;
  g->functions[g->function_count++] = function;
  g->context = outer;
}

// The output has room for the first workgroups alone.
static struct selection guard_workgroup(struct generator *g, const struct built_ins *built_ins) {
  const struct type *u32x3 = with_lanes(g, g->u32, 3);
  uint32_t one = asm_u32(g->a, 1);
  uint32_t limits = asm_intern(g->a, SpvOpConstantComposite, u32x3->id,
                               WORDS(asm_u32(g->a, WORKGROUPS), one, one));
  uint32_t ids = load(g, (struct place){built_ins->workgroup, u32x3});
  uint32_t inside = VALUE(g->a, SpvOpULessThan, with_lanes(g, g->boolean, 3)->id, ids, limits);
  return asm_if(g->a, VALUE(g->a, SpvOpAll, g->boolean->id, inside), false, 0);
}

static uint32_t define_main(struct generator *g, const struct built_ins *built_ins,
                            struct name private_sink, uint32_t statements) {
  uint32_t global_count = g->context.name_count;
  uint32_t id = asm_begin_function(g->a, (const uint32_t[]){asm_void(g->a)}, 0, NULL);
  struct selection guard = guard_workgroup(g, built_ins);
  enter_function(g, built_ins);
  // Even a program that returns at once writes something to compare.
  EMIT(g->a, SpvOpStore, place_in(g, &g->checksum, g->u32, 0).pointer, asm_u32(g->a, 1));
  if (g->with[WITH_SHARED]) {
    uint32_t own = place_in(g, &g->shared, g->shared.type, 0).pointer;
    EMIT(g->a, SpvOpStore, own, random_constant(g, g->shared.type));
  }
  g->sink = private_sink.id ? private_sink : g->checksum;
  g->result = NULL;
  g->statements = statements;
  g->cost_limit = MAIN_COST;
  g->context.uniform = g->with[WITH_SHARED];
  // A return would lose a private checksum, and leave others waiting at a barrier.
  g->context.may_return = !private_sink.id && !g->with[WITH_SHARED];
  block(g, statements, false);
  for (uint32_t i = 0; i < global_count && g->a->block; i++)
    observe_name(g, &g->names[i]);
  if (g->with[WITH_SHARED] && g->a->block)
    observe_name(g, &g->shared);
  g->sink = g->checksum;
  if (private_sink.id && g->a->block)
    observe_name(g, &private_sink);
  asm_end_if(g->a, guard);
  asm_return(g->a, 0);
  asm_end_function(g->a);
  return id;
}

static void declare_globals(struct generator *g) {
  declare_capabilities(g);
  declare_aggregates(g);
  declare_buffers(g);
  if (g->with[WITH_LINES]) {
    g->file = asm_id(g->a);
    asm_emit_text(g->a, SECTION_STRINGS, SpvOpString, g->file, "generated.comp");
  }
  if (g->with[WITH_SPEC_CONSTANTS])
    declare_spec_constants(g);
  if (g->with[WITH_SHARED])
    declare_shared(g);
  for (uint32_t count = g->with[WITH_PRIVATES] ? 1 + below(g, 3) : 0; count--;) {
    const struct type *type = random_type(g);
    struct name variable = private_variable(g, type, random_constant(g, type));
    variable.read_only = one_in(g, 5);
    add_name(g, variable);
  }
}

struct generated_module generate_program(uint64_t seed) {
  struct assembler assembler;
  struct generator generator = {.a = &assembler, .random = seed, .context.trips = 1};
  struct generator *g = &generator;
  g->random = random_bits(g); // or the streams of seeds a fixed distance apart would overlap
  choose_features(g);
  asm_begin(g->a, one_in(g, 2) ? 3 : 4);
  g->u32 = numeric_type(g, KIND_UNSIGNED, 32, 1);
  g->boolean = numeric_type(g, KIND_BOOL, 32, 1);
  declare_globals(g);
  struct built_ins built_ins = {.workgroup = built_in(g, SpvBuiltInWorkgroupId, 3)};
  built_ins.global = built_in(g, SpvBuiltInGlobalInvocationId, 3);
  built_ins.local = built_in(g, SpvBuiltInLocalInvocationIndex, 1);
  struct name private_sink = {0};
  if (one_in(g, 2))
    private_sink = private_variable(g, g->u32, asm_u32(g->a, 1));

  uint32_t size = 3U << below(g, 4);
  for (uint32_t count = g->with[WITH_CALLS] ? 1 + below(g, 2 + size / 6) : 0; count--;)
    define_callee(g, &built_ins, private_sink, 1 + below(g, 2 + size / 3));
  uint32_t entry = define_main(g, &built_ins, private_sink, size + below(g, size));
  return asm_finish(g->a, entry, g->local_size);
}
