// What "worse" means in a bisection, and what to say about two runs that differ.
#ifndef BENCH_HISTORY_BISECT_JUDGE_H
#define BENCH_HISTORY_BISECT_JUDGE_H

#include "bench/compare/thresholds.h"
#include "bench/history/metric.h"

struct judge {
  const struct metric *metric; // null: compare's gate
  double percent;              // by which the metric may worsen; negative: as the thresholds say
  struct thresholds thresholds;
  json_t *symptoms; // the gate's findings that count; null: all
};

// From here on, only what the gate finds between these two runs counts. A regression of another
// kind that came and went on the way would otherwise lead the search astray.
void judge_focus(struct judge *judge, const json_t *good, const json_t *bad);

// Whether what counts may show only on the growth probes.
bool judge_needs_growth(const struct judge *judge);

bool judge_is_worse(const struct judge *judge, const json_t *base, const json_t *new);

// What changed, in words, for the caller to free.
char *judge_describe(const struct judge *judge, const json_t *base, const json_t *new);

// The pass to blame and its figures, or why there is none, for the caller to free.
char *judge_blame(const struct judge *judge, const json_t *base, const json_t *new);

#endif
