// Vertex and fragment shaders with known answers, through their generated partner stages.
#include <math.h>
#include <string.h>

#include "bench/check/vulkan/fixture.h"
#include "compiler/ir/enumerants.h"

#define CHECK_FLOATS(words, ...)                                                                   \
  check_floats(words, (const float[]){__VA_ARGS__},                                                \
               sizeof((const float[]){__VA_ARGS__}) / sizeof(float), __LINE__)

static void check_floats(const uint32_t *words, const float *expected, size_t count, int line) {
  for (size_t i = 0; i < count; i++)
    if (!(fabsf(float_at(words, i) - expected[i]) < 1e-5F))
      test_fail(__FILE__, line, "float %zu is %g, not %g", i, float_at(words, i), expected[i]);
}

static const struct output_record *records_of(const char *source, struct workload *workload) {
  const struct outcome *outcome = fixture_run(source, workload);
  workload_free(workload);
  return (const struct output_record *)outcome_outputs(outcome)->data;
}

static struct workload two_vertices(void) {
  struct workload w;
  workload_init(&w, STAGE_VERTEX, "main");
  w.num_vertices = 2;
  uint32_t floats = fixture_memory(&w, (float[]){1, 2, 3, 4, 5, 6, 7, 8}, 32);
  uint32_t integers = fixture_memory(&w, (int32_t[]){-1, -2, -3, -4, -5, -6, -7, -8}, 32);
  WORKLOAD_ADD(&w, attributes) = (struct attribute){0, NUMBER_FLOAT, floats};
  WORKLOAD_ADD(&w, attributes) = (struct attribute){3, NUMBER_SIGNED, integers};
  return w;
}

#define ATTRIBUTES "layout(location = 0) in vec4 f; layout(location = 3) in ivec2 n;\n"

TEST(vertex_outputs_and_built_ins) {
  struct workload w = two_vertices();
  fixture_buffer(&w, DESCRIPTOR_UNIFORM_BUFFER, 0, (float[]){100}, 4);
  const struct output_record *records =
      records_of(ATTRIBUTES "layout(binding = 0) uniform In { float scale; };\n"
                            "layout(location = 1) out vec3 colour;\n"
                            "layout(location = 1, component = 3) out float alpha;\n"
                            "layout(location = 7) out ivec2 pair;\n"
                            "void main() {\n"
                            "  gl_Position = vec4(f.xyz * scale, -1);\n"
                            "  gl_PointSize = f.w;\n"
                            "  gl_ClipDistance[0] = -f.x;\n"
                            "  gl_ClipDistance[1] = f.y;\n"
                            "  colour = f.zyx;\n"
                            "  alpha = 0.5;\n"
                            "  pair = ivec2(n.y, gl_VertexIndex);\n"
                            "}",
                 &w);
  CHECK_FLOATS(records[0].position, 100, 200, 300, -1);
  CHECK_FLOATS(records[1].position, 500, 600, 700, -1);
  CHECK_FLOATS(&records[1].point_size, 8);
  CHECK_FLOATS(records[1].clip_distances, -5, 6);
  CHECK_FLOATS(records[1].locations[1], 7, 6, 5, 0.5F);
  CHECK(!memcmp(records[1].locations[7], (int32_t[]){-6, 1}, 8));
}

TEST(vertex_aggregates_take_their_locations) {
  struct workload w = two_vertices();
  const struct output_record *records =
      records_of(ATTRIBUTES "struct Light { float power; vec2 axis; };\n"
                            "layout(location = 2) out Block {\n"
                            "  mat2 turn;\n"
                            "  Light lights[2];\n"
                            "  layout(location = 12) dvec3 wide;\n"
                            "  uint last;\n"
                            "};\n"
                            "void main() {\n"
                            "  turn = mat2(f);\n"
                            "  lights = Light[](Light(f.x, f.yz), Light(f.w, f.xx));\n"
                            "  wide = dvec3(f.xyz);\n"
                            "  last = 9;\n"
                            "}",
                 &w);
  CHECK_FLOATS(records[1].locations[3], 7, 8);
  CHECK_FLOATS(records[1].locations[5], 6, 7);
  CHECK_FLOATS(records[1].locations[6], 8);
  CHECK(!memcmp(&records[1].locations[12], (uint64_t[]){0x4014ULL << 48, 0x4018ULL << 48}, 16));
  CHECK_EQ(records[1].locations[13][1], 0x401c0000);
  CHECK_EQ(records[1].locations[14][0], 9);
}

static struct workload four_by_two(void) {
  struct workload w;
  workload_init(&w, STAGE_FRAGMENT, "main");
  w.width = 4;
  w.depth = 0.25F;
  WORKLOAD_ADD(&w, colour_targets) = (struct colour_target){0, NUMBER_FLOAT};
  return w;
}

