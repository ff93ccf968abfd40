// `sinter-bench scaling` and `generate` from end to end. The fake worker's costs are formulas, so
// no verdict here depends on a clock.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/testing/stage.h"
#include "shaders/generate/axes.h"
#include "shaders/generate/program.h"
#include "tools/testing/test.h"

static const char *worker_option(const char *path) {
  return test_format("--worker=%s/%s/%s", getenv("TEST_SRCDIR"), getenv("TEST_WORKSPACE"), path);
}

static struct outcome with_fault(const char *fault, const char *option) {
  stage_create();
  return BENCH("scaling", worker_option("bench/scaling/fake-worker"), "--passes", fault,
               "--units=500", "length", option);
}

TEST(linear_costs_pass_on_every_axis) {
  stage_create();
  struct outcome run = BENCH("scaling", worker_option("bench/scaling/fake-worker"), "--units=500");
  CHECK_EQ(run.status, 0);
  CHECK_CONTAINS(run.output, "At 500 units, and growth from 50");
  CHECK_CONTAINS(run.output, "0 too fast, 0 failed, 0 skipped");
  for (size_t i = 0; axis_at(i); i++)
    CHECK_CONTAINS(run.output, axis_at(i)->name);
}

TEST(quadratic_work_names_the_pass_and_the_axis) {
  struct outcome run = with_fault("quadratic-work", "--markdown=scaling.md");
  CHECK_EQ(run.status, 1);
  CHECK_CONTAINS(run.output, "FAIL length: suspect instructions grow ");
  CHECK_CONTAINS(run.output, "FAIL length: total instructions grow ");
  CHECK(!strstr(run.output, ": steady") && !strstr(run.output, "memory grows"));
  CHECK_CONTAINS(test_read_file("scaling.md", NULL), "## Method");
}

TEST(quadratic_memory_does_too) {
  struct outcome run = with_fault("quadratic-memory", NULL);
  CHECK_EQ(run.status, 1);
  CHECK_CONTAINS(run.output, "FAIL length: suspect memory grows ");
  CHECK(!strstr(run.output, "instructions grow "));
}

TEST(a_step_is_noted_and_a_quadratic_of_its_size_fails) {
  for (int i = 0; i < 2; i++) {
    struct outcome step = with_fault(i ? "bend" : "jump", NULL);
    CHECK_EQ(step.status, 0);
    CHECK_CONTAINS(step.output, "NOTE length: suspect instructions grow ");
    CHECK_CONTAINS(step.output, "NOTE length: suspect memory grows ");
  }
  struct outcome run = with_fault("slight-quadratic", NULL);
  CHECK_EQ(run.status, 1);
  CHECK_CONTAINS(run.output, "FAIL length: suspect instructions grow ");
  CHECK_CONTAINS(run.output, "FAIL length: suspect memory grows ");
  CHECK(!strstr(run.output, "length: total"));
}

TEST(each_axis_gets_its_own_figures_however_many_are_counted_at_once) {
  const char *tables[2];
  for (int i = 0; i < 2; i++) {
    stage_create();
    struct outcome run = BENCH("scaling", worker_option("bench/scaling/fake-worker"), "--passes",
                               "jump", "--units=500", "-j", i ? "3" : "1", "uses", "length");
    CHECK_CONTAINS(run.output, "NOTE length: suspect instructions grow ");
    tables[i] = strstr(run.output, "At 500 units");
  }
  CHECK_STR(tables[0], tables[1]);
}

TEST(time_alone_fails_only_on_request) {
  struct outcome run = with_fault("quadratic-time", NULL);
  CHECK_EQ(run.status, 0);
  CHECK_CONTAINS(run.output, "NOTE length: total time grows ");
  run = with_fault("quadratic-time", "--gate-time");
  CHECK_EQ(run.status, 1);
  CHECK_CONTAINS(run.output, "FAIL length: suspect time grows ");
}

TEST(noise_that_outlasts_the_rounds_is_measured_away) {
  CHECK_CONTAINS(with_fault("noise", NULL).output, "NOTE length");
  CHECK_EQ(with_fault("noise", "--gate-time").status, 0);
}

TEST(a_crash_fails_and_a_missing_feature_is_a_skip) {
  struct outcome crash = with_fault("crash", NULL);
  CHECK_EQ(crash.status, 1);
  CHECK_CONTAINS(crash.output, "FAIL length: at 50 units: the worker crashed (Killed) in suspect");
  struct outcome skip = with_fault("unsupported", NULL);
  CHECK_EQ(skip.status, 0);
  CHECK_CONTAINS(skip.output, "SKIP length: at 50 units: no compute stage");
}

TEST(the_real_worker_gives_its_passes) {
  stage_create();
  struct outcome run = BENCH("scaling", worker_option("bench/worker/sinter-worker"), "--units=100",
                             "--rounds=1", "CALL-SITES");
  CHECK_CONTAINS(run.output, "\n  inline ");
  CHECK_CONTAINS(run.output, "1 within 15x, 0 too fast, 0 failed");
}

TEST(wrong_usage_is_refused) {
  stage_create();
  CHECK_CONTAINS(BENCH("scaling", "width").messages, "no axis is called width");
  CHECK_EQ(BENCH("scaling", "--units=16001").status, 2);
  CHECK_CONTAINS(BENCH("scaling", "--list").output, "a function that calls the last");
  const char *const wrong[] = {"x",       "3..2",     "1..",       "1..9999999",
                               "width:3", "length:0", "length:3x", "99999999999999999999"};
  for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
    struct outcome run = BENCH("generate", "1", wrong[i]);
    CHECK_EQ(run.status, 2);
    CHECK_CONTAINS(run.messages, wrong[i]);
  }
  CHECK(access("seed-1.spv", F_OK) != 0);
}

static void check_file(const char *path, struct generated_module module) {
  size_t size = 0;
  const char *bytes = test_read_file(path, &size);
  CHECK(size == module.size && memcmp(bytes, module.words, size) == 0);
  free(module.words);
}

TEST(generate_writes_what_the_library_makes) {
  stage_create();
  struct outcome run = BENCH("generate", "7..8", "loops:5", "--out-dir=my shaders");
  CHECK_STR(run.output, "my shaders/seed-7.spv\nmy shaders/seed-8.spv\nmy shaders/loops-5.spv\n");
  check_file("my shaders/seed-8.spv", generate_program(8));
  check_file("my shaders/loops-5.spv", generate_axis(axis_named("loops"), 5));
}
