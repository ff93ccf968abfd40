// The rank tests against SciPy 1.18's p-values and estimates found by sorting every pair, and
// against seeded simulations in which the truth is known.
#include "bench/clocks/rank.h"

#include <math.h>
#include <stdlib.h>

#include "bench/support/memory.h"
#include "tools/testing/test.h"

#define SAMPLES(...)                                                                               \
  (&(struct samples){(double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__}))})
#define CHECK_NEAR(value, wanted)                                                                  \
  (fabs((value) / (wanted)-1) < 1e-7 ? (void)0 : FAIL("%s is %.10g", #value, value))

TEST(signed_rank_is_exact) {
  struct evidence found =
      rank_paired(SAMPLES(1.83, .50, 1.62, 2.48, 1.68, 1.88, 1.55, 3.06, 1.30),
                  SAMPLES(.878, .647, .598, 2.05, 1.06, 1.29, 1.06, 3.14, 1.29));
  CHECK_NEAR(found.p, 0.0546875);
  CHECK_NEAR(found.ratio, 0.72218653);
  CHECK_NEAR(found.low, 0.50327924);
  CHECK_NEAR(found.high, 1.00908393);
  CHECK_EQ(rank_verdict(&found), RANK_NO_EVIDENCE);
}

TEST(mann_whitney_is_exact) {
  struct evidence found =
      rank_unpaired(SAMPLES(.80, .83, 1.89, 1.04, 1.45, 1.38, 1.91, 1.64, .73, 1.46),
                    SAMPLES(1.15, .88, .90, .74, 1.21));
  CHECK_NEAR(found.p, 0.2544122544);
  CHECK_NEAR(found.ratio, 0.7623304257);
  CHECK_NEAR(found.low, 0.5103448276);
  CHECK_NEAR(found.high, 1.1634615385);
}

TEST(ties_and_zeros_match_a_full_permutation_test) {
  CHECK_NEAR(rank_paired(SAMPLES(10, 10, 10, 10, 20, 20, 10, 10, 10, 10, 40),
                         SAMPLES(20, 20, 5, 30, 40, 20, 30, 15, 40, 15, 20))
                 .p,
             0.080078125);
  const struct samples *low = SAMPLES(1, 1, 2, 2, 2, 3, 5);
  const struct samples *high = SAMPLES(2, 3, 3, 4, 5, 5);
  CHECK_NEAR(rank_unpaired(low, high).p, 0.0920745921);
  CHECK_NEAR(rank_unpaired(high, low).p, 0.0920745921);
}

TEST(many_tied_samples_match_the_corrected_normal_approximation) {
  double base[150];
  double new[150];
  for (int i = 0; i < 150; i++) {
    base[i] = 100 + i * 7 % 23;
    new[i] = 101 + i * 11 % 25;
  }
  struct samples sides[2] = {{base, 150}, {new, 150}};
  CHECK_NEAR(rank_paired(&sides[0], &sides[1]).p, 0.010641409194);
  CHECK_NEAR(rank_unpaired(&sides[0], &sides[1]).p, 0.012802574156);
}

TEST(a_verdict_needs_six_pairs_or_four_samples_a_side) {
  struct evidence found = rank_paired(SAMPLES(1, 2, 3, 4, 5), SAMPLES(9, 9, 9, 9, 9));
  CHECK(!found.has_interval && rank_verdict(&found) == RANK_NO_EVIDENCE);
  found = rank_paired(SAMPLES(1, 2, 3, 4, 5, 6), SAMPLES(9, 9, 9, 9, 9, 9));
  CHECK_EQ(rank_verdict(&found), RANK_HIGHER);
  found = rank_unpaired(SAMPLES(7, 8, 9), SAMPLES(1, 2, 3));
  CHECK(!found.has_interval && rank_verdict(&found) == RANK_NO_EVIDENCE);
  found = rank_unpaired(SAMPLES(6, 7, 8, 9), SAMPLES(1, 2, 3, 4));
  CHECK_EQ(rank_verdict(&found), RANK_LOWER);
}

TEST(equal_empty_and_unusable_samples_show_nothing) {
  const struct samples *same = SAMPLES(3, 3, 3, 3, 3, 3, 3, 3);
  struct evidence both[2] = {rank_paired(same, same), rank_unpaired(same, same)};
  for (int i = 0; i < 2; i++)
    CHECK(both[i].p == 1 && both[i].ratio == 1 && both[i].low == 1 && both[i].high == 1);
  CHECK_EQ(rank_paired(&(struct samples){0}, same).count, 0);
  CHECK_EQ(rank_unpaired(same, &(struct samples){0}).count, 0);
  CHECK_NEAR(rank_paired(SAMPLES(0, 1, NAN, 2), SAMPLES(1, -1, 1, 6)).ratio, 3.0);
  CHECK_NEAR(rank_unpaired(SAMPLES(0, INFINITY, 2), SAMPLES(6)).ratio, 3.0);
}

TEST(holm_steps_down_and_never_reorders) {
  struct evidence family[] = {{.p = 0.04}, {.p = 0.005}, {.p = 0.03}, {.p = 0.7}, {.p = 0.6}};
  const double wanted[] = {0.12, 0.025, 0.12, 1, 1};
  rank_correct(family, COUNT_OF(family));
  for (size_t i = 0; i < COUNT_OF(family); i++)
    CHECK_NEAR(family[i].p, wanted[i]);
}

struct design {
  bool is_paired;
  size_t count;
};

// Skewed noise with rare large stalls. Pairs also share a drift far larger than the noise.
static struct evidence simulate(unsigned short *random, const struct design *design, double ratio) {
  double values[2][120];
  for (size_t i = 0; i < design->count; i++) {
    double drift = design->is_paired ? exp(4 * erand48(random)) : 1;
    for (int side = 0; side < 2; side++)
      values[side][i] = drift * (side ? ratio : 1) * (1 - 0.05 * log1p(-erand48(random))) *
                        (erand48(random) < 0.03 ? 10 : 1);
  }
  return (design->is_paired ? rank_paired : rank_unpaired)(
      &(struct samples){values[0], design->count}, &(struct samples){values[1], design->count});
}

// Of 600 trials 30 should err, give or take 5.3.
static void check_error_rates(const void *design) {
  unsigned short random[3] = {1, 2, 3};
  int alarms = 0;
  int misses = 0;
  int caught = 0;
  for (int trial = 0; trial < 600; trial++) {
    struct evidence same = simulate(random, design, 1);
    struct evidence slower = simulate(random, design, 1.2);
    alarms += rank_verdict(&same) != RANK_NO_EVIDENCE;
    misses += slower.low > 1.2 || slower.high < 1.2;
    caught += rank_verdict(&slower) == RANK_HIGHER;
  }
  if (alarms < 14 || alarms > 46 || misses < 14 || misses > 46 || caught < 400)
    FAIL("%d false alarms, %d intervals that miss, %d slowdowns caught", alarms, misses, caught);
}

TEST(one_verdict_in_twenty_is_false_and_one_interval_in_twenty_misses) {
  static const struct design designs[] = {{true, 10}, {true, 110}, {false, 8}, {false, 40}};
  for (size_t i = 0; i < COUNT_OF(designs); i++)
    test_case(check_error_rates, &designs[i], "%s_%zu",
              designs[i].is_paired ? "paired" : "unpaired", designs[i].count);
}

TEST(twenty_unchanged_passes_alarm_no_more_than_one) {
  unsigned short random[3] = {1, 2, 3};
  int alarms = 0;
  for (int trial = 0; trial < 200; trial++) {
    struct evidence family[20];
    for (size_t i = 0; i < COUNT_OF(family); i++)
      family[i] = simulate(random, &(struct design){true, 16}, 1);
    rank_correct(family, COUNT_OF(family));
    bool any = false;
    for (size_t i = 0; i < COUNT_OF(family); i++)
      any |= rank_verdict(&family[i]) != RANK_NO_EVIDENCE;
    alarms += any;
  }
  CHECK(alarms >= 1 && alarms <= 19); // uncorrected, about 128
}
