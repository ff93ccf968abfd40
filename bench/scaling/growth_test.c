#include "bench/scaling/growth.h"

#include <math.h>

#include "tools/testing/test.h"

static const double units[SIZE_COUNT] = {100, 200, 500, 1000};
static const int once[SIZE_COUNT] = {1, 1, 1, 1};

static struct growth fit(const double *costs, const int *runs, double whole) {
  return growth_fit(units, costs, runs, ALLOWED_GROWTH, whole);
}

static bool near(double a, double b) {
  return fabs(a - b) < 1e-9;
}

TEST(a_power_law_gives_its_exponent) {
  struct growth linear = fit((double[]){3, 6, 15, 30}, once, 30);
  CHECK(linear.known && near(linear.exponent, 1) && near(linear.factor, 10) && !linear.too_fast);
  struct growth square = fit((double[]){1, 4, 25, 100}, once, 100);
  CHECK(near(square.exponent, 2) && near(square.factor, 100) && square.too_fast);
}

TEST(the_limit_is_fifteen_times) {
  CHECK(!fit((double[]){10, 20, 60, 149}, once, 0).too_fast);
  CHECK(fit((double[]){10, 20, 60, 151}, once, 0).too_fast);
}

TEST(an_excess_counts_from_two_percent_of_the_whole) {
  const double costs[SIZE_COUNT] = {1, 4, 25, 100}; // 85 too many
  CHECK(fit(costs, once, 4200).too_fast);
  CHECK(!fit(costs, once, 4300).too_fast);
}

TEST(one_more_run_is_a_step_but_ever_more_runs_are_growth) {
  struct growth step = fit((double[]){1, 4, 10, 20}, (int[]){1, 2, 2, 2}, 20);
  CHECK(near(step.factor, 10) && !step.too_fast);
  CHECK(fit((double[]){1, 4, 25, 100}, (int[]){1, 2, 5, 10}, 100).too_fast);
}

TEST(a_pass_is_judged_on_the_sizes_at_which_it_runs) {
  CHECK(near(fit((double[]){0, 0, 25, 100}, (int[]){0, 0, 1, 1}, 100).factor, 100));
  CHECK(!fit((double[]){0, 0, 0, 100}, (int[]){0, 0, 0, 1}, 100).known);
  CHECK(!fit((double[]){1, 2, 5, 0}, (int[]){1, 1, 1, 0}, 100).known);
}
