// Fuzzes the compile key's text, and the library's check of the key that it gives.
#include <stdlib.h>

#include "compiler/cli/key.h"
#include "tools/fuzzing/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static sinter_context *context;
  if (!context)
    context = sinter_context_create();
  sinter_key *key = key_from_file(fuzz_file(data, size));
  sinter_options options = SINTER_DEFAULT_OPTIONS;
  options.target = "a6xx";
  options.key = key;
  if (sinter_check_options(context, &options) == SINTER_ERROR_INTERNAL)
    fuzz_fail("%s", sinter_error(context));
  free(key);
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  return fuzz_mutate_words(data, size, max_size, seed);
}
