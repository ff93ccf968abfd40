// `sinter-bench track` from end to end, in a made-up repository.
#include <unistd.h>

#include "bench/testing/repository.h"
#include "bench/testing/stage.h"
#include "tools/testing/test.h"

#define TRACK(...) BENCH("track", "--repo", "my repo", "--no-clocks", __VA_ARGS__)

// Without Callgrind, for what does not depend on counts.
#define QUICK(...) TRACK("--no-counts", "--target=spirv", __VA_ARGS__)

static void begin(void) {
  stage_create();
  fake_repository_create("my repo");
}

static void check_outcome(struct outcome outcome, int status, const char *part) {
  CHECK_CONTAINS(test_format("%s%s", outcome.output, outcome.messages), part);
  CHECK_EQ(outcome.status, status);
}

TEST(finds_a_step_past_a_commit_that_does_not_build_and_resumes) {
  begin();
  FAKE_COMMIT(.subject = "Break", .is_broken = true);
  FAKE_COMMIT(.subject = "Slow \033[2J down", .pass = "dce", .turns = 1000);
  FAKE_COMMIT(.subject = "Explain");
  check_outcome(TRACK("--target=spirv"), 0, "1 run, with no earlier one");
  struct outcome range = TRACK("--target=spirv", "HEAD~3..HEAD", "--json", "h.json");
  check_outcome(range, 1, "1 regression in 2 runs.");
  CHECK_CONTAINS(range.output, "most in dce, within the 2 commits of");
  CHECK_CONTAINS(range.output, "does not build");
  CHECK_CONTAINS(range.output, "Slow \\x1b[2J down");
  CHECK_CONTAINS(range.output, "2 new runs in ");
  CHECK_STR(stage_json("h.json", "series.0.points.1.status"), "\"does-not-build\"");
  CHECK_STR(stage_json("h.json", "series.0.events.0.pass"), "\"dce\"");

  CHECK_EQ(stage_run((const char *[]){"rm", "-rf", "cache", NULL}).status, 0);
  int builds = fake_build_count();
  check_outcome(TRACK("--target=spirv", "HEAD~3..HEAD"), 1, "0 new runs");
  check_outcome(TRACK("--target=spirv", "HEAD~1..HEAD"), 0, "No regression in 1 run.");
  check_outcome(TRACK("--show"), 0, "1 regression in 3 runs.");
  check_outcome(TRACK("--show", "HEAD~1"), 1, "1 regression in 1 run.");
  check_outcome(TRACK("HEAD~2"), 2, "--retry");
  CHECK_EQ(fake_build_count(), builds);
  check_outcome(TRACK("HEAD~2", "--retry"), 2, "no commit asked for builds");
  CHECK_EQ(fake_build_count(), builds + 1);
  CHECK_STR(FAKE_GIT("status", "--porcelain", "--ignored"), "");
  CHECK_EQ(access("my repo/.git/sinter-history.db", F_OK), 0);
}

TEST(a_branch_gets_its_fork_as_baseline) {
  begin();
  FAKE_GIT("branch", "topic");
  FAKE_COMMIT(.subject = "On main");
  FAKE_GIT("checkout", "-q", "topic");
  FAKE_COMMIT(.subject = "On topic");
  check_outcome(QUICK("main..topic"), 0, "No regression in 1 run.");
  check_outcome(TRACK("--show"), 0, "branch from");
}

TEST(runs_from_shallow_clones_join_up) {
  begin();
  const char *origin = test_format("file://%s", FAKE_GIT("rev-parse", "--show-toplevel"));
  FAKE_COMMIT(.subject = "Second");
  FAKE_GIT("clone", "-q", "--depth=1", origin, "../old");
  FAKE_COMMIT(.subject = "Third");
  FAKE_GIT("clone", "-q", "--depth=1", origin, "../new");
  check_outcome(QUICK("--db=h.db", "--repo=old"), 0, "no earlier one");
  check_outcome(QUICK("--db=h.db", "--repo=new"), 0, "No regression in 1 run.");
}

TEST(takes_every_target_and_a_corpus_without_a_revision) {
  begin();
  stage_module("my shaders/a.spv", 5);
  check_outcome(TRACK("--no-counts", "my shaders", "--json", "h.json"), 0, "new run");
  CHECK_STR(stage_json("h.json", "series.0.target"), "\"spirv\"");
  CHECK_STR(stage_json("h.json", "series.0.points.0.shaders"), "1");
  check_outcome(QUICK("HEAD", "my shaders"), 0, "0 new runs");
  check_outcome(TRACK("--no-counts", "--target=z80"), 2, "has that target");
  stage_write("junk.spv", "refuse");
  check_outcome(QUICK("junk.spv"), 2, "No shader could be measured");
}

TEST(stores_run_files_and_refuses_bad_ones) {
  begin();
  CHECK_EQ(BENCH("run", "--no-counts", "--out", "run.json").status, 0);
  stage_write("bad.json", "{\"format\": \"sinter-run\", \"version\": 99}");
  check_outcome(TRACK("run.json", "--db", "h.db"), 2, "run.json: the run names no commit");
  CHECK(access("h.db", F_OK) != 0);
  struct outcome both = TRACK("bad.json", "run.json", "--as", "HEAD", "--db", "h.db");
  check_outcome(both, 2, "1 new run in h.db");
  CHECK_CONTAINS(both.messages, "bad.json");
  check_outcome(TRACK("run.json", "--as", "HEAD", "--db", "h.db"), 0, "already has a run");
  check_outcome(TRACK("--show", "--db", "h.db", "--json", "./h.db"), 2, "replace the history");
}

TEST(wrong_usage_builds_and_changes_nothing) {
  begin();
  check_outcome(TRACK("--show"), 2, "there is no history");
  check_outcome(QUICK("nonesuch"), 2, "nonesuch");
  check_outcome(QUICK("WORKTREE"), 2, "only commits");
  check_outcome(QUICK("--db", "no/folder/h.db"), 2, "no/folder/h.db: cannot open");
  stage_write("notes.db", "my notes");
  check_outcome(QUICK("--db", "notes.db"), 2, "notes.db: damaged, or not a history");
  CHECK_STR(test_read_file("notes.db", NULL), "my notes");
  CHECK_EQ(fake_build_count(), 0);
}
