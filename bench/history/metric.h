// The figures of a run that `track` and `bisect` follow from commit to commit, by name:
//
//   instructions   executed by the whole corpus        code:NAME     a summed code statistic
//   pass:NAME      executed by one pass                struct:NAME   a struct's size in bytes
//   peak           peak bytes, summed over shaders
//
// As in a comparison, work outside any pass is part of `instructions`, under BETWEEN_PASSES.
#ifndef BENCH_HISTORY_METRIC_H
#define BENCH_HISTORY_METRIC_H

#include "bench/support/json.h"

struct thresholds;

enum metric_kind { METRIC_INSTRUCTIONS, METRIC_PASS, METRIC_PEAK, METRIC_CODE, METRIC_STRUCT };

struct metric {
  enum metric_kind kind;
  const char *name;    // the whole name, "pass:inline"
  const char *subject; // what follows the colon, or ""
};

// `text` must outlive the metric.
bool metric_parse(const char *text, struct metric *metric, struct error *error);

// False: the run did not measure it. In a run with counts, a pass that never ran costs zero.
bool metric_read(const struct metric *metric, const json_t *run, int64_t *value);

// Every metric that the run holds, as a new object of names and values.
json_t *metric_read_all(const json_t *run);

// Whether the metric is an instruction count, so that a run needs Callgrind to hold it.
bool metric_needs_counts(const struct metric *metric);

// By how much the metric got worse; negative if it got better. Most are worse when they rise.
int64_t metric_worsening(const struct metric *metric, int64_t base, int64_t new);

// The largest worsening from `base` that passes, in the metric's own unit. `base_total` is the
// base run's `instructions`: it keeps a tiny pass from tripping on a change that nobody could feel.
double metric_allowance(const struct metric *metric, const struct thresholds *thresholds,
                        int64_t base, int64_t base_total);

#endif
