// `sinter-bench bisect` on made-up histories.
#include <string.h>

#include "bench/testing/repository.h"
#include "bench/testing/stage.h"
#include "tools/testing/test.h"

#define BISECT(...)                                                                                \
  BENCH("bisect", "--repo", "a repo", "--no-growth", "-j", "1", __VA_ARGS__, "one.spv")

// Without Callgrind, for what does not depend on the metric.
#define QUICK(...) BISECT("--metric", "peak", __VA_ARGS__)

static const char *start(void) {
  stage_create();
  stage_module("one.spv", 10);
  fake_repository_create("a repo");
  return FAKE_GIT("rev-parse", "HEAD");
}

static void check_named(struct outcome outcome, const char *commit, const char *pass) {
  if (outcome.status != 0)
    FAIL("status %d: %s%s", outcome.status, outcome.output, outcome.messages);
  CHECK_CONTAINS(outcome.output, test_format("first bad commit: %s\n", commit));
  CHECK_CONTAINS(outcome.output, test_format("pass to blame:    %s: ", pass));
}

static void check_refused(struct outcome outcome, const char *message) {
  CHECK_CONTAINS(outcome.messages, message);
  CHECK_EQ(outcome.status, 2);
}

TEST(finds_a_step_among_16_commits_of_which_one_does_not_build) {
  const char *commits[16] = {start()};
  for (int i = 1; i < 16; i++)
    commits[i] = FAKE_COMMIT(.subject = test_format("Commit %d", i), .pass = i == 11 ? "dce" : NULL,
                             .turns = 1000, .is_broken = i == 7);
  struct outcome outcome = BISECT(commits[0], "main");
  check_named(outcome, commits[11], "dce");
  CHECK_CONTAINS(outcome.output, "A step: ");
  CHECK_CONTAINS(outcome.output, "subject:          Commit 11\n");
  CHECK_CONTAINS(outcome.messages, "Commit 7: does not build, skipped");
  CHECK(fake_build_count() <= 8);
  check_named(BISECT(commits[0], "main", "--metric", "pass:dce"), commits[11], "dce");

  outcome = BISECT(commits[0], "main", "--metric", "pass:inline");
  CHECK_CONTAINS(outcome.output, "Nothing to find: main (");
  CHECK_EQ(outcome.status, 1);
  CHECK_EQ(BISECT(commits[0], "main", "--threshold", "50%").status, 1);
  CHECK_EQ(BISECT("main", "main").status, 1);

  check_refused(BISECT(commits[0], "main", "--metric", "pass:cde"), "the metric pass:cde");
  check_refused(BISECT(commits[0], "main", "--threshold", "nan"), "takes a percentage");
  check_refused(BISECT(commits[0], "main", "--target", "z80"), "no target z80");
  check_refused(BISECT("main", commits[0]), "GOOD is the older commit");
  check_refused(BISECT(commits[0], commits[7]), "BAD must build");
  check_refused(BISECT(commits[0], "mian"), "'mian' does not name one commit");
  check_refused(BENCH("bisect", "main"), "two revisions");
}

TEST(finds_each_kind_of_regression) {
  const char *good = start();
  const char *leak = FAKE_COMMIT(.pass = "leak", .turns = 4096);
  const char *code = FAKE_COMMIT(.pass = "code", .turns = 3);
  const char *peak = FAKE_COMMIT(.pass = "peak", .turns = 100000);
  const char *driver = FAKE_COMMIT(.pass = "driver", .turns = 1000);
  check_named(QUICK(good, "main"), peak, "dce");
  check_named(BISECT(code, "main", "--metric", "instructions"), driver, "(between passes)");
  CHECK_CONTAINS(BISECT(good, "main", "--metric", "code:inst").output,
                 test_format("code:inst: 7 -> 10 (+42.86%%)\nfirst bad commit: %s", code));
  struct outcome outcome = BISECT(good, code);
  CHECK_CONTAINS(outcome.output, test_format("first bad commit: %s", leak));
  CHECK_CONTAINS(outcome.output, "memory leaks");
}

