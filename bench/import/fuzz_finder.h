// The finder of the readers' fuzz targets.
#ifndef BENCH_IMPORT_FUZZ_FINDER_H
#define BENCH_IMPORT_FUZZ_FINDER_H

#include "bench/import/scan.h"
#include "tools/fuzzing/fuzz.h"

// A module that has been cut out must be found again, with the same end.
static inline bool check_found(void *user, const struct found_module *module,
                               const struct place *place) {
  (void)user;
  (void)place;
  struct window window = window_on_memory(module->data, module->size);
  struct found_module again;
  struct error error;
  if (!scan_one_module(&window, &again, &error) || again.size != module->size)
    fuzz_fail("a module is not whole by itself");
  return true;
}

static inline void check_skipped(void *user, enum loss loss, const char *reason,
                                 const struct place *place) {
  (void)user;
  (void)loss;
  (void)place;
  if (!*reason)
    fuzz_fail("a skip has no reason");
}

static const struct finder fuzz_finder = {NULL, check_found, check_skipped};

#endif
