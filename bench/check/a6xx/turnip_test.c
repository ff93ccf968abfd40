// Runs what Mesa's Turnip compiled from the shaders in turnip/ on the emulator, against the
// interpreter. Turnip's code works on silicon, so a failure here is a fault of the emulator.
#include <stdlib.h>

#include "bench/check/compare.h"
#include "bench/check/interpreter/interpreter.h"
#include "bench/check/runners.h"
#include "bench/check/seed.h"
#include "bench/support/files.h"
#include "bench/support/json.h"
#include "compiler/a6xx/binary.h"
#include "tools/testing/test.h"

#define MODULES "bench/check/a6xx/"
#define STORED MODULES "turnip/"

enum { MODEL_COMPUTE = 5, LEAST_SHADERS = 12, LEAST_SEEDS = 8, MAX_MODULE_BYTES = 1 << 20 };

// ---- From a stored program to a binary ----

static void append_word(struct bytes *bytes, const json_t *number) {
  uint32_t word = (uint32_t)json_integer_value(number);
  bytes_append(bytes, &word, sizeof word);
}

// A row is an instruction in hexadecimal, a word, or the words of a struct.
static void append_row(struct bytes *bytes, const json_t *row) {
  if (json_is_string(row)) {
    uint64_t instruction = strtoull(json_string_value(row), NULL, 16);
    bytes_append(bytes, &instruction, sizeof instruction);
  } else if (json_is_integer(row)) {
    append_word(bytes, row);
  } else {
    FOR_EACH (field, row)
      append_word(bytes, field);
  }
}

static struct sn_a6xx_program header_of(const json_t *stored) {
  struct sn_a6xx_program program = {
      .stage = MODEL_COMPUTE,
      .flags = SN_A6XX_WRITES_MEMORY | (get_flag(stored, "has_barrier") ? SN_A6XX_HAS_BARRIER : 0),
      .wave_size = (uint32_t)get_integer(stored, "wave_size"),
      .full_registers = (uint32_t)get_integer(stored, "full_registers"),
      .half_registers = (uint32_t)get_integer(stored, "half_registers"),
      .constant_vec4s = (uint32_t)get_integer(stored, "constant_vec4s"),
      .branch_stack = (uint32_t)get_integer(stored, "branch_stack"),
      .shared_bytes = (uint32_t)get_integer(stored, "shared_bytes"),
      .scratch_bytes = (uint32_t)get_integer(stored, "scratch_bytes")};
  const json_t *size = json_object_get(stored, "workgroup_size");
  for (size_t axis = 0; axis < 3; axis++)
    program.workgroup_size[axis] = (uint32_t)json_integer_value(json_array_get(size, axis));
  return program;
}

static struct bytes binary_of(const json_t *stored) {
  static const char *const keys[SN_A6XX_SECTION_COUNT] = {[SN_A6XX_CODE] = "code",
                                                          [SN_A6XX_BINDINGS] = "bindings",
                                                          [SN_A6XX_CONSTANTS] = "constants",
                                                          [SN_A6XX_DATA] = "data",
                                                          [SN_A6XX_SYSTEM_VALUES] =
                                                              "system_values"};
  struct sn_a6xx_file file = {
      .magic = SN_A6XX_MAGIC, .version = SN_A6XX_VERSION, .num_programs = 1};
  struct sn_a6xx_program program = header_of(stored);
  struct bytes binary = {0};
  bytes_append(&binary, &file, sizeof file);
  bytes_append(&binary, &program, sizeof program);
  for (size_t i = 0; i < SN_A6XX_SECTION_COUNT; i++) {
    const json_t *rows = keys[i] ? json_object_get(stored, keys[i]) : NULL;
    program.sections[i].offset = (uint32_t)(binary.size - sizeof file);
    program.sections[i].count = (uint32_t)json_array_size(rows);
    FOR_EACH (row, rows)
      append_row(&binary, row);
    if (i == SN_A6XX_NAME) {
      program.sections[i].count = sizeof "main";
      bytes_append(&binary, "main", sizeof "main");
    }
    while (binary.size % 8)
      bytes_append(&binary, "", 1);
  }
  program.bytes = (uint32_t)(binary.size - sizeof file);
  memcpy(binary.data + sizeof file, &program, sizeof program);
  return binary;
}

// ---- Running ----