TEST(lists_the_suspects_when_the_culprit_may_be_a_commit_that_does_not_build) {
  const char *good = start();
  const char *broken =
      FAKE_COMMIT(.subject = "Break", .pass = "peak", .turns = 100000, .is_broken = true);
  const char *mended = FAKE_COMMIT(.subject = "Mend");
  struct outcome outcome = QUICK(good, "main");
  CHECK_EQ(outcome.status, 1);
  CHECK_CONTAINS(outcome.output, test_format("%s Break (does not build)\n", broken));
  CHECK_CONTAINS(outcome.output, test_format("%s Mend\n", mended));
  CHECK(!strstr(outcome.output, "first bad commit:"));
}

TEST(a_worker_that_does_not_start_is_stepped_over) {
  const char *good = start();
  FAKE_COMMIT(.subject = "Harmless");
  stage_write("a repo/hook", "worker=/bin/false\n");
  FAKE_COMMIT(.subject = "Die");
  FAKE_GIT("rm", "--quiet", "hook");
  FAKE_COMMIT(.subject = "Live");
  const char *culprit = FAKE_COMMIT(.pass = "peak", .turns = 100000);
  struct outcome outcome = QUICK(good, "main");
  check_named(outcome, culprit, "dce");
  CHECK_CONTAINS(outcome.messages, "Die: does not build, skipped");

  outcome = BENCH("track", "--repo=a repo", "--no-clocks", "--no-counts", "HEAD~3..", "one.spv");
  CHECK_CONTAINS(outcome.messages, "does not build a worker that starts");
  CHECK_EQ(outcome.status, 1);
}

TEST(a_commit_that_compiles_nothing_is_not_taken_for_good) {
  const char *good = start();
  const char *culprit = FAKE_COMMIT(.pass = "peak", .turns = 100000);
  FAKE_COMMIT(.subject = "Refuse", .pass = "refuse", .turns = 1);
  FAKE_COMMIT(.pass = "refuse", .turns = -1);
  FAKE_COMMIT(.subject = "Harmless");
  struct outcome outcome = QUICK(good, "main");
  check_named(outcome, culprit, "dce");
  CHECK_CONTAINS(outcome.messages, "Refuse: compiles no shader, skipped");
}

TEST(tells_creep_from_a_step) {
  start();
  const char *good = FAKE_COMMIT(.pass = "peak", .turns = 100000);
  FAKE_COMMIT(.pass = "peak", .turns = 6000);
  const char *second = FAKE_COMMIT(.pass = "peak", .turns = 6000);
  struct outcome outcome = QUICK(good, "main", "--threshold", "10");
  check_named(outcome, second, "dce");
  CHECK_CONTAINS(outcome.output, "Creep: the rise is spread over the 2 commits");
}

// The branch began before main got leaner, so against GOOD all of its commits would look bad.
TEST(follows_a_merge_into_its_branch) {
  start();
  FAKE_COMMIT(.pass = "peak", .turns = 100000);
  FAKE_GIT("switch", "--quiet", "--create", "side");
  FAKE_COMMIT(.subject = "Harmless");
  const char *culprit = FAKE_COMMIT(.pass = "peak", .turns = 60000);
  FAKE_COMMIT(.subject = "Harmless too");
  FAKE_GIT("switch", "--quiet", "main");
  const char *good = FAKE_COMMIT(.pass = "peak", .turns = -50000);
  FAKE_GIT("merge", "--quiet", "--no-edit", "side");
  struct outcome outcome = QUICK(good, "main");
  check_named(outcome, culprit, "dce");
  CHECK_CONTAINS(outcome.output, "came in with the merge");

  outcome = QUICK(good, "side");
  check_named(outcome, culprit, "dce");
  CHECK_CONTAINS(outcome.output, "where they parted");
}

TEST(blames_a_merge_whose_branch_is_fine_or_else_the_working_tree) {
  const char *good = start();
  FAKE_GIT("switch", "--quiet", "--create", "side");
  FAKE_COMMIT(.subject = "Harmless");
  FAKE_GIT("switch", "--quiet", "main");
  fake_change(&(struct fake_commit){.pass = "peak", .turns = 100000});
  check_named(QUICK(good, "."), "WORKTREE", "dce");

  FAKE_GIT("merge", "--quiet", "--no-ff", "--no-commit", "side");
  const char *merge = FAKE_COMMIT(.subject = "Merge");
  struct outcome outcome = QUICK(good, "main");
  check_named(outcome, merge, "dce");
  CHECK_CONTAINS(outcome.output, "whose branch is fine by itself");
}
