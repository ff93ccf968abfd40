// What each part of the key does to a machine program: docs/key.md.
#include <string.h>

#include "compiler/a6xx/binary.h"
#include "compiler/include/sinter.h"
#include "compiler/v3d/binary.h"
#include "tools/testing/test.h"

#define TABLE(program, type, section) ((const struct type *)sn_a6xx_section(program, section))

static sinter_context *context;

__attribute__((destructor)) static void destroy_context(void) {
  sinter_context_destroy(context);
}

static sinter_status try_target(const char *target, const sinter_key *key, sinter_emit emit,
                                const char *text) {
  sinter_options options = SINTER_DEFAULT_OPTIONS;
  options.target = target;
  options.validate = true;
  options.emit = emit;
  options.key = key;
  if (!context)
    context = sinter_context_create();
  return sinter_compile(context, &options, text, strlen(text));
}

static sinter_status try_compile(const sinter_key *key, sinter_emit emit, const char *text) {
  return try_target("a6xx", key, emit, text);
}

static const void *compile(const sinter_key *key, sinter_emit emit, const char *text,
                           size_t *size) {
  if (try_compile(key, emit, text) != SINTER_OK)
    FAIL("%s", sinter_error(context));
  return sinter_output(context, size);
}

static const struct sn_a6xx_program *program_of(const sinter_key *key, const char *text) {
  const struct sn_a6xx_file *file = compile(key, SINTER_EMIT_BINARY, text, NULL);
  return (const struct sn_a6xx_program *)(file + 1);
}

static const char *text_of(const sinter_key *key, sinter_emit emit, const char *text) {
  size_t size;
  const char *output = compile(key, emit, text, &size);
  return test_format("%.*s", (int)size, output);
}

static const char *shader(const char *stage, const char *globals, const char *body) {
  return test_format("sinter-ir 1 spirv 1.3\n"
                     "capability Shader\n"
                     "memory_model Logical, GLSL450\n"
                     "entry_point %s, %%main, \"main\", %%in, %%out\n"
                     "%s\n"
                     "function %%main() {\n%s\nreturn\n}\n",
                     stage, globals, body);
}

// As "2.x 2.y ".
static const char *outputs_of(const struct sn_a6xx_program *program) {
  const char *list = "";
  const struct sn_a6xx_output *outputs = TABLE(program, sn_a6xx_output, SN_A6XX_OUTPUTS);
  for (uint32_t i = 0; i < program->sections[SN_A6XX_OUTPUTS].count; i++)
    list = test_format("%s%u.%c ", list, outputs[i].location, "xyzw"[outputs[i].component]);
  return list;
}

static const char *sine(const char *stage) {
  return shader(stage,
                "%in: ptr<Input, f32x4> = variable [Location(0)]\n"
                "%out: ptr<Output, f32x4> = variable [Location(2)]",
                "%v: f32x4 = load %in\n%s: f32x4 = sin %v\nstore %out, %s");
}

TEST(an_empty_key_changes_nothing) {
  sinter_key key = {.size = sizeof key};
  CHECK_STR(text_of(&key, SINTER_EMIT_ASSEMBLY, sine("Vertex")),
            text_of(NULL, SINTER_EMIT_ASSEMBLY, sine("Vertex")));
}

TEST(dead_outputs_go_with_the_inputs_behind_them_in_their_own_stage_alone) {
  sinter_key key = {.size = sizeof key, .dead_varyings[2] = 0x5, .dead_targets[2] = 0x8};
  const struct sn_a6xx_program *program = program_of(&key, sine("Vertex"));
  CHECK_STR(outputs_of(program), "2.y 2.w ");
  CHECK(program->sections[SN_A6XX_INPUTS].count == 2);
  program = program_of(&key, sine("Fragment"));
  CHECK_STR(outputs_of(program), "2.x 2.y 2.z ");
  CHECK(program->sections[SN_A6XX_INPUTS].count == 3);
  key.dead_targets[2] = 0xf;
  CHECK_STR(outputs_of(program_of(&key, sine("Fragment"))), "");
}

TEST(locations_follow_members_elements_and_components) {
  const char *text = shader("Vertex",
                            "type %Pair = array<f32, 2u>\n"
                            "type %Out = struct<%Pair, f32, f32> [Block, 0: Location(1), "
                            "2: Location(7), 2: Component(2)]\n"
                            "%in: ptr<Input, f32> = variable [Location(0)]\n"
                            "%out: ptr<Output, %Out> = variable",
                            "%v: f32 = load %in\n"
                            "%pair: %Pair = composite_construct %v, %v\n"
                            "%all: %Out = composite_construct %pair, %v, %v\n"
                            "store %out, %all");
  sinter_key key = {.size = sizeof key, .dead_varyings = {[2] = 1, [7] = 0xb}};
  CHECK_STR(outputs_of(program_of(&key, text)), "1.x 3.x 7.z ");
  key = (sinter_key){.size = sizeof key, .dead_varyings = {[3] = 1, [7] = 0x4}};
  CHECK_STR(outputs_of(program_of(&key, text)), "1.x 2.x ");
}

