// SPIR-V through all three targets.
#include <stdlib.h>
#include <string.h>

#include "compiler/testing/any_module.h"
#include "compiler/testing/mutate_spirv.h"
#include "tools/fuzzing/fuzz.h"

// Nearly all changes of bytes end in the reader, so most changes here are of instructions.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  size_t count = size / sizeof(uint32_t);
  if (seed % 8 == 0 || count <= SN_OPTIONS_WORD)
    return LLVMFuzzerMutate(data, size, max_size);
  uint32_t *words = memcpy(malloc(max_size), data, size);
  uint64_t state = seed;
  if (seed % 16 == 1)
    words[SN_OPTIONS_WORD] ^= 1U << seed / 16 % 8;
  count = sn_mutate_spirv(words, count, max_size / sizeof *words, &state);
  memcpy(data, words, count * sizeof *words);
  free(words);
  return count * sizeof *words;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  sinter_context *context = sinter_context_create();
  uint32_t accepted = 0;
  const char *promise = sn_try_any_module(context, data, size, &accepted);
  if (promise)
    fuzz_fail("%s: %s", promise, sinter_error(context));
  sinter_context_destroy(context);
  return 0;
}
