// What `track` prints: the verdict, the events, then a table for each series.
#ifndef BENCH_HISTORY_PRINT_H
#define BENCH_HISTORY_PRINT_H

#include "bench/support/json.h"
#include "bench/support/page.h"

// The part of a history that a command is about. Each of the first three may be null: any.
struct focus {
  const json_t *commits; // an object whose keys are hashes
  const json_t *ids;     // an array of runs
  const char *target;
  size_t rows; // the most for each table
};

struct findings {
  size_t runs;        // in focus
  size_t empty;       // of those, how many measured no shader
  size_t compared;    // and how many have an earlier run
  size_t regressions; // steps that end, and creep that passes its limit, at one of them
};

struct findings history_print(const struct page *page, const json_t *history,
                              const struct focus *focus);

#endif
