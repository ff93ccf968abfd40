// The three comparisons and the interleaving, with made-up times. Most budgets are far more than
// the rounds need, so that no result depends on the speed of the machine.
#include "bench/clocks/clocks.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/clocks/evidence.h"
#include "bench/clocks/interleave.h"
#include "tools/testing/test.h"

static char fake[PATH_MAX];
static struct corpus corpus;
static struct error error;

static void write_text(const char *path, const char *text) {
  test_write_file(path, text, strlen(text));
}

static const char *script(const char *path, const char *body) {
  write_text(path, test_format("#!/bin/sh\n%s\n", body));
  CHECK_EQ(chmod(path, 0755), 0);
  return path;
}

static const char *worker_with(const char *path, const char *environment) {
  return script(path, test_format("%s exec '%s'", environment, fake));
}

// Enters a new folder, with a corpus that has a module for each word.
static void set_up(const char *words) {
  CHECK(*fake || realpath("bench/clocks/fake-worker", fake));
  CHECK_EQ(chdir(test_temp_dir()), 0);
  CHECK_EQ(mkdir("in", 0777), 0);
  for (char *rest = test_format("%s", words); rest;) {
    const char *word = strsep(&rest, " ");
    write_text(test_format("in/%s 'it\xff\".spv", word), word);
  }
  static const char *const paths[] = {"in"};
  corpus_close(&corpus);
  CHECK(corpus_open(&corpus, paths, 1, &error));
}

static const char *many_words(int count) {
  char *words = test_format("%*s", 6 * count - 1, "");
  for (int i = 0; i < count; i++)
    memcpy(words + 6 * (size_t)i, test_format("%05d", i), 5);
  return words;
}

static struct clock_settings within(double seconds) {
  return (struct clock_settings){"spirv", true, NULL, 30, seconds};
}

static json_t *warm(const char *base, const char *new, struct clock_settings settings) {
  return clocks_warm((struct clock_side[]){{base, NULL}, {new, NULL}}, &settings, &corpus, &error);
}

static json_t *whole(const char *base, const char *new, struct clock_settings settings) {
  return clocks_process((struct clock_side[]){{fake, base}, {fake, new}}, &settings, &corpus,
                        &error);
}

// Calls `whole` with the programs in the current folder ahead of the system's, or in their place.
static json_t *whole_with_path(bool keeps_system, const char *sinter) {
  const char *path = test_format("%s", getenv("PATH"));
  setenv("PATH", keeps_system ? test_format(".:%s", path) : ".", true);
  json_t *found = whole("./base", sinter, within(600));
  setenv("PATH", path, true);
  return found;
}

static void check_evidence(const json_t *found, const char *verdict, double ratio) {
  CHECK_STR(get_text(found, "verdict"), verdict);
  CHECK(fabs(get_number(found, "ratio") - ratio) < 1e-9);
}

TEST(a_slower_pass_is_named_and_only_shared_shaders_count) {
  set_up("aa bbb gone crash slow flaky");
  json_t *found = warm(fake, worker_with("./new", "FAKE_COST=150 FAKE_REFUSES=gone"), within(600));
  check_evidence(found, "slower", 1.25);
  CHECK_EQ(get_integer(found, "base_ns"), 5 * 200);
  CHECK_CONTAINS(get_text(found, "method"),
                 "2 of 6 shaders, without 3 that a side does not compile, without 1 too slow");
  check_evidence(find_row(json_object_get(found, "passes"), "suspect"), "slower", 1.5);
  check_evidence(find_row(json_object_get(found, "passes"), "steady"), NO_EVIDENCE, 1);
  json_decref(found);
}

TEST(a_lucky_process_is_not_a_faster_build) {
  set_up("aa");
  const char *lucky = worker_with("./lucky", "FAKE_LUCK=starts");
  json_t *found = warm(lucky, lucky, within(600));
  CHECK_STR(get_text(found, "verdict"), NO_EVIDENCE);
  CHECK(get_number(found, "low") < 1 && get_number(found, "high") > 1);
  json_decref(found);
}

