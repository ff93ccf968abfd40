// The vertex and fragment stages, and images.
#include <stddef.h>
#include <stdlib.h>

#include "bench/check/interpreter/trial.h"

enum {
  RECORD = sizeof(struct output_record) / 4,
  COVERED = offsetof(struct output_record, covered) / 4,
  POSITION = offsetof(struct output_record, position) / 4,
  RGBA8 = 4, // SPIR-V's image formats
  R32F = 3,
};

static uint32_t add_data(struct trial *trial, const void *data, size_t size) {
  uint32_t memory = workload_add_memory(&trial->workload, size);
  memcpy(trial->workload.memories[memory].data, data, size);
  return memory;
}

TEST(vertices_read_attributes_and_write_records) {
  struct trial *trial = trial_begin(STAGE_VERTEX);
  trial->workload.num_vertices = 2;
  uint32_t memory = add_data(trial, (float[]){1, 2, 3, 4, 5, 6, 7, 8}, 32);
  WORKLOAD_ADD(&trial->workload, attributes) = (struct attribute){3, NUMBER_FLOAT, memory};
  const char *interface =
      "%in: ptr<Input, f32x2> = variable [Location(3), Component(1)]\n"
      "type %Vertex = struct<f32x4, f32> [Block, 0: BuiltIn(Position), 1: BuiltIn(PointSize)]\n"
      "%vertex: ptr<Output, %Vertex> = variable\n"
      "type %Two = array<f32, 2u>\n%out: ptr<Output, %Two> = variable [Location(1)]";
  const char *body = "%v = load %in\n%p = deref_struct %vertex, 0\nstore %p, %v.xyyx\n"
                     "%q = deref_array %out, 1\nstore %q, %v.y";
  CHECK_EQ(trial_run(trial, 0, "%in, %vertex, %out", interface, body), RUN_FINISHED);
  const struct result *outputs = outcome_outputs(&trial->outcome);
  CHECK(result_float(outputs, POSITION + 3) == 2);
  CHECK(result_float(outputs, RECORD + 8) == 7);
  CHECK_EQ(outputs->marks[16], MARK_UNWRITTEN);
}

// 4 by 2 pixels, whose input is 1 + 2x + 3y.
static const struct result *shade(const char *body) {
  struct trial *trial = trial_begin(STAGE_FRAGMENT);
  trial->workload.width = 4;
  trial->workload.num_descriptors = 0;
  WORKLOAD_ADD(&trial->workload, varyings) = (struct varying){.a = {1}, .b = {2}, .c = {3}};
  const char *interface = "%in: ptr<Input, f32> = variable [Location(0)]\n"
                          "%out: ptr<Output, f32> = variable [Location(0)]";
  CHECK_EQ(trial_run(trial, 0, "%in, %out", interface, body), RUN_FINISHED);
  return outcome_outputs(&trial->outcome);
}

#define IN_THE_FIRST_PIXEL(action)                                                                 \
  "%v = load %in\n%c = ford_less_than %v, 4.0\nif %c {\n" action "\n}\n"

TEST(a_demoted_pixel_helps_and_a_killed_one_does_not) {
  const struct result *outputs = shade(
      IN_THE_FIRST_PIXEL("demote_to_helper_invocation") "%d: f32 = fwidth %v\nstore %out, %d");
  CHECK_EQ(result_word(outputs, COVERED), 0);
  CHECK_EQ(result_word(outputs, RECORD + COVERED), 1);
  CHECK(result_float(outputs, RECORD) == 5 && !result_is_open(outputs, RECORD));
  outputs = shade(IN_THE_FIRST_PIXEL("kill") "%d: f32 = dpdy_fine %v\nstore %out, %d");
  CHECK(result_is_open(outputs, 4 * (size_t)RECORD));
  CHECK(result_float(outputs, RECORD) == 3 && !result_is_open(outputs, RECORD));
}

TEST(an_emulator_may_hold_only_relaxed_floats_in_16_bits) {
  struct trial *trial = trial_begin(STAGE_FRAGMENT);
  const char *body = "%a = fmul 0.1, 3.0 [relaxed]\n%b = fmul 0.1, 3.0\n"
                     "%c = fmul 0.5, 3.0 [relaxed]\n%d = fmul 300.0, 300.0 [relaxed]\n"
                     "%v: f32x4 = vec %a, %b, %c, %d\nstore %out, %v";
  for (int emulated = 0; emulated < 2; emulated++) {
    trial->interpret = emulated ? interpret_for_emulator : interpret;
    CHECK_EQ(trial_run(trial, 0, "%out", "%out: ptr<Output, f32x4> = variable [Location(0)]", body),
             RUN_FINISHED);
    const struct result *outputs = outcome_outputs(&trial->outcome);
    CHECK(result_float(outputs, 0) == result_float(outputs, 1));
    CHECK_EQ(result_error(outputs, 0) > 2e-4, emulated);
    CHECK(result_error(outputs, 0) < 2e-3 && result_error(outputs, 1) < 1e-7);
    CHECK(result_error(outputs, 2) == 0);
    CHECK_EQ(result_is_open(outputs, 3), emulated);
  }
}

