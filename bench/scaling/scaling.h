// Measures what each pass costs at several sizes of one growing shader.
#ifndef BENCH_SCALING_SCALING_H
#define BENCH_SCALING_SCALING_H

#include "bench/count/count.h"
#include "bench/scaling/growth.h"
#include "bench/worker/client.h"
#include "shaders/generate/axes.h"

enum resource { RESOURCE_INSTRUCTIONS, RESOURCE_MEMORY, RESOURCE_TIME, RESOURCE_COUNT };

// Time is the least CPU time seen, in nanoseconds. Memory is in bytes: what a pass allocates, or
// the most that the whole compile holds.
struct cost_curve {
  char *name;
  int runs[SIZE_COUNT];
  double costs[RESOURCE_COUNT][SIZE_COUNT];
  struct growth growth[RESOURCE_COUNT];
};

enum axis_verdict { AXIS_LINEAR, AXIS_TOO_FAST, AXIS_SKIPPED, AXIS_FAILED };

struct axis_result {
  const struct axis *axis;
  enum axis_verdict verdict;
  struct error cause; // of a skip or a failure, which leave no growth
  double units[SIZE_COUNT];
  double input_bytes[SIZE_COUNT];
  struct cost_curve total;
  struct cost_curve *passes;
  size_t pass_count;
};

struct scaling_meter {
  struct worker *worker;
  const struct count_settings *counting;
  int units; // the largest size
  int rounds;
  bool gates_time; // otherwise only the exact figures decide the verdict
};

// Fills results that are zeros but for their `axis`. False if the set-up is broken; free them even
// then.
bool scaling_measure(const struct scaling_meter *meter, struct axis_result *results, size_t count,
                     struct error *error);
void axis_result_free(struct axis_result *result);

#endif
