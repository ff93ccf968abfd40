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

TEST(a_jump_settles_at_once_and_a_bend_after_two_doublings) {
  CHECK(growth_has_settled((double[]){100, 200}, 1, ALLOWED_GROWTH));
  const double bend[] = {10, 110, 310};
  CHECK(!growth_has_settled(bend, 1, ALLOWED_GROWTH));
  CHECK(growth_has_settled(bend, 2, ALLOWED_GROWTH));
}

static void check_never_settles(double constant, double weight, double power) {
  const double sizes[] = {0.1, 0.2, 0.5, 1, 2, 4};
  double costs[SIZE_COUNT + MOST_PROBES];
  for (int i = 0; i < SIZE_COUNT + MOST_PROBES; i++)
    costs[i] = constant + sizes[i] + weight * pow(sizes[i], power);
  bool too_fast = fit(costs, once, 0).too_fast;
  CHECK(too_fast || weight < 100);
  for (int probes = 1; too_fast && probes <= MOST_PROBES; probes++)
    CHECK(!growth_has_settled(costs + SIZE_COUNT - 1, probes, ALLOWED_GROWTH));
}

TEST(no_sum_of_powers_that_is_too_fast_passes_for_a_step) {
  const double powers[] = {1.25, 1.5, 2, 3};
  for (int i = 0; i < 4; i++) {
    for (int weight = -20; weight < 60; weight++) {
      check_never_settles(0, pow(1.1, weight), powers[i]);
      check_never_settles(0.5, pow(1.1, weight), powers[i]);
    }
  }
}
