// Finds the commit between two that made a metric worse, and says what it found.
#ifndef BENCH_HISTORY_BISECT_H
#define BENCH_HISTORY_BISECT_H

#include <stdio.h>

#include "bench/history/bisect_judge.h"
#include "bench/revision/results.h"

struct bisect_request {
  struct repository *repository;
  const struct revision *good;
  const struct revision *bad;
  const struct snapshot *snapshot;
  struct run_request run; // with no target: the first one for which `bad` is worse
  struct judge judge;
  bool use_cache;
};

// Writes the answer to `out` and progress to standard error. EXIT_FINE: one commit is named.
// EXIT_FAILED: none can be. EXIT_BROKEN comes with an error.
enum exit_status bisect(const struct bisect_request *request, FILE *out, struct error *error);

#endif