#define COLOUR "layout(location = 0) out vec4 colour;\n"

TEST(fragment_planes_built_ins_and_targets) {
  struct workload w = four_by_two();
  WORKLOAD_ADD(&w, varyings) =
      (struct varying){.location = 2, .a = {1, 10}, .b = {2, 0}, .c = {0.5F, -4}};
  WORKLOAD_ADD(&w, varyings) =
      (struct varying){.location = 4, .kind = NUMBER_SIGNED, .flat = true, .bits = {7, -9U}};
  WORKLOAD_ADD(&w, colour_targets) = (struct colour_target){2, NUMBER_SIGNED};
  WORKLOAD_ADD(&w, colour_targets) = (struct colour_target){3, NUMBER_FLOAT};
  const struct output_record *records =
      records_of(COLOUR "layout(location = 2) in vec2 uv;\n"
                        "layout(location = 4) flat in ivec2 id;\n"
                        "layout(location = 2) out ivec4 tag;\n"
                        "layout(location = 3) out vec4 place;\n"
                        "void main() {\n"
                        "  colour = vec4(uv, dFdx(uv.x), dFdy(uv.y));\n"
                        "  tag = ivec4(id, gl_FrontFacing, 0);\n"
                        "  place = gl_FragCoord;\n"
                        "}",
                 &w);
  CHECK_FLOATS(records[0].locations[0], 2.25F, 8, 2, -4);
  CHECK_FLOATS(records[7].locations[0], 8.75F, 4, 2, -4);
  CHECK(!memcmp(records[5].locations[2], (int32_t[]){7, -9, 1, 0}, 16));
  CHECK_FLOATS(records[6].locations[3], 2.5F, 1.5F, 0.25F, 1);
  for (size_t i = 0; i < 8; i++)
    CHECK_EQ(records[i].covered, 1);
}

TEST(fragment_depth_is_clamped) {
  struct workload w = four_by_two();
  const struct output_record *records =
      records_of(COLOUR "void main() { colour = vec4(1); gl_FragDepth = gl_FragCoord.x - 1; }", &w);
  const float expected[] = {0, 0.5F, 1, 1};
  for (size_t i = 0; i < COUNT_OF(expected); i++) {
    CHECK_FLOATS(&records[i].depth, expected[i]);
    CHECK_EQ(records[i].covered, 1);
  }
}

TEST(fragment_discard_shows_even_when_the_colour_is_zero) {
  const char *const layouts[] = {"", "layout(early_fragment_tests) in;"};
  for (size_t i = 0; i < COUNT_OF(layouts); i++) {
    struct workload w = four_by_two();
    const struct output_record *records = records_of(
        test_format(COLOUR "%s void main() { if (gl_FragCoord.x > 3) discard; colour = vec4(0); }",
                    layouts[i]),
        &w);
    for (size_t pixel = 0; pixel < 8; pixel++) {
      CHECK_EQ(records[pixel].covered, pixel % 4 != 3);
      CHECK_EQ(records[pixel].locations[0][0], 0);
    }
  }
}

TEST(fragment_reads_an_input_attachment_and_picks_a_level) {
  struct workload w = four_by_two();
  const float texels[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
  struct image image = {.dim = IMAGE_2D, .format = SN_ImageFormatR32f, .size = {4, 2}};
  fixture_image(&w, DESCRIPTOR_INPUT_ATTACHMENT, 0, image, texels)->attachment = 1;
  image.levels = 2;
  fixture_image(&w, DESCRIPTOR_COMBINED_IMAGE_SAMPLER, 1, image, texels);
  const struct output_record *records = records_of(
      COLOUR "layout(binding = 0, input_attachment_index = 1) uniform subpassInput below;\n"
             "layout(binding = 1) uniform sampler2D image;\n"
             "void main() {\n"
             "  vec2 uv = gl_FragCoord.xy / vec2(2, 1);\n"
             "  colour = vec4(subpassLoad(below).x, texture(image, uv).x, 0, 0);\n"
             "}",
      &w);
  CHECK_FLOATS(records[2].locations[0], 3, 9);
  CHECK_FLOATS(records[5].locations[0], 6, 10);
}

TEST(sixteen_bit_values_are_held_widened) {
  struct workload w = two_vertices();
  const char *types = "#extension GL_EXT_shader_explicit_arithmetic_types : require\n";
  const struct output_record *records =
      records_of(test_format("%s" ATTRIBUTES "layout(location = 0) out f16vec2 small;\n"
                             "layout(location = 1) out int16_t narrow;\n"
                             "void main() { small = f16vec2(f.zw); narrow = int16_t(n.x); }",
                             types),
                 &w);
  CHECK_FLOATS(records[1].locations[0], 7, 8);
  CHECK_EQ(records[1].locations[1][0], -5U);
}
