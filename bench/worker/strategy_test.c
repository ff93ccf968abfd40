// The real workers under every strategy: their proofs, accounts and counts.
#include "bench/worker/strategy.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/count/count.h"
#include "shaders/generate/program.h"
#include "tools/testing/test.h"

#define WRAPPER "bench/worker/libforwarding-malloc.so"

struct rig {
  struct strategy_launch launch;
  struct worker worker;
};

static bool make_program(void *user, size_t seed, struct bytes *module) {
  (void)user;
  struct generated_module program = generate_program((uint32_t)seed + 1);
  bytes_append(module, program.words, program.size);
  free(program.words);
  return true;
}

static void start(struct rig *rig, const struct strategy *strategy) {
  struct error error;
  if (!strategy_prepare(&rig->launch, strategy, "bench/worker", NULL, &error))
    FAIL("%s", error.text);
  rig->worker = (struct worker){
      .argv = rig->launch.argv, .configuration = rig->launch.configuration, .timeout_seconds = 60};
  struct bytes module = {0};
  make_program(NULL, 0, &module);
  json_decref(worker_load(&rig->worker, &module));
  bytes_free(&module);
}

static void stop(struct rig *rig) {
  worker_close(&rig->worker);
  strategy_launch_free(&rig->launch);
}

static json_t *ask(struct rig *rig, const char *name, int repetitions) {
  json_t *reply = worker_ask(&rig->worker,
                             json_pack("{s:s, s:i, s:i, s:i, s:b}", "request", name, "repetitions",
                                       repetitions, "samples", 4, "threads", 3, "output", true));
  if (!reply_is_ok(reply))
    FAIL("%s: %s", name, get_text(reply, "message"));
  return reply;
}

static void for_strategies(void (*body)(const void *strategy)) {
  for (size_t i = 0; strategy_at(i); i++)
    test_case(body, strategy_at(i), "%s", strategy_at(i)->name);
}

// ---- Proofs ----

// "OBJECT on BACKING", or why the proof failed.
static const char *prove(struct strategy strategy) {
  struct rig rig;
  struct error error;
  start(&rig, &strategy);
  json_t *proof = strategy_prove(&rig.launch, &rig.worker, &error);
  const char *result =
      proof ? test_format("%s on %s", get_text(proof, "malloc_object"), get_text(proof, "backing"))
            : test_format("unproven: %s", error.text);
  json_decref(proof);
  stop(&rig);
  return result;
}

TEST(each_built_in_strategy_is_proven) {
  CHECK_CONTAINS(prove(*strategy_named("arena")), " on none");
  CHECK_CONTAINS(prove(*strategy_named("control")), " on none");
  CHECK_CONTAINS(prove(*strategy_named("gc")), "/libc.so.6 on glibc");
  CHECK_CONTAINS(prove(*strategy_named("malloc")), "/libc.so.6 on glibc");
  CHECK_CONTAINS(prove(*strategy_named("jemalloc")), "/libjemalloc.so.2 on jemalloc");
}

TEST(a_wrapper_is_known_by_its_own_path_whatever_that_holds) {
  CHECK_CONTAINS(prove(strategy_with_library("w", WRAPPER)), "/libforwarding-malloc.so on glibc");
  const char *odd = test_format("%s/a b:$LIB.so", getenv("TEST_TMPDIR"));
  size_t size;
  const char *library = test_read_file(WRAPPER, &size);
  FILE *copy = fopen(odd, "wb");
  CHECK(copy && fwrite(library, 1, size, copy) == size && fclose(copy) == 0);
  CHECK_CONTAINS(prove(strategy_with_library("w", odd)), "/a b:$LIB.so on glibc");
}

TEST(a_proof_fails_when_another_allocator_serves) {
  CHECK_CONTAINS(prove(strategy_with_library("m", "libm.so.6")), "does not replace malloc");
  CHECK_CONTAINS(prove(strategy_with_library("x", "libno-such-malloc.so")), "did not load");
  CHECK_CONTAINS(prove(strategy_with_library("x", "/dev/null")), "did not load");
  struct strategy impostor = *strategy_named("gc");
  impostor.worker = "sinter-worker-control";
  CHECK_CONTAINS(prove(impostor), "allocates by \"control\", not by \"gc\"");
}

// ---- Accounts ----

static json_t *account(const char *strategy, struct bytes *output) {
  struct rig rig;
  start(&rig, strategy_named(strategy));
  json_decref(ask(&rig, "time", 1));
  bytes_append(output, rig.worker.payload.data, rig.worker.payload.size);
  json_t *memory = ask(&rig, "memory", 1);
  stop(&rig);
  return memory;
}

