// Fuzzes run files: what the reader accepts is summed again, printed, and compared both ways with
// another run. An input is two runs, on a line each, or else one that is compared with itself.
#include <string.h>

#include "bench/compare/compare.h"
#include "bench/measure/run_file.h"
#include "bench/measure/summary.h"
#include "bench/report/comparison.h"
#include "tools/fuzzing/fuzz.h"

static json_t *load(const uint8_t *start, const uint8_t *end) {
  struct error error = {0};
  json_t *run = run_file_load(fuzz_file(start, (size_t)(end - start)), &error);
  if (!run && !error.text[0])
    fuzz_fail("a refusal has no message");
  return run;
}

static void compare(const json_t *base, const json_t *new, bool markdown) {
  struct thresholds thresholds = thresholds_default();
  json_t *targets = must(json_pack("[o]", compare_runs(base, new, &thresholds)));
  json_t *comparison = comparison_create("base", "new", targets);
  report_comparison(&(struct page){fuzz_sink(), markdown}, comparison, 10);
  json_decref(comparison);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const uint8_t *divide = size ? memchr(data, '\n', size - 1) : NULL;
  json_t *base = load(data, divide ? divide : data + size);
  json_t *new = base &&divide ? load(divide, data + size) : json_incref(base);
  if (new) {
    report_run(&(struct page){fuzz_sink(), false}, new, 10);
    compare(base, new, false);
    compare(new, base, true);
    summarise_run(new, json_object_get(new, "shaders"));
  }
  json_decref(base);
  json_decref(new);
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  return fuzz_mutate_json(data, size, max_size, seed);
}
