// The driver's side of the emulator, on programs that do nothing but end: what is put in a register
// comes out again as an output.
#include <string.h>

#include "bench/check/a6xx/draw.h"
#include "bench/check/runners.h"
#include "tools/testing/test.h"

enum { FORMAT_R32F = 3 };
static const uint64_t END = 0x0300000000000000;
static const uint64_t SYNC = 0x1000000000000000; // (sy)

struct binary {
  struct sn_a6xx_file file;
  struct sn_a6xx_program program;
  uint64_t sections[32];
};

static void add(struct binary *binary, enum sn_a6xx_section section, const void *rows,
                uint32_t count, size_t size) {
  struct sn_a6xx_program *program = &binary->program;
  memcpy((char *)binary + sizeof binary->file + program->bytes, rows, count * size);
  program->sections[section].offset = program->bytes;
  program->sections[section].count = count;
  program->bytes += (count * size + 7) / 8 * 8;
}

#define ADD(binary, section, tag, ...)                                                             \
  add(binary, section, (struct tag[]){__VA_ARGS__},                                                \
      sizeof((struct tag[]){__VA_ARGS__}) / sizeof(struct tag), sizeof(struct tag))

static struct binary make_binary(uint32_t model, uint64_t word) {
  struct binary binary = {
      .file = {.magic = SN_A6XX_MAGIC, .version = SN_A6XX_VERSION, .num_programs = 1},
      .program = {.bytes = sizeof binary.program, model, .wave_size = 64, .full_registers = 2}};
  add(&binary, SN_A6XX_CODE, &word, 1, sizeof word);
  add(&binary, SN_A6XX_NAME, "main", sizeof "main", 1);
  return binary;
}

// Gives the last output record, and frees the workload. The reason is empty if the run finished.
static struct output_record run(const struct binary *binary, struct workload *workload,
                                struct error *reason) {
  struct outcome outcome;
  struct output_record record;
  a6xx_emulator.run(binary, sizeof binary->file + binary->program.bytes, workload, &outcome);
  const struct result *outputs = outcome_outputs(&outcome);
  memcpy(&record, outputs->data + outputs->size - sizeof record, sizeof record);
  error_format(reason, "%s", outcome.status == RUN_FINISHED ? "" : outcome.reason.text);
  outcome_free(&outcome);
  workload_free(workload);
  return record;
}

static struct error refusal(const struct binary *binary) {
  struct workload workload;
  struct error reason;
  workload_init(&workload, STAGE_VERTEX, "main");
  run(binary, &workload, &reason);
  return reason;
}

TEST(vertices_past_the_first_wave_get_their_index_and_attributes) {
  struct binary binary = make_binary(MODEL_VERTEX, END);
  ADD(&binary, SN_A6XX_SYSTEM_VALUES, sn_a6xx_system_value, {SN_A6XX_VERTEX_ID, 0});
  ADD(&binary, SN_A6XX_INPUTS, sn_a6xx_input, {.location = 3, .component = 2, .place = 1});
  ADD(&binary, SN_A6XX_OUTPUTS, sn_a6xx_output, {5, 0, 0, 0}, {5, 1, 1, 0}, {5, 2, 2, 0});
  struct workload workload;
  workload_init(&workload, STAGE_VERTEX, "main");
  workload.num_vertices = 70;
  uint32_t memory = workload_add_memory(&workload, (size_t)70 * 16);
  workload.memories[memory].data[69 * 16 + 8] = 42;
  WORKLOAD_ADD(&workload, attributes) = (struct attribute){3, NUMBER_UNSIGNED, memory};
  struct error reason;
  struct output_record record = run(&binary, &workload, &reason);
  CHECK_STR(reason.text, "");
  CHECK_EQ(record.locations[5][0], 69);
  CHECK_EQ(record.locations[5][1], 42);
  CHECK_EQ(record.locations[5][2], GARBAGE);
}

TEST(a_pixel_knows_its_place_in_sixteenths) {
  struct binary binary = make_binary(MODEL_FRAGMENT, END);
  ADD(&binary, SN_A6XX_SYSTEM_VALUES, sn_a6xx_system_value, {SN_A6XX_FRAG_COORD, 4});
  ADD(&binary, SN_A6XX_OUTPUTS, sn_a6xx_output, {0, 0, 4, 0}, {0, 1, 5, 0});
  struct workload workload;
  workload_init(&workload, STAGE_FRAGMENT, "main");
  workload.width = 6;
  workload.height = 4;
  struct error reason;
  struct output_record record = run(&binary, &workload, &reason);
  CHECK_STR(reason.text, "");
  CHECK_EQ(record.covered, 1);
  CHECK_EQ(record.locations[0][0], 5 * 16 + 8);
  CHECK_EQ(record.locations[0][1], 3 * 16 + 8);
}

