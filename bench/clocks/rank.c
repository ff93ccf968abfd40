// Both tests have one shape. The statistic is a sum of ranks, and under the null hypothesis each
// subset of the ranks (of any size, or of one sample's size) is equally likely to be the one
// summed. The estimate and the interval are order statistics of all sums of two values. Ranks are
// doubled throughout, which keeps the mean rank of a tie whole. Memory is linear in the samples.
#include "bench/clocks/rank.h"

#include <math.h>
#include <stdlib.h>

#include "bench/support/memory.h"

enum { EXACT_PAIRS = 100, EXACT_SAMPLES = 50 };

static void sort(struct samples *samples) {
  if (samples->count)
    qsort(samples->values, samples->count, sizeof *samples->values, compare_doubles);
}

static bool is_usable(double value) {
  return value > 0 && isfinite(value);
}

// ---- The distribution of a sum of ranks ----

struct distribution {
  double mean;
  double deviation;
  double *at_most; // the chance of each sum or less; null: the normal approximation serves
};

// Counts the subsets with each sum. `chosen` is their size, or 0 for subsets of any size.
static double *tabulate(const size_t *ranks, size_t count, size_t chosen) {
  size_t width = count * (count + 1) + 1;
  double *ways = allocate((chosen + 1) * width, sizeof *ways);
  ways[0] = 1;
  size_t reach = 0;
  for (size_t i = 0; i < count; i++) {
    reach += ranks[i];
    size_t size = chosen;
    do {
      const double *without = ways + (chosen ? size - 1 : 0) * width;
      for (size_t sum = reach; sum >= ranks[i]; sum--)
        ways[size * width + sum] += without[sum - ranks[i]];
    } while (size-- > 1);
  }
  double *at_most = allocate(width, sizeof *at_most);
  double total = 0;
  for (size_t sum = 0; sum < width; sum++)
    at_most[sum] = total += ways[chosen * width + sum];
  for (size_t sum = 0; sum < width; sum++)
    at_most[sum] /= total;
  free(ways);
  return at_most;
}

static struct distribution distribution_of(const size_t *ranks, size_t count, size_t chosen) {
  double n = (double)count;
  double m = (double)chosen;
  double centre = chosen ? n + 1 : 0;
  double squares = 0;
  for (size_t i = 0; i < count; i++)
    squares += pow((double)ranks[i] - centre, 2);
  bool is_exact = count <= (chosen ? EXACT_SAMPLES : EXACT_PAIRS);
  return (struct distribution){
      .mean = (chosen ? m : n / 2) * (n + 1),
      .deviation = sqrt(squares * (chosen ? m * (n - m) / (n * (n - 1)) : 0.25)),
      .at_most = is_exact ? tabulate(ranks, count, chosen) : NULL,
  };
}

static double chance_at_most(const struct distribution *null, size_t sum) {
  if (null->at_most)
    return null->at_most[sum];
  // Doubled ranks go in steps of two, so the correction for continuity is one.
  return erfc((null->mean - (double)sum - 1) / (null->deviation * M_SQRT2)) / 2;
}

// ---- The test ----

struct observation {
  double value; // first, for `compare_doubles`
  bool is_summed;
};

static double two_sided_p(struct observation *all, size_t count, size_t chosen) {
  if (count == 0)
    return 1;
  qsort(all, count, sizeof *all, compare_doubles);
  size_t *ranks = allocate(count, sizeof *ranks);
  size_t sum = 0;
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && all[end].value == all[first].value)
      end++;
    for (size_t i = first; i < end; i++) {
      ranks[i] = first + 1 + end;
      sum += all[i].is_summed ? ranks[i] : 0;
    }
  }
  struct distribution null = distribution_of(ranks, count, chosen);
  double below = chance_at_most(&null, sum);
  // Only ties between two samples make it lopsided. Mirroring keeps the digits of a tiny tail.
  double above = chosen && null.at_most ? 1 - null.at_most[sum - 1]
                                        : chance_at_most(&null, (size_t)(2 * null.mean) - sum);
  free(null.at_most);
  free(ranks);
  return null.deviation > 0 ? fmin(1, 2 * fmin(below, above)) : 1;
}

// ---- The estimate and its interval ----

// Each sum of one of `left` and one of `right`, both sorted. If they are the same samples, each
// unordered pair counts once.
struct sums {
  const struct samples *left;
  const struct samples *right;
};

static size_t count_at_most(struct sums sums, double limit) {
  size_t count = 0;
  size_t end = sums.right->count;
  for (size_t i = 0; i < sums.left->count; i++) {
    while (end && sums.left->values[i] + sums.right->values[end - 1] > limit)
      end--;
    size_t first = sums.left == sums.right ? i : 0;
    count += end > first ? end - first : 0;
  }
  return count;
}

// The k-th smallest sum, from 1, by bisecting on its value down to neighbouring doubles.
static double select_sum(struct sums sums, size_t k) {
  double below = sums.left->values[0] + sums.right->values[0] - 1;
  double above =
      sums.left->values[sums.left->count - 1] + sums.right->values[sums.right->count - 1];
  for (;;) {
    double middle = below < 0 && above > 0 ? 0 : (below + above) / 2;
    if (middle <= below || middle >= above)
      return above;
    *(count_at_most(sums, middle) >= k ? &above : &below) = middle;
  }
}

