// Counts under Callgrind: exactness on the real worker, and known costs and faults on the fake.
#include "bench/count/count.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/count/counter.h"
#include "bench/worker/client.h"
#include "shaders/generate/program.h"
#include "tools/testing/test.h"

#define REAL_WORKER "bench/worker/sinter-worker"
#define FAKE_WORKER "bench/testing/fake-worker"

// A module is the generated program with the seed that its name gives, or else the name itself.
struct trial {
  const char *const *modules;
  json_t *replies; // by name
  json_t *summary;
  struct error error;
};

static bool load(void *user, size_t i, struct bytes *module) {
  const char *name = ((struct trial *)user)->modules[i];
  uint32_t seed = (uint32_t)strtoul(name, NULL, 10);
  if (seed) {
    struct generated_module program = generate_program(seed);
    bytes_append(module, program.words, program.size);
    free(program.words);
  } else {
    bytes_append(module, name, strlen(name));
  }
  return strcmp(name, "left out") != 0;
}

static void done(void *user, size_t i, const json_t *reply) {
  struct trial *trial = user;
  json_object_set_new(trial->replies, trial->modules[i], json_deep_copy(reply));
}

#define COUNT(settings, ...) count_named(settings, (const char *[]){__VA_ARGS__, NULL})
static struct trial count_named(struct count_settings settings, const char *const *modules) {
  struct trial trial = {.modules = modules, .replies = json_object()};
  struct count_job job = {.user = &trial, .load = load, .done = done};
  while (modules[job.count])
    job.count++;
  trial.summary = count_modules(&settings, &job, &trial.error);
  return trial;
}

static void trial_free(const struct trial *trial) {
  json_decref(trial->replies);
  json_decref(trial->summary);
}

static struct count_settings on(const char *worker, int jobs) {
  return (struct count_settings){.worker = worker, .timeout_seconds = 10, .jobs = jobs};
}

static const json_t *reply_to(const struct trial *trial, const char *module) {
  return json_object_get(trial->replies, module);
}

static const json_t *pass_of(const json_t *record, const char *pass) {
  return find_row(json_object_get(record, "passes"), pass);
}

static int64_t sum_of(const json_t *record, const char *key) {
  int64_t sum = 0;
  FOR_EACH (row, json_object_get(record, key))
    sum += get_integer(row, "instructions");
  return sum;
}

static const char *copy_to_odd_path(const char *program) {
  size_t size = 0;
  const char *bytes = test_read_file(program, &size);
  const char *path = test_format("%s/a worker's 100%%p =%0150d", test_temp_dir(), 0);
  test_write_file(path, bytes, size);
  CHECK_EQ(chmod(path, 0700), 0);
  return path;
}

static void check_rows_add_up(const struct trial *trial) {
  const json_t *simplify = pass_of(trial->summary, "simplify");
  int64_t in_simplify = 0;
  int64_t in_driver = 0;
  for (const char *const *module = trial->modules; *module; module++) {
    const json_t *reply = reply_to(trial, *module);
    CHECK_EQ(sum_of(reply, "passes"), get_integer(reply, "instructions"));
    in_simplify += get_integer(pass_of(reply, "simplify"), "instructions");
    in_driver += get_integer(reply, "driver_instructions");
  }
  CHECK(in_simplify > 0 && in_driver > 0);
  CHECK_EQ(sum_of(simplify, "files"), in_simplify);
  CHECK_EQ(sum_of(simplify, "functions"), in_simplify);
  CHECK_EQ(sum_of(json_object_get(trial->summary, "driver"), "files"), in_driver);
  CHECK(find_row(json_object_get(simplify, "files"), "compiler/opt/simplify.c"));
  CHECK(find_row(json_object_get(simplify, "files"), "compiler/ir/instr.h"));
}

TEST(counts_depend_on_nothing_but_the_build_and_the_module) {
  struct trial plain = COUNT(on(REAL_WORKER, 1), "1", "2", "3", "not a shader");
  CHECK(plain.summary);
  CHECK_STR(get_text(reply_to(&plain, "not a shader"), "status"), "refused");
  check_rows_add_up(&plain);

  const char *worker = copy_to_odd_path(REAL_WORKER);
  const char *scratch = test_temp_dir();
  const char *const changes[][2] = {
      {"TMPDIR", scratch},
      {"LD_LIBRARY_PATH", test_format("/%01237d", 0)},
      {"VALGRIND_OPTS", "--toggle-collect=sn_try --no-such-option"},
      {"GLIBC_TUNABLES", "glibc.cpu.hwcaps=-AVX2"},
  };
  for (size_t i = 0; i < COUNT_OF(changes); i++)
    setenv(changes[i][0], changes[i][1], true);
  struct trial other = COUNT(on(worker, 2), "not a shader", "3", "2", "1");
  for (size_t i = 0; i < COUNT_OF(changes); i++)
    unsetenv(changes[i][0]);
  CHECK(json_equal(plain.replies, other.replies));
  CHECK(json_equal(plain.summary, other.summary));
  CHECK_EQ(rmdir(scratch), 0);
  trial_free(&plain);
  trial_free(&other);
}

