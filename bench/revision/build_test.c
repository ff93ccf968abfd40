// The caches of builds and results, with a script for Bazel.
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/revision/arguments.h"
#include "bench/revision/diagnosis.h"
#include "bench/revision/results.h"
#include "bench/revision/workshop.h"
#include "bench/testing/repository.h"
#include "bench/testing/stage.h"
#include "tools/testing/test.h"

static struct repository repository;
static struct revision revision;
static struct build build;
static struct error error;

static void start(void) {
  build_free(&build);
  repository_close(&repository);
  unsetenv("SINTER_CACHE_MIB");
  CHECK_EQ(chdir(test_temp_dir()), 0);
  fake_repository_create("repo");
  CHECK(repository_open(&repository, "repo", &error));
}

static enum build_outcome build_with(const char *name, struct build_extras extras) {
  build_free(&build);
  revision_free(&revision);
  CHECK(revision_resolve(&repository, name, &revision, &error));
  return revision_build_with(&repository, &revision, &extras, &build, &error);
}

static enum build_outcome try_build(const char *name) {
  return build_with(name, (struct build_extras){0});
}

static bool was_cached(const char *name) {
  if (try_build(name) != BUILD_DONE)
    FAIL("%s", error.text);
  return build.was_cached;
}

static void commit_hook(const char *script) {
  stage_write("repo/hook", script);
  FAKE_COMMIT(.subject = "Hook");
}

TEST(caches_by_tree_and_remakes_what_is_damaged) {
  start();
  CHECK(!was_cached("HEAD"));
  struct hash first = build.hash;
  FAKE_GIT("commit", "--quiet", "--allow-empty", "--message=Same tree");
  CHECK(was_cached("HEAD") && was_cached("."));
  stage_write(build.worker, "damaged");
  CHECK(!was_cached("HEAD"));
  CHECK_STR(build.hash.text, first.text);
  CHECK_EQ(unlink(build.sinter), 0);
  CHECK(!was_cached("HEAD"));
  FAKE_COMMIT(.pass = "dce", .turns = 1);
  CHECK(!was_cached("HEAD"));
  CHECK(strcmp(build.hash.text, first.text) != 0);
  CHECK_EQ(fake_build_count(), 4);
}

TEST(extra_flags_and_targets_are_part_of_the_key_and_the_environment_stays_out) {
  start();
  commit_hook("echo \"$* ${CPATH:-clean} $HOME\" >\"$bin/bench/other\"\n");
  setenv("CPATH", "leak", true);
  CHECK(!was_cached("HEAD"));
  struct build_extras extras = {.flags = LIST("--copt=-DX")};
  CHECK(build_with("HEAD", extras) == BUILD_DONE && !build.was_cached);
  extras.targets = LIST("//bench:other");
  CHECK(build_with("HEAD", extras) == BUILD_DONE && !build.was_cached);
  const char *seen = test_read_file(test_format("%s/libexec/sinter/other", build.prefix), NULL);
  CHECK_CONTAINS(seen, " --copt=-DX ");
  CHECK_CONTAINS(seen, " //bench:other clean /");
  CHECK_CONTAINS(seen, "/state\n");
  CHECK(build_with("HEAD", extras) == BUILD_DONE && build.was_cached);
  unsetenv("CPATH");
}

TEST(tells_a_revision_that_does_not_build_from_a_broken_machine) {
  start();
  FAKE_COMMIT(.is_broken = true);
  CHECK_EQ(try_build("main"), BUILD_FAILED);
  CHECK_CONTAINS(error.text, "\n  compiler/dce.c:7:3: error: expected expression\n");
  CHECK_CONTAINS(test_read_file(strrchr(error.text, ' ') + 1, NULL), "expected expression");
  commit_hook("echo 'as: error: No space left on device'; exit 1\n");
  CHECK_EQ(try_build("main"), BUILD_BROKEN);
  CHECK_CONTAINS(error.text, "No space left");
  commit_hook("kill -TERM $$\n");
  CHECK_EQ(try_build("main"), BUILD_BROKEN);
  CHECK_EQ(unlink("repo/tools/bazel"), 0);
  CHECK_EQ(try_build("."), BUILD_FAILED);

  CHECK_EQ(diagnose(1, "a.c:1:1: error: x\n    1 | puts(\"out of memory\")\n", &error),
           DIAGNOSIS_SOURCES);
  CHECK_EQ(diagnose(2, "ERROR: Unrecognized option: --fast\n", &error), DIAGNOSIS_SOURCES);
  CHECK_EQ(diagnose(1, "gcc: fatal error: Killed signal terminated program cc1\n", &error),
           DIAGNOSIS_SET_UP);
  CHECK_EQ(diagnose(2, "tools/bazel: x is missing: install Debian's bazel-bootstrap\n", &error),
           DIAGNOSIS_SET_UP);
  CHECK_EQ(diagnose(8, "", &error), DIAGNOSIS_SET_UP);
}

TEST(starts_afresh_when_bazel_finds_its_own_files_damaged) {
  start();
  commit_hook("[ ! -e \"$HOME/damage\" ] || exit 37\n");
  struct workshop workshop;
  CHECK(workshop_enter(&workshop, &error));
  stage_write(test_format("%s/state/damage", workshop.folder), "");
  workshop_leave(&workshop);
  CHECK(!was_cached("HEAD"));
  CHECK_EQ(fake_build_count(), 2);
}

