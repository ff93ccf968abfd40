// Summaries of samples that shrug off the outliers of a busy machine. Each is 0 for no samples.
#ifndef BENCH_SUPPORT_STATISTICS_H
#define BENCH_SUPPORT_STATISTICS_H

#include <stddef.h>

struct samples {
  double *values;
  size_t count;
};

void samples_add(struct samples *samples, double value);
void samples_free(struct samples *samples);

// For qsort, in rising order.
int compare_doubles(const void *left, const void *right);

double samples_median(const struct samples *samples);

// The median absolute deviation: half of the samples lie this close to the median.
double samples_spread(const struct samples *samples);

// The samples must be positive.
double samples_geometric_mean(const struct samples *samples);

#endif