// Counts the seed if the reference wrote something that the emulator's result is held to.
static bool agrees_on_seed(struct program *source, const struct bytes *binary, uint32_t seed,
                           uint32_t *compared, struct error *error) {
  struct entry_point entry;
  if (!program_entry_point(source, 0, &entry))
    return FAIL_WITH(error, "it has no entry point");
  uint32_t lanes = a6xx_emulator.subgroup_size(binary->data, binary->size, entry.stage, entry.name);
  if (!lanes)
    return FAIL_WITH(error, "the stored program is damaged");
  struct seeded seeded;
  struct outcome expected = {0};
  struct outcome actual = {0};
  struct comparison comparison = {0};
  bool agrees = seed_workload(&source->module, &entry, seed, lanes, &seeded, error);
  seeded.workload.subgroup_size = lanes; // some styles choose their own
  if (agrees)
    interpret_for_emulator(&source->module, &seeded.workload, &expected);
  if (agrees && expected.status == RUN_FINISHED) {
    a6xx_emulator.run(binary->data, binary->size, &seeded.workload, &actual);
    if (actual.status == RUN_FINISHED)
      compare_outcomes(&seeded.workload, &expected, &expected, &actual, &comparison);
    else
      comparison = (struct comparison){.differs = true, .difference = actual.reason};
    agrees =
        !comparison.differs || FAIL_WITH(error, "seed %u: %s", seed, comparison.difference.text);
    *compared += comparison.checked > 0;
  }
  outcome_free(&actual);
  outcome_free(&expected);
  seeded_free(&seeded);
  return agrees;
}

// `edit`, unless it is null, changes each instruction first.
static bool agrees(const char *name, uint64_t (*edit)(uint64_t), struct error *error) {
  char *stored_path = format_string(STORED "%s.json", name);
  char *module_path = format_string(MODULES "%s.comp.spv", name);
  struct program *source = program_create();
  struct bytes module = {0};
  json_t *stored = json_load_document(stored_path, "sinter-a6xx-program", 1, error);
  bool fine = stored && file_read(module_path, MAX_MODULE_BYTES, &module, error) &&
              program_read(source, module.data, module.size, error) == SINTER_OK;
  struct bytes binary = binary_of(stored);
  const struct sn_a6xx_program *program = (void *)(binary.data + sizeof(struct sn_a6xx_file));
  uint64_t *code = (uint64_t *)sn_a6xx_section(program, SN_A6XX_CODE);
  for (uint32_t i = 0; edit && i < program->sections[SN_A6XX_CODE].count; i++)
    code[i] = edit(code[i]);
  uint32_t compared = 0;
  for (uint32_t seed = 1; fine && seed <= SEED_STYLES; seed++)
    fine = agrees_on_seed(source, &binary, seed, &compared, error);
  if (fine && compared < LEAST_SEEDS)
    fine = FAIL_WITH(error, "only %u seeds compared anything", compared);
  bytes_free(&binary);
  bytes_free(&module);
  json_decref(stored);
  program_destroy(source);
  free(module_path);
  free(stored_path);
  return fine;
}

static void check_shader(const void *name) {
  struct error error;
  if (!agrees(name, NULL, &error))
    FAIL("%s", error.text);
}

TEST(turnips_code_gives_the_reference_result) {
  const char *const *paths = test_glob(STORED "*.json");
  size_t count = 0;
  for (; paths[count]; count++) {
    const char *file = paths[count] + strlen(STORED);
    const char *name = test_format("%.*s", (int)strcspn(file, "."), file);
    test_case(check_shader, name, "%s", name);
  }
  CHECK(count >= LEAST_SHADERS);
}

// ---- The hazard checks are on ----

static uint64_t without_sy(uint64_t word) {
  return word & ~(UINT64_C(1) << 60);
}

static uint64_t without_jp(uint64_t word) {
  return word & ~(UINT64_C(1) << 59);
}

// Categories 0 to 4 have the flag.
static uint64_t without_ss(uint64_t word) {
  return word >> 61 <= 4 ? word & ~(UINT64_C(1) << 44) : word;
}

// A nop has only its flags and its repeat count set.
static uint64_t without_repeated_nops(uint64_t word) {
  const uint64_t repeat = UINT64_C(7) << 40;
  return without_sy(without_jp(without_ss(word))) & ~repeat ? word : word & ~repeat;
}

TEST(turnips_code_fails_without_its_flags_and_delays) {
  struct error error = {0};
  CHECK(!agrees("loops", without_sy, &error));
  CHECK_CONTAINS(error.text, "(sy)");
  CHECK(!agrees("loops", without_jp, &error));
  CHECK_CONTAINS(error.text, "(jp)");
  CHECK(!agrees("transcendentals", without_ss, &error));
  CHECK_CONTAINS(error.text, "(ss)");
  CHECK(!agrees("loops", without_repeated_nops, &error));
  CHECK_CONTAINS(error.text, "delay");
}
