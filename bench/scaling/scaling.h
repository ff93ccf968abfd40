// Measures what each pass costs at several sizes of one growing shader.
#ifndef BENCH_SCALING_SCALING_H
#define BENCH_SCALING_SCALING_H

#include "bench/scaling/growth.h"
#include "bench/worker/client.h"
#include "shaders/generate/axes.h"

enum resource { RESOURCE_TIME, RESOURCE_MEMORY, RESOURCE_COUNT };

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

// `units` is the largest size. Before an alarm about time, it measures for more than `rounds`.
struct axis_result scaling_measure(struct worker *worker, const struct axis *axis, int units,
                                   int rounds);
void axis_result_free(struct axis_result *result);

#endif
