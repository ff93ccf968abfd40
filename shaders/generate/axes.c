// Each axis is a function that writes the body of main. It works on a local `x`, which starts as a
// word of the buffer `data` and is stored there at the end.
#include "shaders/generate/axes.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "shaders/generate/assembler.h"

struct growing_shader {
  struct assembler *a;
  uint32_t units;
  uint32_t u32;
  uint32_t data;
  uint32_t x;            // the open function's
  uint32_t entry;        // 0 until main is open
  struct word_list kept; // ids that an axis needs again later
};

// ---- Pieces ----

static uint32_t load(struct growing_shader *s, uint32_t pointer) {
  return VALUE(s->a, SpvOpLoad, s->u32, pointer);
}

static void store(struct growing_shader *s, uint32_t pointer, uint32_t value) {
  EMIT(s->a, SpvOpStore, pointer, value);
}

static uint32_t local(struct growing_shader *s, uint32_t type) {
  return asm_variable(s->a, SpvStorageClassFunction, type, 0);
}

static uint32_t element(struct growing_shader *s, uint32_t variable, uint32_t index) {
  uint32_t type = asm_pointer(s->a, SpvStorageClassFunction, s->u32);
  return VALUE(s->a, SpvOpAccessChain, type, variable, index);
}

static uint32_t data_at(struct growing_shader *s, uint32_t index) {
  uint32_t type = asm_pointer(s->a, SpvStorageClassStorageBuffer, s->u32);
  return VALUE(s->a, SpvOpAccessChain, type, s->data, asm_u32(s->a, 0), index);
}

static uint32_t datum(struct growing_shader *s, uint32_t index) {
  return load(s, data_at(s, asm_u32(s->a, index)));
}

// x = x * x + value, which no rule can merge with the next. Returns the new x.
static uint32_t mix(struct growing_shader *s, uint32_t value) {
  uint32_t x = load(s, s->x);
  uint32_t mixed = VALUE(s->a, SpvOpIAdd, s->u32, VALUE(s->a, SpvOpIMul, s->u32, x, x), value);
  store(s, s->x, mixed);
  return mixed;
}

static uint32_t less(struct growing_shader *s, uint32_t left, uint32_t right) {
  return VALUE(s->a, SpvOpULessThan, asm_bool(s->a), left, right);
}

static struct selection if_x_below_datum(struct growing_shader *s, uint32_t index) {
  uint32_t x = load(s, s->x);
  return asm_if(s->a, less(s, x, datum(s, index + 1)), false, 0); // x starts as word 0
}

struct counted_loop {
  struct loop_labels labels;
  uint32_t counter;
};

static struct counted_loop open_loop(struct growing_shader *s, uint32_t limit, uint32_t control) {
  struct counted_loop loop = {.counter = local(s, s->u32)};
  store(s, loop.counter, asm_u32(s->a, 0));
  loop.labels = asm_loop(s->a, control);
  asm_while(s->a, loop.labels, less(s, load(s, loop.counter), limit));
  return loop;
}

static void close_loop(struct growing_shader *s, struct counted_loop loop) {
  asm_continue(s->a, loop.labels);
  uint32_t counter = load(s, loop.counter);
  store(s, loop.counter, VALUE(s->a, SpvOpIAdd, s->u32, counter, asm_u32(s->a, 1)));
  asm_end_loop(s->a, loop.labels);
}

static uint32_t array_type(struct growing_shader *s) {
  return TYPE(s->a, SpvOpTypeArray, s->u32, asm_u32(s->a, s->units));
}

// uint f(inout uint x)
static uint32_t open_helper(struct growing_shader *s) {
  uint32_t pointer = asm_pointer(s->a, SpvStorageClassFunction, s->u32);
  return asm_begin_function(s->a, (const uint32_t[]){s->u32, pointer}, 1, &s->x);
}

static void close_helper(struct growing_shader *s, uint32_t result) {
  asm_return(s->a, result);
  asm_end_function(s->a);
}

static void call(struct growing_shader *s, uint32_t helper) {
  mix(s, VALUE(s->a, SpvOpFunctionCall, s->u32, helper, s->x));
}

