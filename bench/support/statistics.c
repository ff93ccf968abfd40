// Medians, spreads and means.
#include "bench/support/statistics.h"

#include <math.h>
#include <stdlib.h>

#include "bench/support/memory.h"

void samples_add(struct samples *samples, double value) {
  samples->values = grow(samples->values, samples->count, sizeof *samples->values);
  samples->values[samples->count++] = value;
}

void samples_free(struct samples *samples) {
  free(samples->values);
  *samples = (struct samples){0};
}

int compare_doubles(const void *left, const void *right) {
  double a = *(const double *)left;
  double b = *(const double *)right;
  return (a > b) - (a < b);
}

// The median of the samples, or of their distances from `*centre`.
static double median_of(const struct samples *samples, const double *centre) {
  size_t count = samples->count;
  if (count == 0)
    return 0;
  double *sorted = allocate(count, sizeof *sorted);
  for (size_t i = 0; i < count; i++)
    sorted[i] = centre ? fabs(samples->values[i] - *centre) : samples->values[i];
  qsort(sorted, count, sizeof *sorted, compare_doubles);
  double median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
  free(sorted);
  return median;
}

double samples_median(const struct samples *samples) {
  return median_of(samples, NULL);
}

double samples_spread(const struct samples *samples) {
  double median = samples_median(samples);
  return median_of(samples, &median);
}

double samples_geometric_mean(const struct samples *samples) {
  double sum = 0;
  for (size_t i = 0; i < samples->count; i++)
    sum += log(samples->values[i]);
  return samples->count ? exp(sum / (double)samples->count) : 0;
}