// Each of 2 by 2 pixels samples its own texel, of which the last is 4.
static float prefetch(uint64_t word, struct error *reason) {
  struct binary binary = make_binary(MODEL_FRAGMENT, word);
  ADD(&binary, SN_A6XX_BINDINGS, sn_a6xx_binding,
      {1, 7, DESCRIPTOR_COMBINED_IMAGE_SAMPLER, .count = 1, .base = 1, .first_slot = 2,
       .stride = 2});
  ADD(&binary, SN_A6XX_INPUTS, sn_a6xx_input, {0, 0, 4, 0}, {0, 1, 5, 0});
  ADD(&binary, SN_A6XX_PREFETCHES, sn_a6xx_prefetch, {4, 1, 2, 1, 3, .reg = 6, .mask = 1});
  ADD(&binary, SN_A6XX_OUTPUTS, sn_a6xx_output, {0, 0, 6, 0});
  struct workload workload;
  workload_init(&workload, STAGE_FRAGMENT, "main");
  uint32_t memory = workload_add_memory(&workload, 16);
  memcpy(workload.memories[memory].data, (float[]){1, 2, 3, 4}, 16);
  WORKLOAD_ADD(&workload, images) =
      (struct image){memory, IMAGE_2D, false, FORMAT_R32F, {2, 2, 1}, 1, 1, 1};
  WORKLOAD_ADD(&workload, descriptors) =
      (struct descriptor){1, 7, .kind = DESCRIPTOR_COMBINED_IMAGE_SAMPLER};
  WORKLOAD_ADD(&workload, varyings) = (struct varying){.b = {0.5F, 0}, .c = {0, 0.5F}};
  return float_of(run(&binary, &workload, reason).locations[0][0]);
}

TEST(a_prefetch_samples_and_must_be_awaited) {
  struct error reason;
  CHECK(prefetch(END | SYNC, &reason) == 4);
  CHECK_STR(reason.text, "");
  prefetch(END, &reason);
  CHECK_CONTAINS(reason.text, "(sy)");
}

TEST(a_damaged_binary_is_refused_with_the_cause) {
  const struct binary good = make_binary(MODEL_VERTEX, END);
  CHECK_STR(refusal(&good).text, "");
  struct binary bad = good;
  bad.file.version++;
  CHECK_CONTAINS(refusal(&bad).text, "version");
  bad = good;
  bad.file.num_programs++;
  CHECK_CONTAINS(refusal(&bad).text, "does not fit the file");
  bad = good;
  bad.program.sections[SN_A6XX_CODE].count = UINT32_MAX;
  CHECK_CONTAINS(refusal(&bad).text, "does not fit its program");
  bad = good;
  bad.program.stage = MODEL_FRAGMENT;
  CHECK_CONTAINS(refusal(&bad).text, "no entry point");
  bad = good;
  ADD(&bad, SN_A6XX_CONSTANTS, sn_a6xx_constants, {.num_words = 1});
  CHECK_CONTAINS(refusal(&bad).text, "constants from word 0");
  bad = good;
  ADD(&bad, SN_A6XX_SYSTEM_VALUES, sn_a6xx_system_value, {SN_A6XX_FRONT_FACE, 0});
  CHECK_CONTAINS(refusal(&bad).text, "no system value");
  bad = good;
  ADD(&bad, SN_A6XX_INPUTS, sn_a6xx_input, {.place = 8});
  CHECK_CONTAINS(refusal(&bad).text, "r2.x lies outside the footprint");
}

// ---- Between stages ----

#define BOTH_SYNCS (SYNC | 1ULL << 44)
#define SIX_NOPS (5ULL << 40)
#define CHMASK (9ULL << 55)
#define CHSH (10ULL << 55)
#define MOVE(reg, number) (0x204cc00000000000 | (uint64_t)(reg) << 32 | (number))
#define LDLW(reg, address, offset)                                                                 \
  (0xc286000001800001 | (uint64_t)(reg) << 32 | (address) << 14 | (offset) << 1)
#define STLW(address, reg) (0xc2c6010001800000 | (uint64_t)(address) << 41 | (reg) << 1)

