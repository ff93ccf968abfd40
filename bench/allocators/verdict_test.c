// The verdict on made-up rounds, whose true ratios are known and whose noise is seeded.
#include "bench/allocators/verdict.h"

#include <stdlib.h>

#include "bench/allocators/stages.h"
#include "tools/testing/test.h"

enum { ROUNDS = 30, SEEDS = 20 };

struct trial {
  json_t *document;
  unsigned short random[3];
  double noise;
};

static struct trial trial_create(int seed, double noise) {
  return (struct trial){json_pack("{s:[]}", "strategies"), {1, (unsigned short)seed, 2}, noise};
}

// All sides drift together from round to round, each has its own noise, and some rounds stall.
static json_t *make_rounds(struct trial *trial, double time) {
  json_t *rounds = json_array();
  for (int i = 0; i < ROUNDS; i++) {
    double luck = 1 + trial->noise * erand48(trial->random);
    double stall = erand48(trial->random) < 0.03 ? 1.5 : 1;
    json_array_append_new(rounds, json_real(1e7 * time * (1 + 0.1 * (i % 5)) * luck * stall));
  }
  return rounds;
}

static json_t *enter(struct trial *trial, const char *name, double time, double work, double held) {
  json_t *strategy = named_row(json_object_get(trial->document, "strategies"), name);
  set_text(strategy, "status", "ok");
  json_object_set_new(strategy, "through_table", json_boolean(name[0] != 'a'));
  json_object_set_new(strategy, "rounds_ns", make_rounds(trial, time));
  set_number(strategy, "instructions", 1e8 * work);
  set_number(strategy, "peak_bytes", 1e6 * held);
  return strategy;
}

static const char *judge(struct trial *trial) {
  allocators_judge(trial->document);
  const char *summary = test_format("%s", get_text(trial->document, "summary"));
  json_decref(trial->document);
  return summary;
}

TEST(the_same_work_never_parts_even_if_one_process_is_luckier) {
  for (int seed = 0; seed < SEEDS; seed++) {
    struct trial trial = trial_create(seed, 0.02);
    enter(&trial, "arena", 1.05, 1, 1);
    enter(&trial, "arena-no-compact", 1, 1, 1);
    enter(&trial, "control", 1.2, 1.2, 1.5);
    const char *summary = judge(&trial);
    CHECK_CONTAINS(summary, "Overall, arena wins on time, level with its own setting "
                            "arena-no-compact; the next allocator, control, takes 1");
    CHECK_CONTAINS(summary, "the next allocator, control, needs 50.0% more");
  }
}

TEST(a_tenth_is_found_under_heavy_noise_with_no_help_from_the_counts) {
  for (int seed = 0; seed < SEEDS; seed++) {
    struct trial trial = trial_create(seed, 0.1);
    enter(&trial, "arena", 1, 1, 1);
    enter(&trial, "malloc", 1.5, 1.5, 1);
    set_text(enter(&trial, "planted", 1.65, 1.5, 1), "library", "/planted.so");
    set_text(enter(&trial, "harmless", 1.5, 1.5, 1), "library", "/harmless.so");
    const char *summary = judge(&trial);
    CHECK_CONTAINS(summary, "planted is slower than malloc");
    CHECK_CONTAINS(summary, "through the table, malloc and harmless tie on time");
  }
}

TEST(the_counts_decide_a_small_difference) {
  const double works[] = {1.06, 1.01, 0.9};
  for (size_t i = 0; i < COUNT_OF(works); i++) {
    struct trial trial = trial_create(1, 0.005);
    enter(&trial, "control", 1, 1, 1);
    enter(&trial, "gc", 1.025, works[i], 1.02);
    const char *summary = judge(&trial);
    CHECK_CONTAINS(summary, i == 0 ? "control wins on time" : "control and gc tie on time");
    CHECK_CONTAINS(summary, "control and gc tie on memory, within 3%");
  }
}

TEST(the_table_counts_as_memory_and_a_winner_is_measured_against_the_shipped_arena) {
  struct trial trial = trial_create(1, 0.01);
  enter(&trial, "arena", 1, 1, 1.2);
  set_number(enter(&trial, "malloc", 2, 2, 0.9), "table_bytes", 2e5);
  set_number(enter(&trial, "jemalloc", 2, 2, 0.8), "table_bytes", 2e5);
  CHECK_CONTAINS(judge(&trial),
                 "Overall, jemalloc wins on memory; the shipped one, arena, needs 20.0% more");
}

TEST(a_library_that_sleeps_is_slower) {
  struct trial trial = trial_create(1, 0.01);
  json_t *glibc = enter(&trial, "malloc", 1, 1, 1);
  json_t *sleeper = enter(&trial, "sleeper", 1, 1, 1);
  set_text(sleeper, "library", "/sleeper.so");
  json_object_set_new(glibc, "elapsed_rounds_ns", make_rounds(&trial, 1));
  json_object_set_new(sleeper, "elapsed_rounds_ns", make_rounds(&trial, 1.1));
  const char *summary = judge(&trial);
  CHECK_CONTAINS(summary, "sleeper is slower than malloc");
  CHECK_CONTAINS(summary, "malloc wins on time");
}