static void return_if_below(struct growing_shader *s, uint32_t index) {
  struct selection selection = if_x_below_datum(s, index);
  asm_return(s->a, asm_u32(s->a, index));
  asm_end_if(s->a, selection);
}

static void open_main(struct growing_shader *s) {
  s->entry = asm_begin_function(s->a, (const uint32_t[]){asm_void(s->a)}, 0, NULL);
  s->x = local(s, s->u32);
  store(s, s->x, datum(s, 0));
}

static void keep(struct growing_shader *s, uint32_t id) {
  words_add(&s->kept, id);
}

static uint32_t take_last(struct growing_shader *s) {
  return s->kept.words[--s->kept.count];
}

// ---- Straight code ----

static void length(struct growing_shader *s) {
  open_main(s);
  for (uint32_t i = 0; i < s->units; i++)
    mix(s, datum(s, i % 16));
}

static void uses(struct growing_shader *s) {
  open_main(s);
  uint32_t variable = local(s, s->u32);
  store(s, variable, datum(s, 1));
  uint32_t value = load(s, variable);
  for (uint32_t i = 0; i < s->units; i++) {
    mix(s, value);
    mix(s, load(s, variable));
  }
}

static void constants(struct growing_shader *s) {
  open_main(s);
  for (uint32_t i = 0; i < s->units; i++) {
    mix(s, asm_u32(s->a, i << 16)); // alike in their low bits, as floats are
    keep(s, asm_u32(s->a, ~i));
  }
  uint32_t table = local(s, array_type(s));
  store(s, table, asm_intern(s->a, SpvOpConstantComposite, array_type(s), s->kept.words, s->units));
  mix(s, load(s, element(s, table,
                         VALUE(s->a, SpvOpUMod, s->u32, load(s, s->x), asm_u32(s->a, s->units)))));
}

static void buffer_accesses(struct growing_shader *s) {
  open_main(s);
  for (uint32_t i = 0; i < s->units; i++) {
    uint32_t value = mix(s, datum(s, i / 2));
    store(s, data_at(s, asm_u32(s->a, i + 1)), value);
  }
}

// ---- Control flow ----

static void nested_ifs(struct growing_shader *s) {
  open_main(s);
  for (uint32_t i = 0; i < s->units; i++) {
    keep(s, if_x_below_datum(s, i).merge);
    mix(s, asm_u32(s->a, i));
  }
  while (s->kept.count) {
    asm_merge(s->a, take_last(s));
    store(s, data_at(s, asm_u32(s->a, (uint32_t)s->kept.count)), mix(s, asm_u32(s->a, 1)));
  }
}

static void loop_nest(struct growing_shader *s, bool with_returns) {
  for (uint32_t i = 0; i < s->units; i++) {
    struct counted_loop loop = open_loop(s, datum(s, i), 0);
    mix(s, load(s, loop.counter));
    if (with_returns)
      return_if_below(s, i + 1);
    keep(s, loop.labels.header);
    keep(s, loop.labels.next);
    keep(s, loop.labels.merge);
    keep(s, loop.counter);
  }
  for (size_t i = s->units; i--;) {
    const uint32_t *ids = &s->kept.words[4 * i];
    close_loop(s, (struct counted_loop){{ids[0], ids[1], ids[2]}, ids[3]});
  }
}

static void nested_loops(struct growing_shader *s) {
  open_main(s);
  loop_nest(s, false);
}

static void nested_returns(struct growing_shader *s) {
  uint32_t helper = open_helper(s);
  loop_nest(s, true);
  close_helper(s, datum(s, 0));
  open_main(s);
  call(s, helper);
}

static void returns(struct growing_shader *s) {
  uint32_t helper = open_helper(s);
  for (uint32_t i = 0; i < s->units; i++) {
    return_if_below(s, i);
    mix(s, asm_u32(s->a, i));
  }
  close_helper(s, datum(s, 0));
  open_main(s);
  call(s, helper);
}

static void breaks(struct growing_shader *s) {
  open_main(s);
  struct counted_loop loop = open_loop(s, datum(s, 1), 0);
  for (uint32_t i = 0; i < s->units; i++) {
    struct selection selection = if_x_below_datum(s, i);
    asm_branch(s->a, i % 2 ? loop.labels.next : loop.labels.merge);
    asm_end_if(s->a, selection);
    mix(s, asm_u32(s->a, i));
  }
  close_loop(s, loop);
}

