// Fits how a cost grows with the input, and judges whether that is too fast.
#ifndef BENCH_SCALING_GROWTH_H
#define BENCH_SCALING_GROWTH_H

#include <stdbool.h>

enum {
  SIZE_COUNT = 4,
  SIZE_SPAN = 10,          // the largest size over the smallest
  ALLOWED_GROWTH = 15,     // over that span
  ALLOWED_ALLOCATION = 20, // for one pass's bytes: a table that doubles may be half empty
  MOST_PROBES = 2,         // sizes beyond the largest, each twice the last
  NOTABLE_PERCENT = 2,     // of the whole compile's cost at the largest size
};

struct growth {
  bool known;      // false: there were fewer than two sizes to compare
  double exponent; // k in cost = a * units^k, by least squares on the logarithms
  double factor;   // from the first size compared to the largest, scaled to SIZE_SPAN
  bool too_fast;
  bool is_step; // it seemed too fast, but larger sizes showed that the rise had ended
};

// `costs` and `runs` are one pass's at each size, and `whole` is what the largest compile costs.
// The pass is too fast if it exceeds the `allowed` growth by a notable share of that.
struct growth growth_fit(const double units[SIZE_COUNT], const double costs[SIZE_COUNT],
                         const int runs[SIZE_COUNT], double allowed, double whole);

// Whether a cost that rose too fast has stopped doing so. `costs` are at the largest size and at
// `probes` doublings of it. Never true of a sum of powers that growth_fit found too fast.
bool growth_has_settled(const double *costs, int probes, double allowed);

#endif
