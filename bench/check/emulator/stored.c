#include "bench/check/emulator/stored.h"

#include <stdlib.h>

#include "bench/check/compare.h"
#include "bench/check/interpreter/interpreter.h"
#include "bench/check/seed.h"
#include "bench/support/files.h"

enum { LEAST_SEEDS = 8, MAX_MODULE_BYTES = 1 << 20 };

static void append_word(struct bytes *bytes, const json_t *number) {
  uint32_t word = (uint32_t)json_integer_value(number);
  bytes_append(bytes, &word, sizeof word);
}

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

void stored_append_program(struct bytes *binary, const struct container *container,
                           const void *header, const char *const *keys, const json_t *stored) {
  size_t start = binary->size;
  bytes_append(binary, header, container->program_header);
  for (size_t i = 0; i < container->num_sections; i++) {
    const json_t *rows = keys[i] ? json_object_get(stored, keys[i]) : NULL;
    uint32_t entry[] = {(uint32_t)(binary->size - start), (uint32_t)json_array_size(rows)};
    FOR_EACH (row, rows)
      append_row(binary, row);
    if (i == container->name_section) {
      entry[1] = sizeof "main";
      bytes_append(binary, "main", sizeof "main");
    }
    while (binary->size % 8)
      bytes_append(binary, "", 1);
    memcpy(binary->data + start + container->section_table + i * sizeof entry, entry, sizeof entry);
  }
  uint32_t bytes = (uint32_t)(binary->size - start);
  memcpy(binary->data + start, &bytes, sizeof bytes);
}

void stored_workgroup_size(const json_t *stored, uint32_t size[3]) {
  const json_t *axes = json_object_get(stored, "workgroup_size");
  for (size_t axis = 0; axis < 3; axis++)
    size[axis] = (uint32_t)json_integer_value(json_array_get(axes, axis));
}

// Counts the seed if the reference wrote something that the emulator's result is held to.
static bool agrees_on_seed(const struct emulator *emulator, struct program *source,
                           const struct bytes *binary, uint32_t seed, uint32_t *compared,
                           struct error *error) {
  struct entry_point entry;
  if (!program_entry_point(source, 0, &entry))
    return FAIL_WITH(error, "it has no entry point");
  uint32_t lanes = emulator->subgroup_size(binary->data, binary->size, entry.stage, entry.name);
  if (!lanes)
    return FAIL_WITH(error, "the stored program is damaged");
  struct seeded seeded;
  struct outcome expected = {0};
  struct outcome actual = {0};
  struct comparison comparison = {0};
  bool agrees = seed_workload(&source->module, &entry, seed, lanes, &seeded, error);
  seeded.workload.subgroup_size = lanes; // some styles choose their own
  seed_launch(&seeded.workload, seed);
  if (agrees)
    interpret_for_emulator(&source->module, &seeded.workload, &expected);
  if (agrees && expected.status == RUN_FINISHED) {
    emulator->run(binary->data, binary->size, &seeded.workload, &actual);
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

bool stored_agrees(const struct emulator *emulator, const struct bytes *binary,
                   const char *module_path, struct error *error) {
  struct program *source = program_create();
  struct bytes module = {0};
  bool fine = file_read(module_path, MAX_MODULE_BYTES, &module, error) &&
              program_read(source, module.data, module.size, error) == SINTER_OK;
  uint32_t compared = 0;
  for (uint32_t seed = 1; fine && seed <= SEED_STYLES; seed++)
    fine = agrees_on_seed(emulator, source, binary, seed, &compared, error);
  if (fine && compared < LEAST_SEEDS)
    fine = FAIL_WITH(error, "only %u seeds compared anything", compared);
  bytes_free(&module);
  program_destroy(source);
  return fine;
}
