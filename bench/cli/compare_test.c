// `sinter-bench compare` from end to end, on a made-up repository.
#include <stdio.h>
#include <string.h>

#include "bench/testing/repository.h"
#include "bench/testing/stage.h"
#include "tools/testing/test.h"

#define COMPARE(base, new, ...)                                                                    \
  BENCH("compare", base, new, "corpus", "--repo=repo", "--no-growth", "--no-clocks", __VA_ARGS__)

static void set_up(void) {
  stage_create();
  fake_repository_create("repo");
  stage_module("corpus/a|<b>.spv", 10);
}

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

TEST(the_verdict_comes_first_and_sets_the_status) {
  set_up();
  FAKE_COMMIT(.subject = "Reword the README");
  struct outcome outcome = COMPARE("HEAD~1", "HEAD", "--json=same.json");
  CHECK_EQ(outcome.status, 0);
  CHECK(starts_with(outcome.output, "PASS: "));
  CHECK_CONTAINS(outcome.output, "LOST:   0\nGAINED: 0\n");

  fake_change(&(struct fake_commit){.pass = "dce", .turns = 400});
  const char *status = FAKE_GIT("status", "--porcelain");
  outcome = COMPARE("HEAD", ".", "--json=slow.json", "--markdown=slow.md", "--html=slow.html");
  CHECK_EQ(outcome.status, 1);
  CHECK(starts_with(outcome.output, "FAIL: compile time regressed"));
  CHECK_STR(stage_json("slow.json", "targets.0.passes.0.name"), "\"dce\"");
  CHECK_CONTAINS(test_read_file("slow.md", NULL), "| a\\|\\<b\\>.spv |");
  CHECK_CONTAINS(test_read_file("slow.html", NULL), "compile time regressed");
  CHECK_STR(FAKE_GIT("status", "--porcelain"), status);

  stage_write("repo/reports/thresholds.json",
              "{\"format\": \"sinter-thresholds\", \"version\": 1, \"total_percent\": 5, "
              "\"pass_percent\": 9}");
  outcome = COMPARE("HEAD", ".", "--top=1");
  CHECK_EQ(outcome.status, 0);
  CHECK_CONTAINS(outcome.output, "warning: NEW raises the threshold total_percent from 0.2 to 5");
}

TEST(no_verdict_is_status_two) {
  set_up();
  struct outcome outcome = COMPARE("HEAD", "no-such-branch", "--top=1");
  CHECK_EQ(outcome.status, 2);
  CHECK_CONTAINS(outcome.messages, "no-such-branch");
  CHECK_EQ(fake_build_count(), 0);
  outcome = COMPARE("HEAD", "HEAD", "--target=vax");
  CHECK_EQ(outcome.status, 2);
  CHECK_CONTAINS(outcome.messages, "do not both have the target vax");
  FAKE_COMMIT(.subject = "Break the build", .is_broken = true);
  outcome = COMPARE("HEAD~1", "HEAD", "--top=1");
  CHECK_EQ(outcome.status, 2);
  CHECK_CONTAINS(outcome.messages, "does not build");
  CHECK_STR(outcome.output, "");
}

TEST(run_files_need_no_repository_and_a_damaged_one_is_named) {
  stage_create();
  stage_module("one/a.spv", 10);
  stage_module("two/b.spv", 20);
  CHECK_EQ(BENCH("run", "one", "--no-counts", "--out=one.json").status, 0);
  CHECK_EQ(BENCH("run", "one", "two", "--no-counts", "--out=both.json").status, 0);
  CHECK_EQ(BENCH("run", "two", "--no-counts", "--out=two.json").status, 0);
  struct outcome outcome = BENCH("compare", "one.json", "both.json");
  CHECK_EQ(outcome.status, 0);
  CHECK_CONTAINS(outcome.output, "warning: different corpora");
  CHECK(!strstr(BENCH("compare", "one.json", "both.json", "one").output, "different corpora"));
  outcome = BENCH("compare", "one.json", "two.json");
  CHECK_EQ(outcome.status, 2);
  CHECK_CONTAINS(outcome.messages, "no compiled shader in common");
  stage_write("two.json", "{\"format\": \"sinter-run\", \"vers");
  outcome = BENCH("compare", "one.json", "two.json");
  CHECK_EQ(outcome.status, 2);
  CHECK_CONTAINS(outcome.messages, "two.json: damaged");
}

static void check_refused(struct outcome outcome, const char *message) {
  CHECK_CONTAINS(outcome.messages, message);
  CHECK_EQ(outcome.status, 2);
}

static void take_run(void) {
  stage_create();
  stage_module("c/a.spv", 10);
  CHECK_EQ(BENCH("run", "c", "--no-counts", "--out=a.json").status, 0);
}

TEST(no_output_replaces_an_input_or_another_output) {
  take_run();
  const char *before = test_read_file("a.json", NULL);
  check_refused(BENCH("compare", "a.json", "a.json", "--html=c/../a.json"), "is an input");
  check_refused(BENCH("merge", "a.json", "--out=./a.json"), "is an input");
  check_refused(BENCH("run", "c", "--out=c/a.spv"), "c/a.spv is a shader");
  check_refused(BENCH("compare", "a.json", "a.json", "--json=x", "--markdown=./x"), "two outputs");
  CHECK_STR(test_read_file("a.json", NULL), before);
}

TEST(options_beside_run_files_take_effect_or_are_warned_of) {
  take_run();
  CHECK_EQ(rename("c/a.spv", "c/renamed.spv"), 0);
  CHECK_EQ(BENCH("run", "c", "--no-counts", "--out=b.json").status, 0);
  CHECK_CONTAINS(BENCH("compare", "a.json", "b.json").output, "stored CPU times of 1 shader");
  const char *output =
      BENCH("compare", "a.json", "b.json", "c", "typo", "-O0", "--no-clocks").output;
  CHECK(!strstr(output, "Clocks"));
  CHECK_CONTAINS(output, "warning: -O0 is ignored: a.json was run without it");
  CHECK_CONTAINS(output, "warning: left out: typo: No such file");
}

TEST(a_reader_that_leaves_costs_neither_the_files_nor_the_status) {
  take_run();
  // Standard output is a pipe whose only reader has been closed.
  const char *script = "mkfifo p && exec 3<>p 4>p 3<&- && "
                       "prefix/bin/sinter-bench compare a.json a.json --json=out.json >&4";
  CHECK_EQ(stage_run((const char *[]){"sh", "-c", script, NULL}).status, 0);
  CHECK_STR(stage_json("out.json", "verdict"), "\"pass\"");
}