static pid_t build_in_child(void) {
  pid_t child = fork();
  if (child == 0)
    _exit((int)try_build("HEAD"));
  return child;
}

static int status_of(pid_t child) {
  int status = 0;
  CHECK_EQ(waitpid(child, &status, 0), child);
  return status;
}

TEST(commands_at_once_build_once_and_a_killed_one_leaves_nothing) {
  start();
  commit_hook("sleep 0.1\n");
  pid_t children[] = {build_in_child(), build_in_child(), build_in_child()};
  for (size_t i = 0; i < COUNT_OF(children); i++)
    CHECK_EQ(status_of(children[i]), 0);
  CHECK_EQ(fake_build_count(), 1);

  commit_hook("[ -e \"$HOME/once\" ] || { : >\"$HOME/once\"; kill -KILL $PPID; exit; }\n");
  CHECK_EQ(status_of(build_in_child()), SIGKILL);
  CHECK(!was_cached("HEAD"));
  repository_close(&repository);
  CHECK_EQ(rmdir("cache/revisions-1/scratch"), 0);
}

TEST(bazel_inherits_no_descriptor) {
  start();
  CHECK_EQ(dup2(STDERR_FILENO, 77), 77);
  commit_hook(
      "[ ! -e /proc/$$/fd/77 ] && [ -f /proc/$$/fd/1 ] && [ -f /proc/$$/fd/2 ] || exit 1\n");
  CHECK(!was_cached("HEAD"));
  close(77);
}

TEST(builds_elsewhere_when_the_cache_has_a_space_in_its_path) {
  start();
  setenv("SINTER_CACHE", "repo/a cache", true);
  struct workshop workshop;
  if (!workshop_enter(&workshop, &error))
    SKIP("%s", error.text);
  const char *folder = test_format("%s", workshop.folder);
  workshop_leave(&workshop);
  enum build_outcome outcome = try_build(".");
  cache_remove(folder);
  CHECK_EQ(outcome, BUILD_DONE);
  CHECK_CONTAINS(build.worker, "/a cache/");
  CHECK(was_cached(".") && !revision.is_dirty);
}

TEST(evicts_the_least_recently_used_but_nothing_in_use) {
  start();
  commit_hook("head -c 4000000 /dev/zero >\"$bin/big\"; worker=$bin/big\n");
  FAKE_COMMIT(.subject = "Second");
  FAKE_COMMIT(.subject = "Third");
  setenv("SINTER_CACHE_MIB", "10", true);
  CHECK(!was_cached("HEAD~2") && !was_cached("HEAD~1"));
  usleep(20000); // longer than a tick of the file system's clock
  CHECK(was_cached("HEAD~2") && !was_cached("HEAD"));
  CHECK(was_cached("HEAD~2") && !was_cached("HEAD~1"));
  setenv("SINTER_CACHE_MIB", "0", true);
  cache_trim(NULL);
  CHECK(was_cached("HEAD~1") && !was_cached("HEAD"));
  setenv("SINTER_CACHE_MIB", "2G", true);
  CHECK_EQ(try_build("HEAD"), BUILD_BROKEN);
}

// Whether the run was measured afresh, going by the progress that was printed.
static bool measures(const char *name, bool optimise, bool use_cache) {
  CHECK_EQ(try_build(name), BUILD_DONE);
  struct snapshot snapshot;
  CHECK(snapshot_open(&snapshot, LIST("one.spv"), 1, &error));
  const struct run_request request = {
      .target = "spirv", .optimise = optimise, .timeout_seconds = 30};
  int terminal = dup(STDERR_FILENO);
  int messages = creat("messages", 0666);
  dup2(messages, STDERR_FILENO);
  json_t *run = results_take(&revision, &build, &request, &snapshot, use_cache, &error);
  dup2(terminal, STDERR_FILENO);
  close(messages);
  close(terminal);
  snapshot_close(&snapshot);
  if (!run)
    FAIL("%s", error.text);
  CHECK_STR(get_text(json_object_get(run, "build"), "revision"), revision.commit);
  CHECK_STR(get_text(json_object_get(run, "build"), "flags"), "-O2");
  json_decref(run);
  return strstr(test_read_file("messages", NULL), "measuring") != NULL;
}

TEST(results_follow_the_worker_the_corpus_and_the_request) {
  start();
  stage_module("one.spv", 10);
  FAKE_COMMIT(.subject = "Only the README");
  CHECK(measures("HEAD~1", true, true));
  CHECK(!measures("HEAD", true, true));
  CHECK(measures("HEAD", true, false));
  const char *entry = test_glob("cache/revisions-1/results/*")[0];
  char *text = test_read_file(entry, NULL);
  strstr(text, "one.spv")[0] = 'x';
  stage_write(entry, text);
  CHECK(measures("HEAD", true, true));
  CHECK(!measures("HEAD", true, true));
  CHECK(measures("HEAD", false, true));
  stage_module("one.spv", 11);
  CHECK(measures("HEAD", true, true));
  FAKE_COMMIT(.pass = "dce", .turns = 1);
  CHECK(measures("HEAD", true, true));
}