#define SET_CODE(binary, ...)                                                                      \
  add(binary, SN_A6XX_CODE, (uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}) / 8, 8)

// Primitive 9 is a point, whose location 3 has 42 in its second component.
static struct output_record run_point(const struct binary *binary, enum stage stage,
                                      struct error *reason) {
  struct workload workload;
  workload_init(&workload, stage, "main");
  workload.primitives = (struct primitives){
      .count = 1,
      .first_id = 9,
      .vertices = 1,
      .invocations = 1,
      .memory = workload_add_memory(&workload, 2 * sizeof(struct output_record)),
      .max_emitted = 1,
      .domain = TESS_QUADS};
  workload.memories[0].data[3 * 16 + 4] = 42;
  return run(binary, &workload, reason);
}

static struct binary make_geometry_binary(uint32_t model) {
  struct binary binary = make_binary(model, END);
  binary.program.primitive = (struct sn_a6xx_primitive){SN_A6XX_INPUT_POINTS, 1, 1, 4};
  ADD(&binary, SN_A6XX_SYSTEM_VALUES, sn_a6xx_system_value, {SN_A6XX_GEOMETRY_HEADER, 0},
      {SN_A6XX_PRIMITIVE_ID, 1});
  return binary;
}

// A vertex has an unread slot and then this one, and the first primitive is number 1.
TEST(a_geometry_shader_reads_local_memory_and_flags_its_vertex) {
  struct binary binary = make_geometry_binary(MODEL_GEOMETRY);
  ADD(&binary, SN_A6XX_INPUTS, sn_a6xx_input, {.location = 3, .component = 1, .place = 3});
  ADD(&binary, SN_A6XX_OUTPUTS, sn_a6xx_output, {0, 0, 1, 0}, {1, 0, 3, 0},
      {SN_A6XX_VERTEX_FLAGS, 0, 2, 0});
  struct error reason;
  run_point(&binary, STAGE_GEOMETRY, &reason);
  CHECK(strstr(reason.text, "the stage before may still be storing"));
  SET_CODE(&binary, MOVE(2, 4) | BOTH_SYNCS, SIX_NOPS, LDLW(3, 2, 48), END);
  run_point(&binary, STAGE_GEOMETRY, &reason);
  CHECK(strstr(reason.text, "(ss)"));
  SET_CODE(&binary, MOVE(2, 4) | BOTH_SYNCS, SIX_NOPS, LDLW(3, 2, 48), END | BOTH_SYNCS);
  struct output_record record = run_point(&binary, STAGE_GEOMETRY, &reason);
  CHECK(!*reason.text && record.covered && record.starts_strip);
  CHECK_EQ(record.locations[0][0], 9);
  CHECK_EQ(record.locations[1][0], 42);
}

TEST(a_shader_that_chains_stores_its_outputs_and_keeps_its_header) {
  struct binary binary = make_geometry_binary(MODEL_VERTEX);
  binary.program.flags = SN_A6XX_CHAINS_TO_GEOMETRY;
  ADD(&binary, SN_A6XX_OUTPUTS, sn_a6xx_output, {5, 0, 0, 0});
  CHECK(strstr(refusal(&binary).text, "ends in chsh"));
  SET_CODE(&binary, CHSH);
  CHECK(strstr(refusal(&binary).text, "must follow chmask"));
  SET_CODE(&binary, MOVE(1, 48), CHMASK, CHSH);
  CHECK(strstr(refusal(&binary).text, "r0.y has changed"));
  SET_CODE(&binary, MOVE(2, 48), SIX_NOPS, STLW(2, 1), CHMASK, CHSH);
  struct error reason;
  CHECK_EQ(run_point(&binary, STAGE_VERTEX, &reason).locations[5][0], 9);
  CHECK(!*reason.text);
}

TEST(a_control_shader_needs_its_header_and_must_store_its_id) {
  struct binary binary = make_binary(MODEL_CONTROL, END | BOTH_SYNCS);
  struct error reason;
  run_point(&binary, STAGE_TESS_CONTROL, &reason);
  CHECK(strstr(reason.text, "must lie in r0.x"));
  ADD(&binary, SN_A6XX_SYSTEM_VALUES, sn_a6xx_system_value, {SN_A6XX_CONTROL_HEADER, 0},
      {SN_A6XX_PATCH_INDEX, 1}, {SN_A6XX_PRIMITIVE_ID, 2});
  run_point(&binary, STAGE_TESS_CONTROL, &reason);
  CHECK(strstr(reason.text, "do not start with its id"));
}
