#include "bench/scaling/growth.h"

#include <math.h>

enum { LAST = SIZE_COUNT - 1 };

// A threshold may make a pass run once more on large inputs. That is a step, not growth, so the fit
// starts above it. If the count was still rising at the end, every size with a cost takes part.
static int first_comparable(const double costs[SIZE_COUNT], const int runs[SIZE_COUNT]) {
  bool settled = runs[LAST - 1] == runs[LAST];
  int first = LAST;
  while (first > 0 && costs[first - 1] > 0 && (!settled || runs[first - 1] >= runs[LAST]))
    first--;
  return first;
}

static double fit_exponent(const double *units, const double *costs, int count) {
  double mean = 0;
  for (int i = 0; i < count; i++)
    mean += log(units[i]) / count;
  double covariance = 0;
  double variance = 0;
  for (int i = 0; i < count; i++) {
    double offset = log(units[i]) - mean;
    covariance += offset * log(costs[i]);
    variance += offset * offset;
  }
  return covariance / variance;
}

struct growth growth_fit(const double units[SIZE_COUNT], const double costs[SIZE_COUNT],
                         const int runs[SIZE_COUNT], double allowed, double whole) {
  int first = first_comparable(costs, runs);
  if (first == LAST || costs[LAST] <= 0)
    return (struct growth){0};
  double spans = log(units[LAST] / units[first]) / log(SIZE_SPAN);
  double excess = costs[LAST] - costs[first] * pow(allowed, spans);
  return (struct growth){.known = true,
                         .exponent = fit_exponent(units + first, costs + first, SIZE_COUNT - first),
                         .factor = pow(costs[LAST] / costs[first], 1 / spans),
                         .too_fast = excess > whole * NOTABLE_PERCENT / 100};
}

// After a jump, the cost itself keeps to the limit. After a bend, where each further unit costs
// more than the first ones did, it is what a unit adds that does.
bool growth_has_settled(const double *costs, int probes, double allowed) {
  double limit = pow(allowed, log(2) / log(SIZE_SPAN));
  const double *last = costs + probes;
  return last[0] <= limit * last[-1] ||
         (probes > 1 && last[0] - last[-1] <= limit * (last[-1] - last[-2]));
}
