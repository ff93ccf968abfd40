#include "bench/micro/helper/shim.h"

#include "bench/micro/helper/harness.h"
#include "tools/testing/test.h"

static void count_iterations(struct shim_state *state, void *user) {
  (void)user;
  int64_t turns = 0;
  SHIM_LOOP (state) {
    shim_pause(state);
    turns++;
    shim_resume(state);
    SHIM_KEEP(turns);
  }
  shim_counter(state, "argument", (double)shim_argument(state, 0));
  shim_counter(state, "turns", (double)turns);
}

static void refuse(struct shim_state *state, void *user) {
  (void)user;
  shim_fail(state, "no");
  SHIM_LOOP (state)
    shim_fail(state, "it looped");
}

static void record(const struct shim_result *result, void *user) {
  const char **log = user;
  const char *text = result->error;
  if (result->counter_count == 2 && result->counters[1].value == (double)result->iterations)
    text = test_format("%g", result->counters[0].value);
  *log = test_format("%s%s=%s ", *log, result->name, text ? text : "miscounted");
}

TEST(each_instance_gets_its_arguments_and_loops_as_often_as_is_reported) {
  const char *log = "";
  shim_add_range(shim_register("range", count_iterations, NULL), 2, 20, 4);
  shim_add_arguments(shim_register("pair", count_iterations, NULL), (int64_t[]){7, 9}, 2);
  shim_run(1e-4, 1, record, &log);
  CHECK_STR(log, "range/2=2 range/4=4 range/16=16 range/20=20 pair/7/9=7 ");
}

TEST(a_failure_is_reported_for_each_repetition) {
  const char *log = "";
  shim_register("refuse", refuse, NULL);
  shim_run(1e-4, 2, record, &log);
  CHECK_STR(log, "refuse=no refuse=no ");
}

// ---- The harness ----

static void expect_one(struct bed *bed) {
  bed->items = bed->expected = 1;
}

static uint64_t tire(struct bed *bed) {
  return bed->steps < bed->benchmark->parameter;
}

static void object(struct bed *bed) {
  REQUIRE(bed, bed->steps == 0);
}

static const char *failure_of(struct benchmark benchmark) {
  json_t *request =
      json_pack("{s:i, s:i, s:f}", "instructions", 4, "repetitions", 3, "min_time_seconds", 1e-4);
  json_t *reply = json_object();
  struct error error = {"none"};
  bool passed = harness_time(&benchmark, request, reply, &error);
  json_decref(request);
  json_decref(reply);
  return test_format("%s", passed ? "passed" : error.text);
}

TEST(a_benchmark_that_does_not_do_its_work_fails) {
  struct benchmark benchmark = {.set_up = expect_one, .step = tire, .parameter = 0};
  CHECK_STR(failure_of(benchmark), "a step gave 0 in place of 1");
  benchmark.parameter = 2; // in the timed loop
  CHECK_STR(failure_of(benchmark), "a step gave 0 in place of 1");
  benchmark.parameter = SIZE_MAX;
  CHECK_STR(failure_of(benchmark), "passed");
  benchmark.check = object;
  CHECK_CONTAINS(failure_of(benchmark), "bed->steps == 0");
}
