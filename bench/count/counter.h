// One worker under Callgrind, which counts a module at a time. count.h spreads a corpus over many.
#ifndef BENCH_COUNT_COUNTER_H
#define BENCH_COUNT_COUNTER_H

#include "bench/count/count.h"

// What all counters of one worker have in common.
struct count_plan {
  struct count_settings settings;
  char *worker;        // an absolute path
  char *root;          // of its sources
  bool has_count;      // it serves "count", and not only "mark-passes"
  json_t *description; // a run file's `counter`
};

// A run file's `counter`; null if Valgrind does not run.
json_t *counter_describe(bool simulate, struct error *error);

// Checks Valgrind, the worker and the configuration. Free the plan even after a failure.
bool count_plan_make(struct count_plan *plan, const struct count_settings *settings,
                     struct error *error);
void count_plan_free(struct count_plan *plan);

struct counter;

// Adds what it counts to `profile` (see tally.h), unless that is null. Only one thread may use a
// counter, since the worker dies with the thread that started it.
struct counter *counter_create(const struct count_plan *plan, json_t *profile);
void counter_destroy(struct counter *counter);

// The reply that count.h describes, or null if the set-up is broken.
json_t *counter_count(struct counter *counter, const struct bytes *module, struct error *error);

#endif