TEST(three_sides_take_balanced_turns_in_new_processes_on_one_core) {
  set_up("aa");
  const char *argv[] = {fake, NULL};
  struct side sides[3] = {{argv, (const char *[]){"FAKE_COST=1", "FAKE_LOG=log", NULL}, NULL},
                          {argv, (const char *[]){"FAKE_COST=2", "FAKE_LOG=log", NULL}, NULL},
                          {argv, (const char *[]){"FAKE_COST=3", "FAKE_LOG=log", NULL}, NULL}};
  cpu_set_t before;
  cpu_set_t after;
  sched_getaffinity(0, sizeof before, &before);
  setenv("FAKE_COST", "9", true);
  struct interleaving times;
  CHECK(interleave(&times, &(struct lineup){sides, 3, 30, 600, 7}, &corpus, &error));
  unsetenv("FAKE_COST");
  sched_getaffinity(0, sizeof after, &after);
  CHECK(CPU_EQUAL(&before, &after));
  struct samples last = interleaving_samples(&times, 2, "suspect");
  CHECK(last.count == MOST_ROUNDS && samples_median(&last) == 6);
  samples_free(&last);
  interleaving_free(&times);

  char *log = test_read_file("log", NULL);
  int places[3][3] = {{0}};
  long processes[3] = {0};
  for (int turn = 0; turn < 3 * 99; turn++) {
    long side = strtol(log, &log, 10) - 1;
    CHECK(side >= 0 && side < 3);
    CHECK_EQ(strtol(log, &log, 10), 1);
    long process = strtol(log, &log, 10);
    CHECK(process != processes[side]);
    processes[side] = process;
    places[side][turn % 3]++;
  }
  for (int i = 0; i < 9; i++)
    CHECK_EQ(places[i / 3][i % 3], 33);
}

TEST(a_large_corpus_is_sampled) {
  set_up(many_words(2000));
  json_t *found = warm(fake, fake, within(0.5));
  CHECK_CONTAINS(get_text(found, "method"), "a random sample of ");
  CHECK(get_integer(found, "shaders") < 2000);
  json_decref(found);
}

TEST(with_nothing_to_time_there_are_no_figures) {
  set_up("hang");
  struct clock_settings settings = within(600);
  settings.timeout_seconds = 0.05;
  json_t *found = warm(fake, fake, settings);
  CHECK_CONTAINS(get_text(found, "method"), "1 too slow");
  CHECK_CONTAINS(get_text(found, "method"), "nothing was timed");
  CHECK_STR(get_text(found, "verdict"), NO_EVIDENCE);
  CHECK(!json_object_get(found, "ratio"));
  json_decref(found);
}

TEST(a_broken_set_up_is_an_error_that_names_the_cause) {
  set_up("aa");
  CHECK(!warm(fake, "./absent", within(5)));
  CHECK_CONTAINS(error.text, "cannot run ./absent: No such file");
  CHECK(!warm(fake, fake, (struct clock_settings){"z80", true, NULL, 30, 5}));
  CHECK_CONTAINS(error.text, "fake-worker: unknown target");
  CHECK(!whole(script("./base", ""), script("./new", "exit 3"), within(600)));
  CHECK_CONTAINS(error.text, "./new --stats failed (status 3)");
  CHECK(!whole("./base", script("./new", "kill -KILL $$"), within(600)));
  CHECK_CONTAINS(error.text, "./new --stats failed");
  CHECK(!whole_with_path(false, "./base"));
  CHECK_CONTAINS(error.text, "install the Debian package hyperfine");
  script("hyperfine", "");
  CHECK(!whole_with_path(true, "./base"));
  CHECK_CONTAINS(error.text, "no times");
}