// How far in from each end of the sums the interval stops; 0 if even their range is too narrow.
// It takes the ranks as untied, which can only widen the interval.
static size_t interval_depth(size_t count, size_t chosen, size_t sum_count) {
  size_t *ranks = allocate(count, sizeof *ranks);
  for (size_t i = 0; i < count; i++)
    ranks[i] = 2 * (i + 1);
  struct distribution null = distribution_of(ranks, count, chosen);
  size_t least_sum = chosen * (chosen + 1);
  size_t low = 0;
  for (size_t high = sum_count / 2; low < high;) {
    size_t middle = (low + high) / 2;
    if (chance_at_most(&null, least_sum + 2 * middle) <= RANK_ALPHA / 2)
      low = middle + 1;
    else
      high = middle;
  }
  free(null.at_most);
  free(ranks);
  return low;
}

static void estimate(struct evidence *evidence, struct sums sums, size_t count, size_t chosen) {
  size_t total = count_at_most(sums, INFINITY);
  evidence->ratio = exp((select_sum(sums, (total + 1) / 2) + select_sum(sums, total / 2 + 1)) / 2);
  size_t depth = interval_depth(count, chosen, total);
  evidence->has_interval = depth > 0;
  if (depth) {
    evidence->low = exp(select_sum(sums, depth));
    evidence->high = exp(select_sum(sums, total + 1 - depth));
  }
}

// ---- The two designs ----

// The larger is divided by the smaller, so that equal ratios tie exactly, either way up.
static double log_ratio(double base, double new) {
  return new >= base ? log(new / base) : -log(base / new);
}

struct evidence rank_paired(const struct samples *base, const struct samples *new) {
  struct samples kept[2] = {{0}, {0}};
  struct samples halves = {0}; // whose sums are the Walsh averages
  struct observation *changes = allocate(base->count + 1, sizeof *changes);
  size_t change_count = 0;
  for (size_t i = 0; i < base->count && i < new->count; i++) {
    if (!is_usable(base->values[i]) || !is_usable(new->values[i]))
      continue;
    double change = log_ratio(base->values[i], new->values[i]);
    samples_add(&kept[0], base->values[i]);
    samples_add(&kept[1], new->values[i]);
    samples_add(&halves, change / 2);
    if (change != 0)
      changes[change_count++] = (struct observation){fabs(change), change > 0};
  }
  struct evidence evidence = {.count = halves.count,
                              .base = samples_median(&kept[0]),
                              .new = samples_median(&kept[1]),
                              .p = two_sided_p(changes, change_count, 0)};
  sort(&halves);
  if (halves.count)
    estimate(&evidence, (struct sums){&halves, &halves}, halves.count, 0);
  free(changes);
  samples_free(&halves);
  samples_free(&kept[0]);
  samples_free(&kept[1]);
  return evidence;
}

struct evidence rank_unpaired(const struct samples *base, const struct samples *new) {
  const struct samples *given[2] = {base, new};
  struct samples kept[2] = {{0}, {0}};
  struct samples logs[2] = {{0}, {0}}; // the base's are negated, so that sums are differences
  struct observation *all = allocate(base->count + new->count + 1, sizeof *all);
  size_t count = 0;
  for (int side = 0; side < 2; side++) {
    for (size_t i = 0; i < given[side]->count; i++) {
      double value = given[side]->values[i];
      if (!is_usable(value))
        continue;
      samples_add(&kept[side], value);
      samples_add(&logs[side], side ? log(value) : -log(value));
      all[count++] = (struct observation){value, side == 1};
    }
    sort(&logs[side]);
  }
  struct evidence evidence = {.count =
                                  kept[0].count < kept[1].count ? kept[0].count : kept[1].count,
                              .base = samples_median(&kept[0]),
                              .new = samples_median(&kept[1]),
                              .p = 1};
  if (evidence.count) {
    evidence.p = two_sided_p(all, count, kept[1].count);
    estimate(&evidence, (struct sums){&logs[0], &logs[1]}, count, kept[1].count);
  }
  free(all);
  for (int side = 0; side < 2; side++) {
    samples_free(&kept[side]);
    samples_free(&logs[side]);
  }
  return evidence;
}

struct ranked_test {
  double p; // first, for `compare_doubles`
  size_t index;
};

void rank_correct(struct evidence *family, size_t count) {
  struct ranked_test *tests = allocate(count + 1, sizeof *tests);
  for (size_t i = 0; i < count; i++)
    tests[i] = (struct ranked_test){family[i].p, i};
  qsort(tests, count, sizeof *tests, compare_doubles);
  double highest = 0;
  for (size_t i = 0; i < count; i++) {
    highest = fmax(highest, fmin(1, (double)(count - i) * tests[i].p));
    family[tests[i].index].p = highest;
  }
  free(tests);
}

enum rank_verdict rank_verdict(const struct evidence *evidence) {
  if (!evidence->has_interval || evidence->p > RANK_ALPHA)
    return RANK_NO_EVIDENCE;
  return evidence->low > 1 ? RANK_HIGHER : evidence->high < 1 ? RANK_LOWER : RANK_NO_EVIDENCE;
}
