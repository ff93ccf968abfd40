// The whole of `compare`: from two names to a comparison's document.
#ifndef BENCH_COMPARE_CONTEST_H
#define BENCH_COMPARE_CONTEST_H

#include "bench/measure/run.h"

struct contest_settings {
  const char *names[2]; // BASE and NEW
  const char *const *corpus;
  size_t corpus_count;
  const char *repository; // any folder in it; null: the current one
  const char *thresholds; // null: those of NEW
  const char *budgets;    // likewise
  // Its target is null for every one. Beside a run file, revisions are measured as that was.
  struct run_request request;
  bool uses_cache;
  double clock_seconds; // for each of the two kinds of clock, over all targets; 0: none
};

// Null: the set-up is broken, a side does not build, or the two have nothing in common.
json_t *contest_run(const struct contest_settings *settings, struct error *error);

#endif