TEST(missing_attribute_components_are_zero_or_one_of_their_type) {
  static const char *const cases[][2] = {{"f32", "(0.0, 1.0)"}, {"i32", "(0, 1)"}};
  sinter_key key = {.size = sizeof key, .missing_attributes[4] = 0xc};
  for (size_t i = 0; i < 2; i++) {
    const char *type = cases[i][0];
    const char *text = shader("Vertex",
                              test_format("%%in: ptr<Input, %sx3> = variable [Location(4), "
                                          "Component(1)]\n"
                                          "%%out: ptr<Output, %sx2> = variable [Location(0)]",
                                          type, type),
                              "%v = load %in\nstore %out, %v.yz");
    CHECK_CONTAINS(text_of(&key, SINTER_EMIT_IR, text), cases[i][1]);
    CHECK(program_of(&key, text)->sections[SN_A6XX_INPUTS].count == 0);
  }
  key.missing_attributes[0] = 0xf;
  CHECK(program_of(&key, sine("Fragment"))->sections[SN_A6XX_INPUTS].count == 4);
}

// Reads element %i of `blocks`, an array of uniform buffers at binding 5.
static const char *buffer_reader(int set, const char *blocks) {
  return shader("Vertex",
                test_format("type %%Block = struct<f32> [Block, 0: Offset(0)]\n"
                            "type %%Blocks = %s\n"
                            "%%b: ptr<Uniform, %%Blocks> = variable [DescriptorSet(%d), "
                            "Binding(5)]\n"
                            "%%in: ptr<Input, u32> = variable [Location(0)]\n"
                            "%%out: ptr<Output, f32> = variable [Location(0)]",
                            blocks, set),
                "%i = load %in\n%block = deref_array %b, %i\n%member = deref_struct %block, 0\n"
                "%v = load %member\nstore %out, %v");
}

TEST(given_slots_reach_the_table_and_the_code) {
  sinter_binding bindings[] = {{0, 5, 1, false}, {2, 4, 0, true}, {2, 5, 37, false}};
  sinter_key key = {.size = sizeof key, .bindings = bindings, .binding_count = 3};
  const char *text = buffer_reader(2, "array<%Block, 3u>");
  const struct sn_a6xx_binding *b =
      TABLE(program_of(&key, text), sn_a6xx_binding, SN_A6XX_BINDINGS);
  CHECK(b->base == 2 && b->first_slot == 37 && b->stride == 1);
  const char *code = text_of(&key, SINTER_EMIT_ASSEMBLY, text);
  CHECK_CONTAINS(code, ", 37\n");
  CHECK_CONTAINS(code, ".base2");
}

TEST(a_layout_that_does_not_fit_the_shader_is_refused) {
  sinter_binding bindings[] = {{1, 5, 0, true}, {2, 5, UINT32_MAX, false}, {4, 5, 0, false}};
  sinter_key key = {.size = sizeof key, .bindings = bindings, .binding_count = 3};
  static const char *const causes[] = {"is not in the key", "is combined in the key", "more than",
                                       "is not in the key", "only descriptor sets 0 to 3"};
  for (int set = 0; set < 5; set++) {
    CHECK(try_compile(&key, SINTER_EMIT_BINARY, buffer_reader(set, "array<%Block, 3u>")));
    CHECK_CONTAINS(sinter_error(context), causes[set]);
  }
}

TEST(a_robust_key_bounds_an_index_or_says_why_it_cannot) {
  sinter_key key = {.size = sizeof key, .robust = true};
  const char *text = buffer_reader(0, "array<%Block, 3u>");
  CHECK_CONTAINS(text_of(&key, SINTER_EMIT_ASSEMBLY, text), "min.u r0.x, r0.x, 2\n");
  CHECK(!strstr(text_of(NULL, SINTER_EMIT_ASSEMBLY, text), "min.u"));
  CHECK(try_compile(&key, SINTER_EMIT_BINARY, buffer_reader(0, "runtime_array<%Block>")) ==
        SINTER_ERROR_UNSUPPORTED);
  CHECK_CONTAINS(sinter_error(context), "an array of unknown length");
}

// ---- V3D: docs/v3d/interface.md ----

static const struct sn_v3d_program *v3d_program(const sinter_key *key, const char *text) {
  if (try_target("v3d", key, SINTER_EMIT_BINARY, text) != SINTER_OK)
    FAIL("%s", sinter_error(context));
  return (const void *)((const struct sn_v3d_file *)sinter_output(context, NULL) + 1);
}

// As "s0 s1 b3.0 2.1h ": words of the screen position, built-ins, and locations, perhaps as halves.
static const char *v3d_ports(const struct sn_v3d_program *program, enum sn_v3d_section section) {
  const char *list = "";
  const struct sn_v3d_port *port = sn_v3d_section(program, section);
  for (uint32_t i = 0; i < program->sections[section].count; i++, port++) {
    if (port->location == SN_V3D_SCREEN_POSITION)
      list = test_format("%ss%u ", list, port->component);
    else
      list = test_format("%s%s%u.%u%s ", list, port->location >= SN_V3D_BUILT_IN ? "b" : "",
                         port->location % SN_V3D_BUILT_IN, port->component,
                         port->flags & SN_V3D_HALVES ? "h" : "");
  }
  return list;
}

