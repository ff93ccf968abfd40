// Fuzzes Amber scripts: parsing, preparing each dispatch, and the expectations. No shader runs.
//
// An input is a script, then perhaps a line "#!file" and the contents of every file that it names,
// which are also what every tool prints. The linker diverts reading and starting tools to this
// file, so a path or a flag that the fuzzer makes up reaches nothing.
#include <stdlib.h>
#include <string.h>

#include "bench/check/amber/script.h"
#include "bench/support/process.h"
#include "bench/support/scratch.h"
#include "tools/fuzzing/fuzz.h"

static const char script_path[] = "fuzz.amber";
static struct word script, other_file;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
bool __wrap_file_read(const char *path, size_t limit, struct bytes *contents, struct error *error) {
  struct word file = path == script_path ? script : other_file;
  if (!file.text || file.length > limit)
    return FAIL_WITH(error, "cannot read it");
  bytes_append(contents, file.text, file.length);
  return true;
}

bool __wrap_file_write(const char *path, const void *data, size_t size, struct error *error) {
  (void)path, (void)data, (void)size, (void)error;
  return true;
}

bool __wrap_scratch_open(struct scratch *scratch, struct error *error) {
  (void)error;
  *scratch = (struct scratch){.path = "no such folder"};
  return true;
}

void __wrap_scratch_close(struct scratch *scratch) {
  (void)scratch;
}

bool __wrap_process_run(const char *const argv[], double timeout_seconds,
                        struct process_result *result, struct error *error) {
  (void)argv, (void)timeout_seconds, (void)error;
  *result = (struct process_result){.code = other_file.length && other_file.text[0] == 'E'};
  bytes_append(&result->output, other_file.text, other_file.length);
  bytes_append(&result->messages, other_file.text, other_file.length);
  return true;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static void check_range(const struct workload *workload, struct memory_range range) {
  if (range.size && (range.memory >= workload->num_memories ||
                     (size_t)range.offset + range.size > workload->memories[range.memory].size))
    fuzz_fail("a range lies outside its memory");
}

// Checks what a runner takes on trust.
static void pretend(void *user, const void *spirv, size_t size, const struct workload *workload,
                    struct outcome *outcome) {
  (void)user, (void)spirv, (void)size;
  check_range(workload, workload->push_constants);
  for (size_t i = 0; i < workload->num_descriptors; i++)
    check_range(workload, workload->descriptors[i].range);
  for (size_t i = 0; i < workload->num_images; i++) {
    const struct image *image = &workload->images[i];
    size_t texels = (size_t)image->size[0] * image->size[1] * image->size[2];
    if (texels * texel_format(image->format).size != workload->memories[image->memory].size)
      fuzz_fail("an image does not fill its memory");
  }
  outcome_init(outcome, workload);
}

// Filling 256 MiB is within a script's rights, but would leave no time for fuzzing.
static bool asks_for_much(const char *text) {
  static const char *const keywords[] = {"SIZE", "WIDTH", "HEIGHT", "DEPTH", "REPEAT"};
  for (size_t i = 0; i < COUNT_OF(keywords); i++) {
    for (const char *at = text; (at = strstr(at, keywords[i]));) {
      at += strlen(keywords[i]);
      uint64_t amount = 0;
      bool negative;
      at += strspn(at, " \t\f\v\\\r\n");
      if (word_integer((struct word){at, strspn(at, "+0123456789abcdefxABCDEFX")}, &amount,
                       &negative) &&
          amount > 32 && amount <= MAX_BUFFER_BYTES)
        return true;
    }
  }
  return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char divider[] = "#!file\n";
  struct bytes input = {0};
  bytes_append(&input, data, size);
  const char *end = strstr(input.data, divider);
  script = (struct word){input.data, end ? (size_t)(end - input.data) : size};
  other_file = end ? (struct word){end + strlen(divider), size - script.length - strlen(divider)}
                   : (struct word){0};
  struct error reason = {0};
  if (!asks_for_much(input.data) &&
      amber_run(script_path, &(struct executor){NULL, pretend}, &reason) != VERDICT_PASS &&
      (!reason.text[0] || strchr(reason.text, '\n')))
    fuzz_fail("the reason is not one line: %s", reason.text);
  bytes_free(&input);
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  return fuzz_mutate_words(data, size, max_size, seed);
}
