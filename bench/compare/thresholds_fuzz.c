// Fuzzes the thresholds file: it is refused with a message, or every limit in it is usable.
#include <math.h>

#include "bench/compare/thresholds.h"
#include "tools/fuzzing/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct thresholds thresholds;
  struct error error = {0};
  if (!thresholds_choose(&thresholds, fuzz_file(data, size), NULL, NULL, &error)) {
    if (!error.text[0])
      fuzz_fail("a refusal has no message");
    return 0;
  }
#define X(name, value)                                                                             \
  if (!isfinite(thresholds.name) || thresholds.name < 0)                                           \
    fuzz_fail(#name " is %g", thresholds.name);
  THRESHOLDS(X)
#undef X
  json_decref(thresholds_describe(&thresholds));
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  return fuzz_mutate_json(data, size, max_size, seed);
}
