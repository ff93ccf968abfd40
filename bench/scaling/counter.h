// Exact instruction counts for each pass, from a worker that runs under Callgrind.
#ifndef BENCH_SCALING_COUNTER_H
#define BENCH_SCALING_COUNTER_H

#include "bench/worker/client.h"

struct counter {
  struct worker worker;
  const char *argv[6];
  char *folder; // where Callgrind writes a file for each run of a pass
  char *folder_option;
};

// Starts a second worker like `native`. Close the counter even after a failure.
bool counter_open(struct counter *counter, const struct worker *native, struct error *error);
void counter_close(struct counter *counter);

// Compiles the loaded module once. A good reply has "passes": each `name` and its `instructions`.
json_t *counter_count(struct counter *counter);

#endif