static void switch_cases(struct growing_shader *s) {
  open_main(s);
  for (uint32_t i = 0; i < s->units; i++) {
    keep(s, 3 * i);
    keep(s, asm_id(s->a));
  }
  uint32_t merge = asm_id(s->a);
  asm_switch(s->a, datum(s, 1), merge, merge, s->kept.words, s->units);
  for (size_t i = 0; i < s->units; i++) {
    asm_label(s->a, s->kept.words[2 * i + 1]);
    mix(s, datum(s, (uint32_t)i));
    if (i % 3)
      asm_branch(s->a, merge);
  }
  asm_merge(s->a, merge);
}

static void loops(struct growing_shader *s) {
  open_main(s);
  for (uint32_t i = 0; i < s->units; i++) {
    uint32_t limit = i % 2 ? datum(s, i) : asm_u32(s->a, 3);
    struct counted_loop loop = open_loop(s, limit, i % 2 ? 0 : SpvLoopControlUnrollMask);
    mix(s, load(s, data_at(s, load(s, loop.counter))));
    close_loop(s, loop);
  }
}

// The code after the loop grows too, or the input would not.
static void unrolled_trips(struct growing_shader *s) {
  open_main(s);
  uint32_t array = local(s, array_type(s));
  struct counted_loop loop = open_loop(s, asm_u32(s->a, s->units), SpvLoopControlUnrollMask);
  uint32_t index = load(s, loop.counter);
  uint32_t value = mix(s, load(s, data_at(s, index)));
  store(s, element(s, array, index), value);
  close_loop(s, loop);
  for (uint32_t i = 0; i < s->units; i++)
    mix(s, load(s, element(s, array, asm_u32(s->a, i))));
}

// ---- Calls ----

static uint32_t small_helper(struct growing_shader *s, uint32_t index) {
  uint32_t helper = open_helper(s);
  return_if_below(s, index);
  close_helper(s, mix(s, datum(s, index + 1)));
  return helper;
}

static void call_sites(struct growing_shader *s) {
  uint32_t helper = small_helper(s, 1);
  open_main(s);
  for (uint32_t i = 0; i < s->units; i++)
    call(s, helper);
}

static void functions(struct growing_shader *s) {
  for (uint32_t i = 0; i < s->units; i++)
    keep(s, small_helper(s, i));
  open_main(s);
  while (s->kept.count)
    call(s, take_last(s));
}

static void call_chain(struct growing_shader *s) {
  uint32_t callee = small_helper(s, 0);
  for (uint32_t i = 1; i < s->units; i++) {
    uint32_t caller = open_helper(s);
    mix(s, datum(s, i));
    call(s, callee);
    close_helper(s, datum(s, i + 1));
    callee = caller;
  }
  open_main(s);
  call(s, callee);
}

// ---- Variables ----

// Every variable is live across every block, and changes in one.
static void variables_and_blocks(struct growing_shader *s, SpvStorageClass storage, bool in_loop) {
  open_main(s);
  for (uint32_t i = 0; i < s->units; i++) {
    keep(s, asm_variable(s->a, storage, s->u32, 0));
    store(s, s->kept.words[i], datum(s, i));
  }
  struct counted_loop loop = in_loop ? open_loop(s, datum(s, 1), 0) : (struct counted_loop){0};
  for (uint32_t i = 0; i < s->units; i++) {
    struct selection selection = if_x_below_datum(s, i);
    uint32_t value = mix(s, load(s, s->kept.words[i]));
    store(s, s->kept.words[i], value);
    store(s, data_at(s, asm_u32(s->a, i)), value);
    asm_end_if(s->a, selection);
  }
  if (in_loop)
    close_loop(s, loop);
  while (s->kept.count)
    mix(s, load(s, take_last(s)));
}

static void locals_and_blocks(struct growing_shader *s) {
  variables_and_blocks(s, SpvStorageClassFunction, false);
}

static void locals_in_loop(struct growing_shader *s) {
  variables_and_blocks(s, SpvStorageClassFunction, true);
}

static void privates(struct growing_shader *s) {
  variables_and_blocks(s, SpvStorageClassPrivate, false);
}

