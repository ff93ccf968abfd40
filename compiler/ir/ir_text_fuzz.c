// Fuzzes IR text. What parses and validates must print as text that reads back the same, and must
// stay valid through -O and the SPIR-V writer.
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (!context)
    context = sinter_context_create();
  if (compiles(data, size, false, SINTER_EMIT_IR)) {
    check_reads_back();
    compiles(data, size, false, SINTER_EMIT_BINARY);
    compiles(data, size, true, SINTER_EMIT_BINARY);
  }
  // Frees the module, whose nodes lie in a table that the leak checker cannot see.
  compiles("", 0, false, SINTER_EMIT_IR);
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  return fuzz_mutate_words(data, size, max_size, seed);
}
