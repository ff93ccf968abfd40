// The modules are ranked by cost and cut into as many equal strata as are wanted, and each stratum
// gives one. So the subset keeps the corpus's mix of sizes, and cannot match the profile with one
// giant and some dust. Starting from the medians, each stratum in turn takes the member that brings
// the shares closest, until none changes. A sweep is linear in the table.
//
// Closeness is the chi-squared distance, in which a small pass's error weighs more than a large
// one's, so that rare passes are kept.
#include "bench/import/subset.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/support/memory.h"
#include "bench/support/statistics.h"

enum { MOST_SWEEPS = 50 };

struct ranked {
  double cost;
  size_t row;
};

static const double *row_of(const struct cost_table *table, size_t row) {
  return table->cells + row * table->passes;
}

static double sum_of(const double *values, size_t count) {
  double sum = 0;
  for (size_t i = 0; i < count; i++)
    sum += values[i];
  return sum;
}

// Costs are whole numbers, so adding and taking away is exact.
static void add_row(const struct cost_table *table, size_t row, double sign, double *sums) {
  for (size_t pass = 0; pass < table->passes; pass++)
    sums[pass] += sign * row_of(table, row)[pass];
}

// Returns the total cost of the rows.
static double find_shares(const struct cost_table *table, const size_t *rows, size_t count,
                          double *shares) {
  memset(shares, 0, table->passes * sizeof *shares);
  for (size_t i = 0; i < count; i++)
    add_row(table, rows[i], 1, shares);
  double total = sum_of(shares, table->passes);
  for (size_t pass = 0; pass < table->passes; pass++)
    shares[pass] /= fmax(total, 1);
  return total;
}

static struct share_error error_of(const double *shares, const double *whole, size_t passes) {
  struct share_error error = {0};
  for (size_t pass = 0; pass < passes; pass++) {
    error.worst = fmax(error.worst, fabs(shares[pass] - whole[pass]));
    error.misplaced += fabs(shares[pass] - whole[pass]) / 2;
  }
  return error;
}

static double distance_with(const struct cost_table *table, const double *sums, size_t row,
                            const double *whole) {
  const double *costs = row_of(table, row);
  double total = fmax(sum_of(sums, table->passes) + sum_of(costs, table->passes), 1);
  double distance = 0;
  for (size_t pass = 0; pass < table->passes; pass++) {
    double error = (sums[pass] + costs[pass]) / total - whole[pass];
    distance += whole[pass] > 0 ? error * error / whole[pass] : 0;
  }
  return distance;
}

static int by_cost(const void *left, const void *right) {
  const struct ranked *a = left;
  const struct ranked *b = right;
  if (a->cost != b->cost)
    return a->cost < b->cost ? -1 : 1;
  return (a->row > b->row) - (a->row < b->row);
}

// Returns whether any stratum changed its mind.
static bool sweep(const struct cost_table *table, const struct ranked *ranking,
                  struct subset *subset, double *sums) {
  bool has_changed = false;
  for (size_t stratum = subset->count; stratum-- > 0;) {
    size_t *choice = &subset->rows[stratum];
    add_row(table, *choice, -1, sums);
    double least = distance_with(table, sums, *choice, subset->whole_shares);
    size_t end = (stratum + 1) * table->modules / subset->count;
    for (size_t i = stratum * table->modules / subset->count; i < end; i++) {
      double distance = distance_with(table, sums, ranking[i].row, subset->whole_shares);
      if (distance < least) {
        least = distance;
        *choice = ranking[i].row;
        has_changed = true;
      }
    }
    add_row(table, *choice, 1, sums);
  }
  return has_changed;
}

static void choose_rows(const struct cost_table *table, struct subset *subset) {
  struct ranked *ranking = allocate(table->modules, sizeof *ranking);
  for (size_t row = 0; row < table->modules; row++)
    ranking[row] = (struct ranked){sum_of(row_of(table, row), table->passes), row};
  qsort(ranking, table->modules, sizeof *ranking, by_cost);
  double *sums = allocate(table->passes, sizeof *sums);
  for (size_t stratum = 0; stratum < subset->count; stratum++) {
    size_t start = stratum * table->modules / subset->count;
    size_t end = (stratum + 1) * table->modules / subset->count;
    subset->rows[stratum] = ranking[(start + end) / 2].row;
    add_row(table, subset->rows[stratum], 1, sums);
  }
  for (int i = 0; i < MOST_SWEEPS; i++)
    if (!sweep(table, ranking, subset, sums))
      break;
  free(sums);
  free(ranking);
}

static double take_median(struct samples *samples) {
  double median = samples_median(samples);
  samples_free(samples);
  return median;
}

// Shuffles `all`, which holds every row.
static void compare_with_chance(const struct cost_table *table, size_t *all,
                                struct subset *subset) {
  unsigned short seed[3] = {0x5349, 0x4e54, 0x4552};
  double *shares = allocate(table->passes, sizeof *shares);
  struct samples *by_pass = allocate(table->passes, sizeof *by_pass);
  struct samples worst = {0};
  struct samples misplaced = {0};
  for (int draw = 0; draw < RANDOM_SUBSETS; draw++) {
    for (size_t i = 0; i < subset->count; i++) {
      size_t other = i + (size_t)(erand48(seed) * (double)(table->modules - i));
      size_t row = all[other];
      all[other] = all[i];
      all[i] = row;
    }
    find_shares(table, all, subset->count, shares);
    struct share_error error = error_of(shares, subset->whole_shares, table->passes);
    samples_add(&worst, error.worst);
    samples_add(&misplaced, error.misplaced);
    for (size_t pass = 0; pass < table->passes; pass++)
      samples_add(&by_pass[pass], fabs(shares[pass] - subset->whole_shares[pass]));
  }
  subset->random_error = (struct share_error){take_median(&worst), take_median(&misplaced)};
  for (size_t pass = 0; pass < table->passes; pass++)
    subset->random_errors[pass] = take_median(&by_pass[pass]);
  free(by_pass);
  free(shares);
}

struct subset subset_pick(const struct cost_table *table, size_t count) {
  struct subset subset = {.count = count < table->modules ? count : table->modules,
                          .whole_shares = allocate(table->passes, sizeof(double)),
                          .shares = allocate(table->passes, sizeof(double)),
                          .random_errors = allocate(table->passes, sizeof(double))};
  subset.rows = allocate(subset.count, sizeof *subset.rows);
  size_t *all = allocate(table->modules, sizeof *all);
  for (size_t row = 0; row < table->modules; row++)
    all[row] = row;
  double whole_cost = find_shares(table, all, table->modules, subset.whole_shares);
  choose_rows(table, &subset);
  subset.cost = find_shares(table, subset.rows, subset.count, subset.shares) / fmax(whole_cost, 1);
  subset.error = error_of(subset.shares, subset.whole_shares, table->passes);
  compare_with_chance(table, all, &subset);
  free(all);
  return subset;
}

void subset_free(struct subset *subset) {
  free(subset->rows);
  free(subset->whole_shares);
  free(subset->shares);
  free(subset->random_errors);
}