static void check_account(const void *argument) {
  const struct strategy *strategy = argument;
  struct bytes expected = {0};
  struct bytes output = {0};
  json_t *shipped = account("arena", &expected);
  json_t *memory = account(strategy->name, &output);
  CHECK(output.size && output.size == expected.size);
  CHECK(memcmp(output.data, expected.data, output.size) == 0);
  const json_t *passes = json_object_get(memory, "passes");
  const json_t *read = find_row(passes, "read-spirv");
  bool is_arena = strcmp(strategy->allocator, "arena") == 0;
  bool is_dense = is_arena || strcmp(strategy->allocator, "control") == 0;
  CHECK_EQ(
      get_integer(read, "requested_bytes"),
      get_integer(find_row(json_object_get(shipped, "passes"), "read-spirv"), "requested_bytes"));
  CHECK(get_integer(read, "live_bytes") < get_integer(read, "requested_bytes"));
  CHECK_EQ(get_integer(read, "held_bytes") > get_integer(read, "requested_bytes"), !is_dense);
  CHECK_EQ(get_integer(read, "table_bytes") > 0, !is_arena);
  CHECK_EQ(json_object_get(read, "statistics") != NULL, !is_dense);
  CHECK_EQ(get_integer(find_row(passes, TEARDOWN_STEP), "runs"), 1);
  CHECK_EQ(get_integer(find_row(passes, TEARDOWN_STEP), "held_bytes"), 0);
  CHECK_EQ(find_row(passes, "compact") != NULL, strcmp(strategy->name, "arena-compact") == 0);
  if (strcmp(strategy->name, "gc") != 0) // which leaves so small a heap alone
    CHECK_EQ(find_row(passes, COLLECT_STEP) != NULL, !is_dense || find_row(passes, "compact"));
  CHECK(get_integer(memory, "peak_rss_bytes") > get_integer(memory, "idle_rss_bytes"));
  json_decref(shipped);
  json_decref(memory);
  bytes_free(&expected);
  bytes_free(&output);
}

TEST(all_give_the_same_bytes_and_comparable_accounts) {
  for_strategies(check_account);
}

static void check_long_runs(const void *strategy) {
  struct rig rig;
  start(&rig, strategy);
  json_t *cold = ask(&rig, "cold", 1);
  CHECK(get_integer(cold, "page_faults") > 0 && get_integer(cold, "destroy_ns") > 0);
  json_t *refusal = worker_repeat(&rig.worker, "stream", 1);
  CHECK_CONTAINS(get_text(refusal, "message"), "no module is held");
  json_decref(ask(&rig, "hold", 1));
  json_t *stream = ask(&rig, "stream", 10);
  const json_t *first = json_array_get(json_object_get(stream, "samples"), 0);
  const json_t *last = json_array_get(json_object_get(stream, "samples"), 3);
  CHECK_EQ(get_integer(last, "compiles"), 10);
  CHECK(get_integer(first, "requested_bytes") > 0);
  CHECK_EQ(get_integer(last, "requested_bytes"), get_integer(first, "requested_bytes"));
  json_t *threads = ask(&rig, "threads", 2);
  CHECK_EQ(json_array_size(json_object_get(threads, "thread_cpu_ns")), 3);
  json_decref(cold);
  json_decref(refusal);
  json_decref(stream);
  json_decref(threads);
  stop(&rig);
}

TEST(all_compile_cold_in_a_stream_and_on_threads) {
  for_strategies(check_long_runs);
}

// ---- Counts ----

enum { COUNTED = 5 };

static bool make_alternating_programs(void *user, size_t i, struct bytes *module) {
  return make_program(user, i % 2 ? i : 0, module);
}

static void keep_count(void *user, size_t i, const json_t *reply) {
  const json_t *teardown = find_row(json_object_get(reply, "passes"), TEARDOWN_STEP);
  ((int64_t *)user)[i] = teardown ? get_integer(reply, "instructions") : 0;
}

static void check_counts(const void *name) {
  struct strategy_launch launch;
  struct error error;
  CHECK(strategy_prepare(&launch, strategy_named(name), "bench/worker", NULL, &error));
  struct count_settings settings = {.worker = launch.worker,
                                    .configuration = launch.configuration,
                                    .environment = launch.count_environment,
                                    .timeout_seconds = 10,
                                    .jobs = 1};
  int64_t counts[COUNTED] = {0};
  struct count_job job = {COUNTED, counts, make_alternating_programs, keep_count};
  json_t *profile = count_modules(&settings, &job, &error);
  if (!profile)
    FAIL("%s", error.text);
  json_decref(profile);
  strategy_launch_free(&launch);
  CHECK(counts[0] > 0 && counts[1] != counts[0]);
  CHECK_EQ(counts[2], counts[0]);
  CHECK_EQ(counts[4], counts[0]);
}

TEST(a_count_does_not_depend_on_what_was_counted_before) {
  static const char *const names[] = {"gc", "malloc", "jemalloc"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    test_case(check_counts, names[i], "%s", names[i]);
}
