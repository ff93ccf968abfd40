// The tables that tell a driver how to run an Adreno program: docs/a6xx/interface.md.
#include <string.h>

#include "compiler/a6xx/binary.h"
#include "compiler/include/sinter.h"
#include "tools/testing/test.h"

#define TABLE(program, type, section) ((const struct type *)sn_a6xx_section(program, section))

static sinter_context *context;

__attribute__((destructor)) static void destroy_context(void) {
  sinter_context_destroy(context);
}

static sinter_status compile_text(const char *text) {
  sinter_options options = SINTER_DEFAULT_OPTIONS;
  options.target = "a6xx";
  if (!context)
    context = sinter_context_create();
  CHECK(context);
  return sinter_compile(context, &options, text, strlen(text));
}

static const struct sn_a6xx_program *first_program(void) {
  size_t size;
  const struct sn_a6xx_file *file = sinter_output(context, &size);
  return (const struct sn_a6xx_program *)(file + 1);
}

// The shader's one output, at location 0, is the %result of its body.
static sinter_status try_compile(const char *stage, const char *globals, const char *body) {
  const char *text = test_format("sinter-ir 1 spirv 1.3\n"
                                 "capability Shader\n"
                                 "memory_model Logical, GLSL450\n"
                                 "entry_point %s, %%main, \"main\", %%out, %%index\n"
                                 "%%out: ptr<Output, f32> = variable [Location(0)]\n"
                                 "%%index: ptr<Input, u32> = variable [Location(9), Flat]\n"
                                 "type %%Row = array<f32x4, 1000u> [ArrayStride(16)]\n"
                                 "type %%Array = array<f32, 6u>\n"
                                 "type %%Block = struct<%%Row> [Block, 0: Offset(0)]\n"
                                 "%s\n"
                                 "function %%main() {\n"
                                 "%%a: ptr<Function, %%Array> = variable\n"
                                 "%%i: u32 = load %%index\n"
                                 "%s\n"
                                 "store %%out, %%result\n"
                                 "return\n"
                                 "}\n",
                                 stage, globals, body);
  return compile_text(text);
}

static const struct sn_a6xx_program *compile(const char *stage, const char *globals,
                                             const char *body) {
  if (try_compile(stage, globals, body) != SINTER_OK)
    FAIL("%s", sinter_error(context));
  return first_program();
}

static const char *buffer(int number, int set, int binding) {
  return test_format("%%b%d: ptr<Uniform, %%Block> = variable [DescriptorSet(%d), Binding(%d)]\n",
                     number, set, binding);
}

// Term `n` adds the y of one vector of a buffer to the sum so far, which starts as %s0.
static const char *add_vector(int n, int number, const char *index) {
  return test_format("%%r%d = deref_struct %%b%d, 0\n"
                     "%%p%d = deref_array %%r%d, %s\n"
                     "%%v%d = load %%p%d\n"
                     "%%s%d = fadd %%s%d, %%v%d.y\n",
                     n, number, n, n, index, n, n, n + 1, n, n);
}

static const char *sum_of(const char *terms, int count) {
  return test_format("%%s0: f32 = convert_u_to_f %%i\n%s%%result = fnegate %%s%d", terms, count);
}

TEST(promotes_only_the_vectors_that_are_read_at_known_offsets) {
  const char *terms = test_format("%s%s%s%s", add_vector(0, 0, "900u"), add_vector(1, 0, "3u"),
                                  add_vector(2, 0, "2u"), add_vector(3, 0, "%i"));
  const struct sn_a6xx_program *program = compile("Vertex", buffer(0, 0, 0), sum_of(terms, 4));
  const struct sn_a6xx_constants *ranges = TABLE(program, sn_a6xx_constants, SN_A6XX_CONSTANTS);
  CHECK_EQ(program->sections[SN_A6XX_CONSTANTS].count, 2);
  CHECK_EQ(ranges[0].source, SN_A6XX_FROM_BUFFER);
  CHECK_EQ(ranges[0].offset, 2 * 16);
  CHECK_EQ(ranges[0].num_words, 8);
  CHECK_EQ(ranges[1].offset, 900 * 16);
  CHECK_EQ(ranges[1].first_word, 8);
  CHECK_EQ(ranges[1].num_words, 4);
}

