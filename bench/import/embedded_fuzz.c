// Fuzzes the search for embedded modules.
#include "bench/import/fuzz_finder.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct window window = window_on_memory(data, size);
  scan_for_modules(&window, &fuzz_finder);
  return 0;
}
