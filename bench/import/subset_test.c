// The choice of a subset, on tables whose best answer is known and on a seeded one.
#include "bench/import/subset.h"

#include <math.h>
#include <stdlib.h>

#include "tools/testing/test.h"

TEST(the_one_exact_subset_is_found_though_no_median_is_in_it) {
  // The passes have equal shares, and only rows 0 and 5 add up to that.
  double cells[] = {3, 7, 1, 10, 12, 0, 81, 19, 18, 83, 59, 55};
  struct subset subset = subset_pick(&(struct cost_table){6, 2, cells}, 2);
  CHECK_EQ(subset.rows[0], 0);
  CHECK_EQ(subset.rows[1], 5);
  CHECK(subset.error.worst == 0 && subset.random_error.worst > 0.05);
  subset_free(&subset);
}

TEST(asking_for_more_than_there_is_gives_all) {
  struct subset subset = subset_pick(&(struct cost_table){2, 2, (double[]){1, 2, 0, 0}}, 9);
  CHECK_EQ(subset.count, 2);
  CHECK(subset.rows[0] != subset.rows[1] && subset.cost == 1 && subset.error.misplaced == 0);
  subset_free(&subset);
}

TEST(a_subset_of_a_skewed_corpus_beats_chance_and_keeps_a_rare_pass) {
  enum { MODULES = 1000, PASSES = 12 };
  static double cells[MODULES][PASSES];
  unsigned short seed[3] = {1, 2, 3};
  for (int row = 0; row < MODULES; row++) {
    double size = exp(6 + 6 * erand48(seed));
    for (int pass = 0; pass < PASSES; pass++)
      cells[row][pass] = pass || row % 50 == 0 ? floor(size * pow(erand48(seed), 3)) : 0;
  }
  struct subset subset = subset_pick(&(struct cost_table){MODULES, PASSES, *cells}, 20);
  CHECK(subset.error.misplaced < subset.random_error.misplaced / 3);
  CHECK(subset.shares[0] > 0);
  CHECK(subset.cost > 0.01 && subset.cost <= 0.04);
  subset_free(&subset);
}