TEST(leaves_room_in_the_constant_file) {
  enum { VECTORS = 400 };
  const char *terms = "";
  for (int n = 0; n < VECTORS; n++)
    terms = test_format("%s%s", terms, add_vector(n, 0, test_format("%du", n)));
  const struct sn_a6xx_program *program =
      compile("Vertex", buffer(0, 0, 0), sum_of(terms, VECTORS));
  uint32_t promoted = TABLE(program, sn_a6xx_constants, SN_A6XX_CONSTANTS)->num_words;
  CHECK(promoted >= 512 && promoted <= 1024);
}

TEST(numbers_the_sets_in_use_and_refuses_a_fifth) {
  const char *globals = "";
  const char *terms = "";
  for (int n = 0; n < 4; n++) {
    globals = test_format("%s%s", globals, buffer(n, 20 - 3 * n, 7));
    terms = test_format("%s%s", terms, add_vector(n, n, "0u"));
  }
  globals = test_format("%s%s", globals, buffer(4, 0, 0));
  const struct sn_a6xx_program *program = compile("Vertex", globals, sum_of(terms, 4));
  CHECK_EQ(program->sections[SN_A6XX_BINDINGS].count, 4);
  for (uint32_t base = 0; base < 4; base++) {
    const struct sn_a6xx_binding *entry = &TABLE(program, sn_a6xx_binding, SN_A6XX_BINDINGS)[base];
    CHECK_EQ(entry->set, 11 + 3 * base);
    CHECK_EQ(entry->base, base);
    CHECK_EQ(entry->first_slot, 0);
  }
  terms = test_format("%s%s", terms, add_vector(4, 4, "0u"));
  CHECK_EQ(try_compile("Vertex", globals, sum_of(terms, 5)), SINTER_ERROR_UNSUPPORTED);
  CHECK_CONTAINS(sinter_error(context), "at most 4 descriptor sets");
}

TEST(a_flat_input_needs_no_system_value) {
  const struct sn_a6xx_program *program = compile("Fragment", "", sum_of("", 0));
  const struct sn_a6xx_input *input = TABLE(program, sn_a6xx_input, SN_A6XX_INPUTS);
  CHECK_EQ(program->sections[SN_A6XX_SYSTEM_VALUES].count, 0);
  CHECK_EQ(program->sections[SN_A6XX_INPUTS].count, 1);
  CHECK_EQ(input->location, 9);
  CHECK(input->is_flat);
}

static const struct sn_a6xx_program *compile_local_array(const char *more) {
  return compile("Vertex", "",
                 test_format("%%second = deref_array %%a, 1u\n"
                             "store %%second, 2.0\n"
                             "%s\n"
                             "%%element = deref_array %%a, %%i\n"
                             "%%result = load %%element",
                             more));
}

TEST(an_array_of_constants_is_a_table) {
  const struct sn_a6xx_program *program = compile_local_array("");
  CHECK_EQ(program->scratch_bytes, 0);
  CHECK_EQ(TABLE(program, sn_a6xx_binding, SN_A6XX_BINDINGS)->set, SN_A6XX_DATA_SET);
  CHECK_EQ(((const uint32_t *)sn_a6xx_section(program, SN_A6XX_DATA))[4], 0x40000000);
}

TEST(an_array_with_two_constants_for_one_element_is_not) {
  const struct sn_a6xx_program *program =
      compile_local_array("%c = ugreater_than %i, 1u\nif %c {\nstore %second, 3.0\n}");
  CHECK_EQ(program->sections[SN_A6XX_BINDINGS].count, 0);
  CHECK_EQ(program->scratch_bytes, 0); // it lies in registers
}

TEST(an_input_that_is_never_read_still_turns_sample_shading_on) {
  const char *inputs[] = {
      "u32> = variable [BuiltIn(SampleId), Flat]", "f32x2> = variable [BuiltIn(SamplePosition)]",
      "f32> = variable [Location(1), Sample]", "%Varyings> = variable [Location(1)]",
      "f32> = variable [Location(1), Centroid]"};
  for (size_t i = 0; i < 5; i++) {
    const char *text = test_format("sinter-ir 1 spirv 1.3\n"
                                   "capability Shader\n"
                                   "capability SampleRateShading\n"
                                   "memory_model Logical, GLSL450\n"
                                   "entry_point Fragment, %%main, \"main\", %%in\n"
                                   "type %%Varyings = struct<f32, f32> [Block, 1: Sample]\n"
                                   "%%in: ptr<Input, %s\n"
                                   "function %%main() {\nreturn\n}\n",
                                   inputs[i]);
    CHECK_EQ(compile_text(text), SINTER_OK);
    CHECK_EQ((first_program()->flags & SN_A6XX_PER_SAMPLE) != 0, i < 4);
  }
}
