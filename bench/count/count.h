// Exact instruction counts for each pass of each shader, from workers that run under Callgrind.
// docs/counts.md says what is counted, and why a count depends on nothing but the build and module.
#ifndef BENCH_COUNT_COUNT_H
#define BENCH_COUNT_COUNT_H

#include "bench/support/json.h"
#include "bench/support/memory.h"

struct count_settings {
  const char *worker;
  const json_t *configuration;    // the fields of a "configure" request, or null
  double timeout_seconds;         // for a native compile; Callgrind is given a multiple of it
  int jobs;                       // 0: every core
  bool simulate;                  // caches and branch prediction too
  const char *const *environment; // up to 16 more NAME=VALUE for the worker, ended by null; or null
  bool is_cold; // count a context's first compile, in half the time; no `driver_instructions`
};

// Both callbacks run on the calling thread. `load` is called in order, and `done` in any order.
struct count_job {
  size_t count;
  void *user;
  // Puts module `i` into an empty buffer. False leaves it out.
  bool (*load)(void *user, size_t i, struct bytes *module);
  // The reply has `status` and, unless that is "ok", a `message`. A good one has `instructions`,
  // `passes` [{name, instructions}] in pipeline order and, if the worker can tell,
  // `driver_instructions`. With simulation, it and each pass have `simulated`.
  void (*done)(void *user, size_t i, const json_t *reply);
};

// Counts every module. Returns {counter, passes [{name, files, functions}], driver {files,
// functions}}, summed over the modules that were "ok"; or null if the set-up is broken.
json_t *count_modules(const struct count_settings *settings, const struct count_job *job,
                      struct error *error);

#endif
