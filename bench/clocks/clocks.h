// Whether one build takes longer than another, by the clock. Each function returns a record of
// evidence, which docs/clocks.md describes:
//
//   {base_ns, new_ns, ratio, low, high, p, rounds, method, verdict}
//
// `low` and `high` bound the 95% interval of the ratio, new over base. The verdict is "slower",
// "faster" or "no evidence of change". Figures that could not be measured are absent, and `method`
// says why: with too few rounds the interval, and with no shader that both sides compile, all.
#ifndef BENCH_CLOCKS_CLOCKS_H
#define BENCH_CLOCKS_CLOCKS_H

#include "bench/corpus/corpus.h"
#include "bench/support/json.h"

// Side 0 is the base, and side 1 the new build.
struct clock_side {
  const char *worker;
  const char *sinter;
};

struct clock_settings {
  const char *target;
  bool optimise;
  const char *passes;     // may be null
  double timeout_seconds; // for one compile
  double budget_seconds;  // for one call of clocks_warm or clocks_process
};

// Warm compiles, interleaved between the two workers. Adds `passes`: evidence with a `name`.
// Null: the set-up is broken.
json_t *clocks_warm(const struct clock_side sides[2], const struct clock_settings *settings,
                    const struct corpus *corpus, struct error *error);

// Whole `sinter --stats` processes, through hyperfine. The corpus is a snapshot's: SPIR-V files.
// Null: the set-up is broken.
json_t *clocks_process(const struct clock_side sides[2], const struct clock_settings *settings,
                       const struct corpus *corpus, struct error *error);

// From the samples in two run files, which were not interleaved. Null if they share no samples.
json_t *clocks_from_runs(const json_t *base, const json_t *new);

#endif