TEST(an_emulator_may_take_a_derivative_from_the_other_row) {
  struct trial *trial = trial_begin(STAGE_FRAGMENT);
  const char *interface = "%pixel: ptr<Input, f32x4> = variable [BuiltIn(FragCoord)]\n"
                          "%out: ptr<Output, f32> = variable [Location(0)]";
  const char *body = "%p = load %pixel\n%xy = fmul %p.x, %p.y\n%d: f32 = dpdx %xy\nstore %out, %d";
  for (int emulated = 0; emulated < 2; emulated++) {
    trial->interpret = emulated ? interpret_for_emulator : interpret;
    CHECK_EQ(trial_run(trial, 0, "%pixel, %out", interface, body), RUN_FINISHED);
    CHECK(result_float(outcome_outputs(&trial->outcome), 0) == 0.5F);
    CHECK_EQ((int)result_error(outcome_outputs(&trial->outcome), 0), emulated);
  }
}

TEST(a_close_call_opens_only_its_own_pixel) {
  const struct result *outputs =
      shade("%v = load %in\n%c = ford_less_than %v, 3.5\nif %c { kill }\nstore %out, %v");
  CHECK(result_is_open(outputs, COVERED));
  CHECK(result_float(outputs, 7 * (size_t)RECORD) == 12.5F &&
        !result_is_open(outputs, 7 * (size_t)RECORD));
}

// Level 0 is 2 by 2, with 1 2 over 3 4, and level 1 is 10. As a cube, face i is all i.
static const struct trial *sample_after(const char *before, struct sampler sampler,
                                        enum image_dim dim, const char *type,
                                        const char *operation) {
  struct trial *trial = trial_begin(STAGE_COMPUTE);
  bool cube = dim == IMAGE_CUBE;
  uint32_t memory =
      add_data(trial, cube ? (float[6]){0, 1, 2, 3, 4, 5} : (float[6]){1, 2, 3, 4, 10}, 24);
  uint32_t side = cube ? 1 : 2;
  WORKLOAD_ADD(&trial->workload, images) =
      (struct image){memory, dim, false, R32F, {side, side, 1}, cube ? 6 : 1, side, 1};
  sampler.max_lod = 8;
  WORKLOAD_ADD(&trial->workload, descriptors) = (struct descriptor){
      .binding = 1, .kind = DESCRIPTOR_COMBINED_IMAGE_SAMPLER, .sampler = sampler};
  char *declarations = format_string(
      "type %%Sparse = struct<i32, f32x4>\n"
      "let %%Image = image<f32, %s, 0, 0, 0, 1, Unknown>\n"
      "%%texture: ptr<UniformConstant, sampled_image<%%Image>> = variable [Binding(1)]\n"
      "type %%View = struct<%s> [Block, 0: Offset(0)]\n%%view: ptr<StorageBuffer, %%View> = "
      "variable [Binding(0)]",
      cube ? "Cube" : "2D", type);
  char *body =
      format_string("%%t = load %%texture\n%%image: %%Image = image %%t\n%s\n%%x: %s = %s\n"
                    "%%p = deref_struct %%view, 0\nstore %%p, %%x",
                    before, type, operation);
  trial_run(trial, 1, "", declarations, body);
  free(declarations);
  free(body);
  return trial;
}

static const struct trial *sample(struct sampler sampler, enum image_dim dim, const char *type,
                                  const char *operation) {
  return sample_after("", sampler, dim, type, operation);
}

static const char *red(struct sampler sampler, const char *operands) {
  char *operation = format_string("image_sample_explicit_lod %%t, %s", operands);
  const struct trial *trial =
      sample(sampler, strstr(operands, "f32x3") ? IMAGE_CUBE : IMAGE_2D, "f32x4", operation);
  free(operation);
  return trial_floats(trial, 1);
}

static const struct sampler nearest = {0};
static const struct sampler linear = {FILTER_LINEAR, FILTER_LINEAR, FILTER_LINEAR,
                                      .wrap = {WRAP_CLAMP_TO_EDGE, WRAP_CLAMP_TO_BORDER}};