static json_t *count_alone(struct count_plan *plan, const struct bytes *module) {
  struct error error;
  struct counter *counter = counter_create(plan, NULL);
  json_t *reply = counter_count(counter, module, &error);
  counter_destroy(counter);
  CHECK(reply_is_ok(reply));
  return reply;
}

TEST(a_worker_that_only_marks_passes_gives_the_same_counts) {
  struct count_settings settings = on(FAKE_WORKER, 1);
  struct count_plan plan;
  struct error error;
  CHECK(count_plan_make(&plan, &settings, &error));
  struct bytes module = {.data = "an ordinary module", .size = strlen("an ordinary module")};
  json_t *counted = count_alone(&plan, &module);
  plan.has_count = false;
  json_t *marked = count_alone(&plan, &module);
  CHECK(json_equal(json_object_get(counted, "passes"), json_object_get(marked, "passes")));
  CHECK(!json_object_get(marked, "driver_instructions"));
  json_decref(counted);
  json_decref(marked);
  count_plan_free(&plan);
}

TEST(a_slowdown_shows_where_it_is_and_a_crash_costs_one_module) {
  struct trial trial = COUNT(on(FAKE_WORKER, 1), "slow", "left out", "exit", "slow-driver");
  CHECK_STR(get_text(reply_to(&trial, "exit"), "status"), "crashed");
  CHECK(!reply_to(&trial, "left out"));
  CHECK(get_integer(pass_of(reply_to(&trial, "slow"), "dce"), "instructions") > 40000);
  CHECK(get_integer(reply_to(&trial, "slow"), "driver_instructions") < 10000);
  CHECK(get_integer(reply_to(&trial, "slow-driver"), "instructions") < 10000);
  CHECK(get_integer(reply_to(&trial, "slow-driver"), "driver_instructions") > 20000);
  const json_t *functions = json_object_get(pass_of(trial.summary, "dce"), "functions");
  CHECK_STR(get_text(json_array_get(functions, 0), "name"), "dawdle (fake_sinter.c)");
  trial_free(&trial);
}

// The crash above shows that the next module gets a new worker.
TEST(a_hang_is_cut_off_at_a_hundred_times_the_limit) {
  struct count_settings settings = on(FAKE_WORKER, 1);
  settings.timeout_seconds = 0.003;
  struct trial trial = COUNT(settings, "hang");
  CHECK(trial.summary);
  CHECK_STR(get_text(reply_to(&trial, "hang"), "status"), "hung");
  CHECK_CONTAINS(get_text(reply_to(&trial, "hang"), "message"), "no answer within 0.3 s");
  trial_free(&trial);
}

TEST(simulation_counts_branches_in_a_stated_cache) {
  struct count_settings settings = on(FAKE_WORKER, 1);
  settings.simulate = true;
  struct trial trial = COUNT(settings, "slow");
  const json_t *dce = json_object_get(pass_of(reply_to(&trial, "slow"), "dce"), "simulated");
  CHECK_EQ(get_integer(dce, "branches") / 1000, 20); // two runs of 10,000 steps
  CHECK(get_integer(dce, "mispredicts") > 0 && get_integer(dce, "mispredicts") < 1000);
  CHECK(json_object_get(json_object_get(reply_to(&trial, "slow"), "simulated"), "l1_misses"));
  const json_t *caches = json_object_get(json_object_get(trial.summary, "counter"), "caches");
  CHECK_EQ(get_integer(find_row(caches, "D1"), "bytes"), 32768);
  trial_free(&trial);
}

TEST(an_unknown_instruction_is_blamed_on_valgrind) {
#ifndef __x86_64__
  SKIP("the instruction is one of x86-64");
#endif
  struct trial trial = COUNT(on(FAKE_WORKER, 1), "avx-512", "fine");
  CHECK(!trial.summary);
  CHECK_CONTAINS(trial.error.text, "Valgrind does not know an instruction");
  trial_free(&trial);
}

TEST(a_missing_worker_or_valgrind_is_named) {
  struct trial trial = COUNT(on("no/such/worker", 0), "fine");
  CHECK_CONTAINS(trial.error.text, "cannot run no/such/worker");
  trial_free(&trial);
  const char *path = test_format("%s", getenv("PATH"));
  setenv("PATH", test_temp_dir(), true);
  trial = COUNT(on(FAKE_WORKER, 0), "fine");
  setenv("PATH", path, true);
  CHECK_CONTAINS(trial.error.text, "the Debian package valgrind");
  trial_free(&trial);
}
