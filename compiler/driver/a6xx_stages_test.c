// The tables and refusals of tessellation and geometry shaders: docs/a6xx/stages.md. What their
// code computes is for `sinter-bench check`.
#include <string.h>

#include "compiler/a6xx/binary.h"
#include "compiler/include/sinter.h"
#include "tools/testing/test.h"

struct shader {
  const char *stage;
  const char *preamble;
  const char *globals;
  const char *body;
  const char *next_stage;
};

static sinter_context *context;

__attribute__((destructor)) static void destroy_context(void) {
  sinter_context_destroy(context);
}

static sinter_status try_compile(struct shader shader) {
  const char *text = test_format("sinter-ir 1 spirv 1.3\n"
                                 "capability Geometry\n"
                                 "capability Tessellation\n"
                                 "memory_model Logical, GLSL450\n"
                                 "entry_point %s, %%main, \"main\"\n"
                                 "%s\n"
                                 "type %%Row = array<f32, 3u>\n"
                                 "type %%Rows = array<%%Row, 5u>\n"
                                 "%s\n"
                                 "function %%main() {\n%s\nreturn\n}\n",
                                 shader.stage, shader.preamble, shader.globals, shader.body);
  sinter_options options = SINTER_DEFAULT_OPTIONS;
  options.target = "a6xx";
  options.next_stage = shader.next_stage;
  if (!context)
    context = sinter_context_create();
  CHECK(context);
  return sinter_compile(context, &options, text, strlen(text));
}

static const struct sn_a6xx_program *compile(struct shader shader) {
  if (try_compile(shader) != SINTER_OK)
    FAIL("%s", sinter_error(context));
  size_t size;
  const struct sn_a6xx_file *file = sinter_output(context, &size);
  return (const struct sn_a6xx_program *)(file + 1);
}

static void check_refusal(struct shader shader, const char *reason) {
  CHECK_EQ(try_compile(shader), SINTER_ERROR_UNSUPPORTED);
  if (!strstr(sinter_error(context), reason))
    FAIL("%s", sinter_error(context));
}

static uint32_t output_place(const struct sn_a6xx_program *program, uint32_t location) {
  const struct sn_a6xx_output *outputs = sn_a6xx_section(program, SN_A6XX_OUTPUTS);
  for (uint32_t i = 0; i < program->sections[SN_A6XX_OUTPUTS].count; i++)
    if (outputs[i].location == location)
      return outputs[i].reg;
  return UINT32_MAX;
}

static const char one_element[] = "%p = deref_array %row, 1u\nstore %p, 1.0\nstore %last, 2.0";
static const char row_and_last[] = "%row: ptr<Output, %Row> = variable [Location(4)]\n"
                                   "%last: ptr<Output, f32> = variable [Location(20)]";

TEST(keeps_the_slots_of_a_whole_array_and_none_between_variables) {
  const struct sn_a6xx_program *program =
      compile((struct shader){"Vertex", "", row_and_last, one_element, "geometry"});
  CHECK_EQ(program->flags, SN_A6XX_CHAINS_TO_GEOMETRY);
  CHECK_EQ(program->primitive.output_words, 16);
  CHECK_EQ(output_place(program, 5), 16);
  CHECK_EQ(output_place(program, 20), 48);
}

TEST(chains_only_a_stage_that_can_come_before_the_next) {
  struct shader shader = {"Vertex", "", row_and_last, one_element, "tess-control"};
  CHECK_EQ(compile(shader)->flags, SN_A6XX_CHAINS_TO_CONTROL);
  shader.stage = "TessellationEvaluation";
  CHECK_EQ(compile(shader)->flags, 0);
  shader.next_stage = "geometry";
  CHECK_EQ(compile(shader)->flags, SN_A6XX_CHAINS_TO_GEOMETRY);
  shader.stage = "Fragment";
  CHECK_EQ(compile(shader)->flags, 0);
  shader.next_stage = "mesh";
  CHECK_EQ(try_compile(shader), SINTER_ERROR_USAGE);
}

TEST(lays_out_a_patch_with_its_own_variables_first) {
  const struct sn_a6xx_program *program = compile(
      (struct shader){"TessellationControl", "execution_mode %main, OutputVertices(5)",
                      "%rows: ptr<Output, %Rows> = variable [Location(7)]\n"
                      "%whole: ptr<Output, f32> = variable [Location(2), Component(1), Patch]\n"
                      "%id: ptr<Input, u32> = variable [BuiltIn(InvocationId)]",
                      "%i = load %id\n%r = deref_array %rows, %i\n%p = deref_array %r, 2u\n"
                      "store %p, 1.0\nstore %whole, 2.0",
                      NULL});
  CHECK_EQ(output_place(program, SN_A6XX_PER_PATCH + 2), 9);
  CHECK_EQ(output_place(program, 9), 12 + 2 * 20);
  CHECK_EQ(program->primitive.output_words, 12 + 3 * 20);
  CHECK_EQ(program->flags, 0);
}

TEST(lists_each_input_that_an_index_could_reach) {
  const struct sn_a6xx_program *program =
      compile((struct shader){"Geometry", "execution_mode %main, OutputVertices(1)",
                              "%rows: ptr<Input, %Rows> = variable [Location(7)]\n"
                              "%out: ptr<Output, f32> = variable [Location(0)]\n"
                              "%id: ptr<Input, u32> = variable [BuiltIn(PrimitiveId)]",
                              "%i = load %id\n%r = deref_array %rows, 1u\n%p = deref_array %r, %i\n"
                              "%x = load %p\nstore %out, %x\nemit_vertex",
                              NULL});
  const struct sn_a6xx_input *inputs = sn_a6xx_section(program, SN_A6XX_INPUTS);
  CHECK_EQ(program->sections[SN_A6XX_INPUTS].count, 3);
  for (uint32_t i = 0; i < 3; i++)
    CHECK_EQ(inputs[i].place, 7 + i);
  CHECK_EQ(program->primitive.invocations, 1);
  CHECK_EQ(program->flags, 0);
}

TEST(refuses_what_the_gpu_lacks_by_name) {
  static const char *const cases[][3] = {
      {"TessellationControl", "", "must declare OutputVertices"},
      {"TessellationControl", "execution_mode %main, OutputVertices(33)", "32 output vertices"},
      {"Geometry", "execution_mode %main, OutputVertices(257)", "256 output vertices"},
      {"Geometry", "execution_mode %main, Invocations(33)", "32 invocations"},
      {"Geometry", "capability GeometryStreams", "GeometryStreams"},
      {"Geometry", "capability TransformFeedback", "TransformFeedback"},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    check_refusal((struct shader){cases[i][0], cases[i][1], "", "", NULL}, cases[i][2]);
}

TEST(refuses_an_input_that_no_slot_or_register_holds) {
  struct shader shader = {"TessellationEvaluation", "",
                          "%view: ptr<Input, u32> = variable [BuiltIn(ViewIndex)]\n"
                          "%out: ptr<Output, u32> = variable [Location(0)]",
                          "%v = load %view\nstore %out, %v", NULL};
  check_refusal(shader, "built-in ViewIndex");
  shader.globals = "%rows: ptr<Input, %Rows> = variable [Location(30)]\n"
                   "%id: ptr<Input, u32> = variable [BuiltIn(PrimitiveId)]\n"
                   "%out: ptr<Output, f32> = variable [Location(0)]";
  shader.body = "%i = load %id\n%r = deref_array %rows, 0u\n%p = deref_array %r, %i\n"
                "%x = load %p\nstore %out, %x";
  check_refusal(shader, "more locations");
}