TEST(a_library_that_sleeps_cannot_leave_the_race_without_a_winner) {
  struct trial trial = trial_create(1, 0.01);
  enter(&trial, "control", 1, 1, 1);
  json_t *glibc = enter(&trial, "malloc", 1.2, 1.2, 1);
  json_t *sleeper = enter(&trial, "sleeper", 0.8, 0.8, 1);
  set_text(sleeper, "library", "/sleeper.so");
  json_object_set_new(glibc, "elapsed_rounds_ns", make_rounds(&trial, 1.2));
  json_object_set_new(sleeper, "elapsed_rounds_ns", make_rounds(&trial, 2));
  CHECK_CONTAINS(judge(&trial), "control wins on time; the next allocator, malloc, takes");
}

TEST(a_tie_claims_its_margin_only_if_every_pair_is_within_it) {
  struct trial trial = trial_create(1, 0);
  const char *names[] = {"control", "gc", "malloc"};
  for (int side = 0; side < 3; side++) {
    json_t *rounds = json_array();
    int way = side == 2 ? -1 : side; // gc and malloc stray from control in opposite ways
    for (int i = 0; i < ROUNDS; i++)
      json_array_append_new(rounds, json_real(1e7 * (1 + way * 0.008 * (i - 14.5))));
    json_object_set_new(enter(&trial, names[side], 1, 1, 1), "rounds_ns", rounds);
  }
  CHECK_CONTAINS(judge(&trial), "control, gc and malloc tie on time, as far as these rounds");
}

TEST(an_unsure_lead_over_a_setting_is_not_called_level) {
  struct trial trial = trial_create(1, 1);
  enter(&trial, "arena", 1, 1, 1);
  enter(&trial, "arena-compact", 1, 1.1, 1);
  CHECK_CONTAINS(judge(&trial), "on time, not told apart from its own setting arena-compact");
}

TEST(a_tie_for_want_of_rounds_admits_the_gap) {
  struct trial trial = trial_create(1, 0);
  json_object_set_new(enter(&trial, "arena", 1, 1, 1), "rounds_ns", json_pack("[ii]", 100, 100));
  json_object_set_new(enter(&trial, "gc", 1, 1, 1), "rounds_ns", json_pack("[ii]", 126, 126));
  CHECK_CONTAINS(judge(&trial), "can tell, though their times lie up to 26.0% apart (more");
}

TEST(noise_too_wide_for_a_verdict_is_admitted) {
  struct trial trial = trial_create(1, 1);
  enter(&trial, "malloc", 1, 1, 1);
  set_text(enter(&trial, "other", 1, 1, 1), "library", "/other.so");
  const char *summary = judge(&trial);
  CHECK_CONTAINS(summary, "other cannot be told from malloc");
  CHECK_CONTAINS(summary, "as far as these rounds can tell");
}

TEST(a_strategy_that_failed_cannot_win) {
  struct trial trial = trial_create(1, 0.01);
  enter(&trial, "control", 1, 1, 1);
  enter(&trial, "malloc", 2, 2, 2);
  json_t *cheat = enter(&trial, "cheat", 0.5, 0.5, 0.5);
  set_text(cheat, "status", "mismatch");
  set_text(cheat, "message", "its output differs");
  const char *summary = judge(&trial);
  CHECK_CONTAINS(summary, "FAILED: cheat is left out: its output differs.");
  CHECK_CONTAINS(summary, "control wins on time");
}

TEST(a_library_that_hides_its_overhead_is_not_ranked_on_memory) {
  struct trial trial = trial_create(1, 0.01);
  enter(&trial, "malloc", 1, 1, 1.3);
  json_object_set_new(enter(&trial, "opaque", 1, 1, 1), "proof",
                      json_pack("{s:b}", "knows_overhead", false));
  const char *summary = judge(&trial);
  CHECK_CONTAINS(summary, "opaque does not tell the sizes of its blocks");
  CHECK_CONTAINS(summary, "malloc wins on memory");
}

static bool creeps(int first, int second, int third, int last) {
  const char *key = "rss_bytes";
  json_t *stream = json_pack("{s:[{s:i}, {s:i}, {s:i}, {s:i}]}", "points", key, first << 20, key,
                             second << 20, key, third << 20, key, last << 20);
  stream_judge(stream);
  bool does = get_flag(stream, "creeps");
  json_decref(stream);
  return does;
}

TEST(only_a_lasting_rise_is_creep) {
  CHECK(creeps(1, 2, 3, 4));
  CHECK(!creeps(1, 4, 4, 4));
  CHECK(!creeps(1, 1, 1, 4));
  CHECK(!creeps(1, 1, 4, 4));
}