// Here and in the next test, the fake fails on purpose to end the rounds early.
TEST(hyperfine_passes_odd_paths_and_options_through_unchanged) {
  set_up("aa crash");
  const char *odd = "./it's a \"{x}\" $HOME\\";
  CHECK_EQ(mkdir(odd, 0777), 0);
  const char *sinter =
      script(test_format("%s/sinter", odd),
             "echo \"$# $1 $2 $3 $4 $5 $6 $(cat \"$7\")\" >>log; [ $(wc -l <log) -le 8 ]");
  const char *scratch = test_format("%s", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
  setenv("TMPDIR", odd, true);
  json_t *found = whole(sinter, sinter, (struct clock_settings){"spirv", false, "a,b", 30, 600});
  setenv("TMPDIR", scratch, true);
  CHECK(!found);
  const char *line = "7 --stats --target spirv -O0 --passes a,b aa\n";
  CHECK_CONTAINS(test_read_file("log", NULL), line);
  CHECK_EQ(strlen(test_read_file("log", NULL)), 12 * strlen(line));
}

TEST(a_corpus_too_long_for_one_command_is_cut_to_fit) {
  set_up(many_words(600));
  const char *deep = test_format("./%0250d", 0);
  CHECK_EQ(mkdir(deep, 0777), 0);
  const char *sinter = script("./sinter", "echo $# >count; exit 1");
  const char *scratch = test_format("%s", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
  setenv("TMPDIR", deep, true);
  json_t *found = whole(sinter, sinter, within(600));
  setenv("TMPDIR", scratch, true);
  CHECK(!found);
  long count = strtol(test_read_file("count", NULL), NULL, 10);
  CHECK(count > 100 && count < 600);
}

TEST(each_time_from_hyperfine_goes_to_its_own_side) {
  set_up("aa");
  script("./base", "");
  script("hyperfine", "[ $1 = --version ] && exit; exec >\"$6\"; shift 6; mark='{\"results\":['\n"
                      "for command; do case $command in *./base*) t=4;; *) t=3;; esac\n"
                      "echo \"$mark\" '{\"exit_codes\":[0],\"user\":1,\"times\":['$t']}'\n"
                      "mark=,; done; echo ']}'");
  json_t *found = whole_with_path(true, script("./new", ""));
  check_evidence(found, "faster", 0.75);
  CHECK_EQ(get_integer(found, "base_ns"), 4000000000);
  check_evidence(json_object_get(found, "cpu"), NO_EVIDENCE, 1);
  json_decref(found);
}

TEST(the_budget_ends_a_command_that_hangs) {
  set_up("aa");
  const char *sinter = script("./sinter", "exec sleep 1000");
  json_t *found = whole(sinter, sinter, within(0.4));
  CHECK_CONTAINS(get_text(found, "method"), "nothing was timed");
  json_decref(found);
}

// Shader "b" changes with the scale, and so is never shared.
static json_t *run_file(int scale, const char *processor) {
  return json_pack("{s:{s:s}, s:[{s:s, s:s, s:[i,i,i,i,i]}, {s:s, s:s, s:s, s:[i]}]}", "machine",
                   "cpu", processor, "shaders", "name", "a", "status", "ok", "samples_ns",
                   100 * scale, 101 * scale, 102 * scale, 103 * scale, 104 * scale, "name", "b",
                   "status", "ok", "sha256", test_format("%d", scale), "samples_ns", 99999);
}

static void check_stored(int scale, const char *processor, const char *verdict) {
  json_t *base = run_file(10, "one");
  json_t *new = run_file(scale, processor);
  json_t *found = clocks_from_runs(base, new);
  check_evidence(found, verdict, scale / 10.0);
  CHECK_CONTAINS(get_text(found, "method"), "confounded with the machine's state");
  json_decref(found);
  json_object_del(new, "shaders");
  CHECK(!clocks_from_runs(base, new));
  json_decref(base);
  json_decref(new);
}

TEST(stored_runs_give_a_verdict_only_past_a_wide_margin) {
  check_stored(13, "one", NO_EVIDENCE);
  check_stored(30, "one", "slower");
  check_stored(3, "one", "faster");
  check_stored(30, "another", NO_EVIDENCE);
}
