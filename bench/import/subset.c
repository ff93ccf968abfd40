// The modules are ranked by cost and cut into as many equal strata as are wanted, and the subset
// starts as their medians. Each member in turn is then swapped for the module that brings the
// shares closest, until none changes: first within its stratum, which keeps the corpus's mix of
// sizes, and then from further away, since a few costly modules often decide the whole's profile
// and one stratum cannot stand for them. A budget keeps the subset cheap. A sweep is linear in the
// table.
//
// Closeness is the chi-squared distance, in which a small pass's error weighs more than a large
// one's, so that rare passes are kept.
#include "bench/import/subset.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/support/memory.h"
#include "bench/support/statistics.h"

enum {
  MOST_SWEEPS = 20,
  FAR_REACH = 64,    // strata on each side
  BUDGET_FACTOR = 2, // of the mean cost of as many modules
};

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

struct search {
  const struct cost_table *table;
  struct subset *subset;
  struct ranked *ranking;
  bool *is_taken; // by row
  double *sums;   // of the subset, by pass
  double budget;
};

static size_t start_of(const struct search *search, size_t stratum) {
  size_t count = search->subset->count;
  return (stratum < count ? stratum : count) * search->table->modules / count;
}

static void set_taken(struct search *search, size_t row, bool is_taken) {
  search->is_taken[row] = is_taken;
  add_row(search->table, row, is_taken ? 1 : -1, search->sums);
}

// Returns whether the member changed.
static bool improve(struct search *search, size_t stratum, size_t reach) {
  const struct cost_table *table = search->table;
  const double *whole = search->subset->whole_shares;
  size_t old = search->subset->rows[stratum];
  size_t best = old;
  set_taken(search, old, false);
  double room = fmax(search->budget - sum_of(search->sums, table->passes),
                     sum_of(row_of(table, old), table->passes));
  double least = distance_with(table, search->sums, old, whole);
  size_t end = start_of(search, stratum + reach + 1);
  for (size_t i = start_of(search, stratum > reach ? stratum - reach : 0);
       i < end && search->ranking[i].cost <= room; i++) {
    size_t row = search->ranking[i].row;
    double distance = distance_with(table, search->sums, row, whole);
    if (distance < least && !search->is_taken[row]) {
      least = distance;
      best = row;
    }
  }
  set_taken(search, best, true);
  search->subset->rows[stratum] = best;
  return best != old;
}

static void settle(struct search *search, size_t reach) {
  bool has_changed = true;
  for (int sweep = 0; has_changed && sweep < MOST_SWEEPS; sweep++) {
    has_changed = false;
    for (size_t stratum = search->subset->count; stratum-- > 0;)
      has_changed |= improve(search, stratum, reach);
  }
}

static void choose_rows(const struct cost_table *table, double whole_cost, struct subset *subset) {
  struct search search = {table,
                          subset,
                          allocate(table->modules, sizeof *search.ranking),
                          allocate(table->modules, sizeof *search.is_taken),
                          allocate(table->passes, sizeof *search.sums),
                          BUDGET_FACTOR * whole_cost * (double)subset->count /
                              (double)table->modules};
  for (size_t row = 0; row < table->modules; row++)
    search.ranking[row] = (struct ranked){sum_of(row_of(table, row), table->passes), row};
  qsort(search.ranking, table->modules, sizeof *search.ranking, by_cost);
  for (size_t stratum = 0; stratum < subset->count; stratum++) {
    size_t median = (start_of(&search, stratum) + start_of(&search, stratum + 1)) / 2;
    subset->rows[stratum] = search.ranking[median].row;
    set_taken(&search, subset->rows[stratum], true);
  }
  settle(&search, 0);
  settle(&search, FAR_REACH);
  free(search.sums);
  free(search.is_taken);
  free(search.ranking);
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
  choose_rows(table, whole_cost, &subset);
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
