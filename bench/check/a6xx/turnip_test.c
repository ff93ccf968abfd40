// Runs turnip/, which Mesa's Turnip compiled from our shaders, on the emulator, against the
// interpreter. Turnip's code works on silicon, so a failure here is a fault of the emulator.
#include <stdlib.h>

#include "bench/check/a6xx/draw.h"
#include "bench/check/emulator/stored.h"
#include "tools/testing/test.h"

#define STORED "bench/check/a6xx/turnip/"

enum { LEAST_SHADERS = 12 };

// ---- From a stored program to a binary ----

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
  stored_workgroup_size(stored, program.workgroup_size);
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
  stored_append_program(&binary, &a6xx_container, &program, keys, stored);
  return binary;
}

// ---- Running ----

// `edit`, unless it is null, changes each instruction first.
static bool agrees(const char *name, uint64_t (*edit)(uint64_t), struct error *error) {
  char *stored_path = format_string(STORED "%s.json", name);
  char *module_path = format_string(STORED_COMPUTE_MODULES "%s.comp.spv", name);
  json_t *stored = json_load_document(stored_path, "sinter-a6xx-program", 1, error);
  struct bytes binary = binary_of(stored);
  const struct sn_a6xx_program *program = (void *)(binary.data + sizeof(struct sn_a6xx_file));
  uint64_t *code = (uint64_t *)sn_a6xx_section(program, SN_A6XX_CODE);
  for (uint32_t i = 0; edit && i < program->sections[SN_A6XX_CODE].count; i++)
    code[i] = edit(code[i]);
  bool fine = stored && stored_agrees(&a6xx_emulator, &binary, module_path, error);
  bytes_free(&binary);
  json_decref(stored);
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
