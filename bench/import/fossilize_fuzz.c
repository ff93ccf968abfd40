// Fuzzes the Fossilize reader. What is not an archive is taken as an entry's contents, which can
// then grow and shrink with no size or checksum to keep right.
#include "bench/import/fossilize.h"
#include "bench/import/fossilize_entry.h"
#include "bench/import/fuzz_finder.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct window window = window_on_memory(data, size);
  if (fossilize_is_at_archive(&window))
    fossilize_read(&window, &fuzz_finder);
  else
    fossilize_entry_read(window.data, size, &fuzz_finder, &(struct place){0}, &(struct error){""});
  return 0;
}