// Fills an aggregate part by part, copies it whole in both ways, and reads each part of the copy.
static void fill_copy_read(struct growing_shader *s, uint32_t type) {
  open_main(s);
  uint32_t first = local(s, type);
  uint32_t second = local(s, type);
  uint32_t third = local(s, type);
  for (uint32_t i = 0; i < s->units; i++) {
    uint32_t value = mix(s, datum(s, i));
    store(s, element(s, first, asm_u32(s->a, i)), value);
  }
  store(s, second, VALUE(s->a, SpvOpLoad, type, first));
  EMIT(s->a, SpvOpCopyMemory, third, second);
  for (uint32_t i = 0; i < s->units; i++)
    mix(s, load(s, element(s, third, asm_u32(s->a, i))));
}

static void array_size(struct growing_shader *s) {
  fill_copy_read(s, array_type(s));
}

static void struct_size(struct growing_shader *s) {
  for (uint32_t i = 0; i < s->units; i++)
    keep(s, s->u32);
  fill_copy_read(s, asm_intern(s->a, SpvOpTypeStruct, 0, s->kept.words, s->units));
}

static void indexed_array(struct growing_shader *s) {
  open_main(s);
  uint32_t zeros = asm_intern(s->a, SpvOpConstantNull, array_type(s), NULL, 0);
  uint32_t array = asm_variable(s->a, SpvStorageClassFunction, array_type(s), zeros);
  for (uint32_t i = 0; i < s->units; i++) {
    uint32_t index = VALUE(s->a, SpvOpUMod, s->u32, load(s, s->x), asm_u32(s->a, s->units));
    uint32_t value = mix(s, load(s, element(s, array, index)));
    store(s, element(s, array, asm_u32(s->a, i)), value);
  }
}

static void inserts(struct growing_shader *s) {
  open_main(s);
  uint32_t array = asm_intern(s->a, SpvOpConstantNull, array_type(s), NULL, 0);
  for (uint32_t i = 0; i < s->units; i++)
    array = VALUE(s->a, SpvOpCompositeInsert, array_type(s), mix(s, datum(s, i)), array, i);
  for (uint32_t i = 0; i < s->units; i++)
    mix(s, VALUE(s->a, SpvOpCompositeExtract, s->u32, array, i));
}

// ---- Debug information ----