TEST(filters_and_wraps) {
  CHECK_STR(red(nearest, "f32x2(1.25, -0.25), Lod(0.0)"), "3");
  CHECK_STR(red(nearest, "f32x2(0.25, 0.25), Lod(0.0) | ConstOffset(i32x2(1, 1))"), "4");
  CHECK_STR(red((struct sampler){.wrap = {WRAP_MIRRORED_REPEAT}}, "f32x2(1.25, 0.25), Lod(0.0)"),
            "2");
  CHECK_STR(red(nearest, "f32x2(0.5, 0.25), Lod(0.0)"), "?");
  CHECK_STR(red(linear, "f32x2(0.5, 0.5), Lod(0.0)"), "2.5~");
  CHECK_STR(red(linear, "f32x2(2, 1), Lod(0.0)"), "2~");
}

TEST(levels) {
  CHECK_STR(red(nearest, "f32x2(0.25, 0.25), Lod(0.75)"), "10");
  CHECK_STR(red(linear, "f32x2(0.5, 0.5), Lod(0.5)"), "6.25~");
  CHECK_STR(red(nearest, "f32x2(0.25, 0.25), Grad(f32x2(0, 4), f32x2(0, 0))"), "10");
  CHECK_STR(red(nearest, "f32x2(0.25, 0.25), Grad(f32x2(0.1, 0), f32x2(0, 0.1))"), "1");
}

TEST(cubes_choose_a_face_and_blend_across_edges) {
  CHECK_STR(red(nearest, "f32x3(0.1, -2, 0.3), Lod(0.0)"), "3");
  CHECK_STR(red(linear, "f32x3(1, 0, 0.5), Lod(0.0)"), "1~"); // three parts +x, one part +z
}

TEST(gathers_comparisons_fetches_and_queries) {
  CHECK_STR(
      trial_floats(sample(nearest, IMAGE_2D, "f32x4", "image_gather %t, f32x2(0.5, 0.5), 0"), 4),
      "3 4 2 1");
  struct sampler less = {.compares = true, .compare_op = 1};
  CHECK_STR(trial_floats(
                sample(less, IMAGE_2D, "f32x4", "image_dref_gather %t, f32x2(0.5, 0.5), 2.5"), 4),
            "1 1 0 0");
  CHECK_STR(
      trial_floats(sample(less, IMAGE_2D, "f32",
                          "image_sample_proj_dref_explicit_lod %t, f32x3(3, 1, 4), 6.0, Lod(0.0)"),
                   1),
      "1");
  CHECK_STR(trial_floats(
                sample(nearest, IMAGE_2D, "f32x4", "image_fetch %image, i32x2(0, 1), Lod(0)"), 4),
            "3 0 0 1");
  CHECK_STR(trial_floats(
                sample(nearest, IMAGE_2D, "f32x4", "image_fetch %image, i32x2(0, 1), Lod(1)"), 1),
            "?");
  CHECK_STR(trial_words(sample(nearest, IMAGE_2D, "i32x2", "image_query_size_lod %image, 1"), 2),
            "1 1");
}

TEST(a_sparse_image_is_resident) {
  const char *operation = "select %there, %texel.x, 0.0";
  const char *before = "%s: %Sparse = image_sparse_fetch %image, i32x2(1, 0)\n"
                       "%code = composite_extract %s, 0\n%texel = composite_extract %s, 1\n"
                       "%there: bool = image_sparse_texels_resident %code";
  CHECK_STR(trial_floats(sample_after(before, nearest, IMAGE_2D, "f32", operation), 1), "2");
}

TEST(a_storage_image_clamps_and_rounds) {
  struct trial *trial = trial_begin(STAGE_COMPUTE);
  uint32_t memory = workload_add_memory(&trial->workload, 8);
  WORKLOAD_ADD(&trial->workload, images) =
      (struct image){memory, IMAGE_2D, false, RGBA8, {2, 1, 1}, 1, 1, 1};
  WORKLOAD_ADD(&trial->workload, descriptors) =
      (struct descriptor){.binding = 1, .kind = DESCRIPTOR_STORAGE_IMAGE};
  CHECK_EQ(
      trial_run(
          trial, 1, "",
          "%v: ptr<UniformConstant, image<f32, 2D, 0, 0, 0, 2, Rgba8>> = variable [Binding(1)]",
          "%image = load %v\nimage_write %image, i32x2(1, 0), f32x4(-1, 0.2, 1, 7)\n"
          "image_write %image, i32x2(2, 0), f32x4(1)"),
      RUN_FINISHED);
  const struct result *texels = &trial->outcome.results[memory];
  CHECK_EQ(result_word(texels, 0), 0);
  CHECK_EQ(result_word(texels, 1), 0xffff3300);
  CHECK_EQ(texels->marks[5], MARK_NORM8);
}
