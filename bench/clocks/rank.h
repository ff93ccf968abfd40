// Rank tests of whether one set of positive measurements is a multiple of another. They work on
// logarithms, assume no shape of distribution, and are not swayed by a busy machine's outliers.
// They do assume that the samples, or the pairs, are independent of each other.
#ifndef BENCH_CLOCKS_RANK_H
#define BENCH_CLOCKS_RANK_H

#include <stdbool.h>

#include "bench/support/statistics.h"

#define RANK_ALPHA 0.05

struct evidence {
  size_t count; // of pairs, or of the smaller sample; with 0, only `p` has a meaning
  double base;  // the two medians
  double new;
  double ratio;      // Hodges and Lehmann's estimate of new over base
  bool has_interval; // false if the samples are too few for any result to be significant
  double low;        // these hold the true ratio at least 95 times in 100
  double high;
  double p; // two-sided
};

enum rank_verdict { RANK_LOWER = -1, RANK_NO_EVIDENCE, RANK_HIGHER };

// Wilcoxon's signed-rank test: sample i of each side comes from the same round. A pair with a value
// that is not positive and finite is left out. Exact, ties included, up to 100 pairs.
struct evidence rank_paired(const struct samples *base, const struct samples *new);

// Mann and Whitney's test. Values that are not positive and finite are left out. Exact, ties
// included, up to 50 samples in all.
struct evidence rank_unpaired(const struct samples *base, const struct samples *new);

// Holm's correction: raises each `p` so that the chance of any false verdict in the whole family is
// at most RANK_ALPHA. The intervals stay those of single tests.
void rank_correct(struct evidence *family, size_t count);

// A change needs both a significant `p` and an interval that leaves out 1.
enum rank_verdict rank_verdict(const struct evidence *evidence);

#endif