#define DEBUG_IN(s, section, set, op, ...)                                                         \
  asm_result((s)->a, section, SpvOpExtInst, asm_void((s)->a),                                      \
             WORDS(set, NonSemanticShaderDebugInfo100Debug##op, __VA_ARGS__))

static uint32_t string(struct growing_shader *s, const char *text) {
  uint32_t id = asm_id(s->a);
  asm_emit_text(s->a, SECTION_STRINGS, SpvOpString, id, text);
  return id;
}

static void debug_info(struct growing_shader *s) {
  struct assembler *a = s->a;
  uint32_t set = asm_id(a);
  asm_emit_text(a, SECTION_EXTENSIONS, SpvOpExtension, 0, "SPV_KHR_non_semantic_info");
  asm_emit_text(a, SECTION_IMPORTS, SpvOpExtInstImport, set, "NonSemantic.Shader.DebugInfo.100");
  uint32_t zero = asm_u32(a, 0);
  uint32_t file = string(s, "growing.comp");
  uint32_t source = DEBUG_IN(s, SECTION_GLOBALS, set, Source, file);
  uint32_t unit = DEBUG_IN(s, SECTION_GLOBALS, set, CompilationUnit, asm_u32(a, 1), asm_u32(a, 4),
                           source, asm_u32(a, SpvSourceLanguageGLSL));
  uint32_t type = DEBUG_IN(s, SECTION_GLOBALS, set, TypeBasic, string(s, "uint"), asm_u32(a, 32),
                           asm_u32(a, NonSemanticShaderDebugInfo100Unsigned), zero);
  uint32_t expression =
      GLOBAL(a, SpvOpExtInst, asm_void(a), set, NonSemanticShaderDebugInfo100DebugExpression);
  open_main(s);
  for (uint32_t i = 0; i < s->units; i++) {
    char name[16];
    snprintf(name, sizeof name, "v%05u", i);
    uint32_t line = asm_u32(a, i + 1);
    uint32_t scope = DEBUG_IN(s, SECTION_GLOBALS, set, LexicalBlock, source, line, zero, unit);
    uint32_t described = DEBUG_IN(s, SECTION_GLOBALS, set, LocalVariable, string(s, name), type,
                                  source, line, zero, scope, zero);
    uint32_t variable = local(s, s->u32);
    asm_emit_text(a, SECTION_NAMES, SpvOpName, variable, name);
    EMIT(a, SpvOpLine, file, i + 1, 0);
    DEBUG_IN(s, SECTION_BODY, set, Scope, scope);
    DEBUG_IN(s, SECTION_BODY, set, Line, source, line, line, zero, zero);
    DEBUG_IN(s, SECTION_BODY, set, Declare, described, variable, expression);
    store(s, variable, datum(s, i));
    DEBUG_IN(s, SECTION_BODY, set, Value, described, mix(s, load(s, variable)), expression);
  }
}

static const struct axis axes[] = {
    {"length", "a statement in one block", length},
    {"uses", "two uses of one value", uses},
    {"constants", "a constant in code, and one in a table", constants},
    {"buffer-accesses", "a load and a store on one buffer", buffer_accesses},
    {"nested-ifs", "an if inside the last", nested_ifs},
    {"nested-loops", "a loop inside the last", nested_loops},
    {"nested-returns", "a loop inside the last, with a return", nested_returns},
    {"returns", "an early return from one function", returns},
    {"breaks", "a break or a continue of one loop", breaks},
    {"switch-cases", "a case; every third falls through", switch_cases},
    {"loops", "a loop after the last; every second can be unrolled", loops},
    {"unrolled-trips", "a trip of a loop that is marked Unroll", unrolled_trips},
    {"call-sites", "a call of one function", call_sites},
    {"functions", "a function that is called once", functions},
    {"call-chain", "a function that calls the last", call_chain},
    {"locals-blocks", "a local that is live throughout, and an if", locals_and_blocks},
    {"locals-in-loop", "the same, with the ifs in one loop", locals_in_loop},
    {"privates", "the same, with a Private variable", privates},
    {"array-size", "an element that is stored, copied and loaded", array_size},
    {"struct-size", "a member that is stored, copied and loaded", struct_size},
    {"indexed-array", "an element, and a load by a run-time index", indexed_array},
    {"inserts", "an insert into an array value, and an extract", inserts},
    {"debug-info", "a named local with its scope, line and value", debug_info},
};

const struct axis *axis_at(size_t index) {
  return index < sizeof axes / sizeof *axes ? &axes[index] : NULL;
}

const struct axis *axis_named(const char *name) {
  for (size_t i = 0; axis_at(i); i++)
    if (strcasecmp(axes[i].name, name) == 0)
      return &axes[i];
  return NULL;
}

static void declare_data(struct growing_shader *s) {
  uint32_t words = GLOBAL(s->a, SpvOpTypeRuntimeArray, 0, s->u32);
  uint32_t block = GLOBAL(s->a, SpvOpTypeStruct, 0, words);
  s->data = asm_variable(s->a, SpvStorageClassStorageBuffer, block, 0);
  DECORATE(s->a, words, SpvDecorationArrayStride, 4);
  DECORATE(s->a, block, SpvDecorationBlock);
  DECORATE_MEMBER(s->a, block, 0, SpvDecorationOffset, 0);
  DECORATE(s->a, s->data, SpvDecorationDescriptorSet, 0);
  DECORATE(s->a, s->data, SpvDecorationBinding, 0);
}

struct generated_module generate_axis(const struct axis *axis, uint32_t units) {
  struct assembler assembler;
  asm_begin(&assembler, 3);
  struct growing_shader shader = {&assembler, units, .u32 = TYPE(&assembler, SpvOpTypeInt, 32, 0)};
  declare_data(&shader);
  axis->build(&shader);
  uint32_t result = load(&shader, shader.x);
  store(&shader, data_at(&shader, asm_u32(&assembler, 0)), result);
  asm_return(&assembler, 0);
  asm_end_function(&assembler);
  free(shader.kept.words);
  return asm_finish(&assembler, shader.entry, 1);
}