static const char *copy(const char *stage, const char *type, const char *in, const char *out) {
  return shader(stage,
                test_format("%%in: ptr<Input, %s> = variable [%s]\n"
                            "%%out: ptr<Output, %s> = variable [%s]",
                            type, in, type, out),
                "%v = load %in\nstore %out, %v");
}

TEST(v3d_gives_each_live_varying_a_word_even_if_it_is_not_written) {
  sinter_key key = {.size = sizeof key, .dead_varyings[2] = 0x5};
  CHECK_STR(v3d_ports(v3d_program(&key, sine("Vertex")), SN_V3D_OUTPUTS), "s0 s1 s2 s3 2.1 2.3 ");
  memset(key.dead_varyings, 0xf, sizeof key.dead_varyings);
  key.dead_varyings[1] = key.dead_varyings[2] = 0xd;
  key.clip_distances = 2;
  const struct sn_v3d_program *program = v3d_program(&key, sine("Vertex"));
  CHECK_STR(v3d_ports(program, SN_V3D_INPUTS), "0.0 0.1 ");
  CHECK_STR(v3d_ports(program, SN_V3D_OUTPUTS), "s0 s1 s2 s3 1.1 2.1 b3.0 b3.1 ");
  program = sn_v3d_next_program(program);
  CHECK_STR(v3d_ports(program, SN_V3D_INPUTS), "");
  CHECK_STR(v3d_ports(program, SN_V3D_OUTPUTS), "b0.0 b0.1 b0.2 b0.3 s0 s1 ");
}

TEST(v3d_clips_in_the_fragment_shader) {
  const uint32_t discards = SN_V3D_KILLS | SN_V3D_WRITES_Z;
  CHECK(!(v3d_program(NULL, sine("Fragment"))->flags & discards));
  sinter_key key = {.size = sizeof key, .clip_distances = 2};
  const struct sn_v3d_program *program = v3d_program(&key, sine("Fragment"));
  CHECK_STR(v3d_ports(program, SN_V3D_INPUTS), "0.0 0.1 0.2 0.3 b3.0 b3.1 ");
  CHECK((program->flags & discards) == discards);
  key.clip_distances = 9;
  CHECK(try_target("v3d", &key, SINTER_EMIT_BINARY, sine("Fragment")) == SINTER_ERROR_UNSUPPORTED);
}

TEST(v3d_packs_a_float_colour_by_its_format_or_else_by_its_precision) {
  static const struct {
    const char *type;
    const char *decorations;
    uint32_t narrow;
    uint32_t wide;
    const char *ports;
  } cases[] = {
      {"f32", "Location(1)", 1, 0, "1.0 "},
      {"f32", "Location(1)", 2, 1, "1.0h "},
      {"f32", "Location(1), RelaxedPrecision", 0, 1, "1.0h "},
      {"f32", "Location(1), RelaxedPrecision", 0, 2, "1.0 "},
      {"i32", "Location(1), RelaxedPrecision", 2, 0, "1.0 "},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    sinter_key key = {
        .size = sizeof key, .narrow_targets = cases[i].narrow, .wide_targets = cases[i].wide};
    const char *text = copy("Fragment", cases[i].type, "Location(0), Flat", cases[i].decorations);
    CHECK_STR(v3d_ports(v3d_program(&key, text), SN_V3D_OUTPUTS), cases[i].ports);
  }
}

TEST(v3d_has_a_point_size_and_coordinates_unless_no_points_are_drawn) {
  const char *vertex = copy("Vertex", "f32", "Location(0)", "BuiltIn(PointSize)");
  const char *fragment = copy("Fragment", "f32x2", "BuiltIn(PointCoord)", "Location(0)");
  CHECK_STR(v3d_ports(v3d_program(NULL, vertex), SN_V3D_OUTPUTS), "s0 s1 s2 s3 b1.0 ");
  CHECK_STR(v3d_ports(v3d_program(NULL, fragment), SN_V3D_INPUTS), "b16.0 b16.1 ");
  sinter_key key = {.size = sizeof key, .no_points = true};
  CHECK_STR(v3d_ports(v3d_program(&key, vertex), SN_V3D_OUTPUTS), "s0 s1 s2 s3 ");
  CHECK_STR(v3d_ports(v3d_program(&key, fragment), SN_V3D_INPUTS), "");
}

// Such a key's padding, where `narrow_targets` now lies, may hold anything.
TEST(a_key_that_ends_after_robust_has_no_later_field) {
  sinter_key key = {.size = offsetof(sinter_key, wide_targets), .narrow_targets = UINT32_MAX};
  CHECK_STR(v3d_ports(v3d_program(&key, sine("Fragment")), SN_V3D_OUTPUTS), "2.0 2.1 2.2 2.3 ");
}
