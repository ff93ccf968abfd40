// Fuzzes IR text. What parses and validates must print as text that reads back the same, and must
// stay valid through -O, and must be written as SPIR-V that can be read.
#include <stdlib.h>
#include <string.h>

#include "compiler/include/sinter.h"
#include "tools/fuzzing/fuzz.h"

static sinter_context *context;

static bool compiles(const void *input, size_t size, bool optimise, sinter_emit emit) {
  sinter_options options = SINTER_DEFAULT_OPTIONS;
  options.optimise = optimise;
  options.validate = true;
  options.emit = emit;
  sinter_status status = sinter_compile(context, &options, input, size);
  if (status == SINTER_ERROR_INTERNAL)
    fuzz_fail("%s", sinter_error(context));
  return status == SINTER_OK;
}

static void check_reads_back(void) {
  size_t size;
  const char *output = sinter_output(context, &size);
  char *printed = strndup(output, size);
  if (!compiles(printed, size, false, SINTER_EMIT_IR))
    fuzz_fail("printed text is refused: %s\n%s", sinter_error(context), printed);
  size_t new_size;
  output = sinter_output(context, &new_size);
  if (new_size != size || memcmp(output, printed, size) != 0)
    fuzz_fail("printed text reads back otherwise\n%s\n%.*s", printed, (int)new_size, output);
  free(printed);
}

// Text may be a fragment, with no entry point or memory model, and SPIR-V may not.
static void check_written(const uint8_t *data, size_t size, bool optimise) {
  if (!compiles(data, size, optimise, SINTER_EMIT_BINARY))
    return;
  const void *output = sinter_output(context, &size);
  void *words = memcpy(malloc(size), output, size);
  if (!compiles(words, size, false, SINTER_EMIT_BINARY) &&
      !strstr(sinter_error(context), "or has no "))
    fuzz_fail("written SPIR-V is refused: %s", sinter_error(context));
  free(words);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (!context)
    context = sinter_context_create();
  if (compiles(data, size, false, SINTER_EMIT_IR)) {
    check_reads_back();
    check_written(data, size, false);
    check_written(data, size, true);
  }
  // Frees the module, whose nodes lie in a table that the leak checker cannot see.
  compiles("", 0, false, SINTER_EMIT_IR);
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  return fuzz_mutate_words(data, size, max_size, seed);
}
