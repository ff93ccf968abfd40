// Names, ranges and the working tree, in the kinds of repository that users have.
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/revision/build.h"
#include "bench/testing/repository.h"
#include "bench/testing/stage.h"
#include "tools/testing/test.h"

#define REPO "a \"repo\": here"

static struct repository repository;
static struct revision revision;
static struct error error;

static void open_at(const char *folder) {
  repository_close(&repository);
  if (!repository_open(&repository, folder, &error))
    FAIL("%s", error.text);
}

static const char *start(void) {
  repository_close(&repository);
  CHECK_EQ(chdir(test_temp_dir()), 0);
  fake_repository_create(REPO);
  open_at(REPO "/tools");
  return FAKE_GIT("rev-parse", "HEAD");
}

// The commit, or the error.
static const char *resolve(const char *name) {
  revision_free(&revision);
  return revision_resolve(&repository, name, &revision, &error) ? revision.commit : error.text;
}

static const char *contents(const char *path) {
  struct bytes file = {0};
  bool found = revision_read_file(&repository, &revision, path, &file, &error);
  const char *text = test_format("%s", found ? file.data : "absent");
  bytes_free(&file);
  return text;
}

static void check_builds(void) {
  struct build build;
  if (revision_build(&repository, &revision, &build, &error) != BUILD_DONE)
    FAIL("%s", error.text);
  build_free(&build);
}

static const char *subjects(bool listed, struct revision *const *list, const size_t *count) {
  const char *text = listed ? "" : error.text;
  for (size_t i = 0; i < *count; i++)
    text = test_format("%s%s;", text, (*list)[i].subject);
  revision_list_free(*list, *count);
  return text;
}

static const char *range(const char *name) {
  struct revision *list = NULL;
  size_t count = 0;
  return subjects(revision_range(&repository, name, &list, &count, &error), &list, &count);
}

static const char *path(const char *from, const char *to) {
  struct revision *list = NULL;
  size_t count = 0;
  return subjects(revision_path(&repository, from, to, &list, &count, &error), &list, &count);
}

// Git renews the date of a split index's shared part whenever it reads it.
static const char *fingerprint(void) {
  return stage_run((const char *[]){"find", REPO, "-name", "sharedindex.*", "-printf", "%p %s\n",
                                    "-o", "-printf", "%p %s %T@ %C@\n", NULL})
      .output;
}

TEST(resolves_what_git_does_and_reads_no_name_as_an_option) {
  const char *first = start();
  FAKE_GIT("tag", "--annotate", "--message=Release", "v1");
  const char *second = FAKE_COMMIT(.subject = "Wait... then, \x1b go");
  const char *const names[] = {"v1", "HEAD~1", "@^", "main@{1}", ":/Start", "v1...main"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    CHECK_STR(resolve(names[i]), first);
  CHECK_STR(resolve("HEAD^{/Wait...}"), second);
  CHECK_STR(resolve("main"), second);
  CHECK_STR(revision.subject, "Wait... then, \\x1b go");
  CHECK_STR(revision_label(&revision).text, test_format("main (%.7s)", second));
  const char *const wrong[] = {"",      "--all",    "--git-dir",  "-h",
                               "^HEAD", "v1..main", "HEAD:tools", "HEAD~2"};
  for (size_t i = 0; i < COUNT_OF(wrong); i++)
    CHECK_CONTAINS(resolve(wrong[i]), "does not name one commit");
  struct repository none;
  CHECK(!repository_open(&none, "missing", &error));
  CHECK_CONTAINS(error.text, "missing");
}

TEST(lists_ranges_and_paths_through_merges) {
  const char *first = start();
  FAKE_GIT("switch", "--quiet", "--create", "side");
  const char *side = FAKE_COMMIT(.subject = "Side");
  FAKE_GIT("switch", "--quiet", "main");
  const char *trunk = FAKE_COMMIT(.subject = "Trunk");
  FAKE_GIT("merge", "--quiet", "--message=Merge", "side");
  const char *merge = FAKE_GIT("rev-parse", "HEAD");
  CHECK_STR(range("main~2.."), "Start;Trunk;Merge;");
  CHECK_STR(range("main~1..WORKTREE"), "Trunk;Merge;uncommitted changes;");
  CHECK_STR(range("side"), "Side;");
  CHECK_STR(range("main..main"), "Merge;");
  CHECK_CONTAINS(range("main..main~1"), "older commit first");
  CHECK_CONTAINS(range("main...side"), "two dots");
  CHECK_STR(path(first, merge), "Start;Trunk;Merge;");
  CHECK_STR(path(side, merge), "Side;Merge;");
  CHECK_STR(path(trunk, side), "Start;Side;");
}

TEST(captures_and_builds_the_working_tree_without_writing_to_the_repository) {
  start();
  stage_write(REPO "/.gitignore", "*.o\n");
  stage_write(REPO "/deleted", "old");
  stage_write(REPO "/edited", "old");
  stage_write(REPO "/tracked.o", "kept");
  FAKE_GIT("add", "--force", "tracked.o");
  FAKE_COMMIT(.subject = "Files");
  FAKE_GIT("update-index", "--split-index", "--assume-unchanged", "edited");
  FAKE_GIT("config", "core.splitIndex", "true");
  resolve(".");
  CHECK_STR(revision.tree, FAKE_GIT("rev-parse", "HEAD^{tree}"));
  CHECK(revision.is_worktree && !revision.is_dirty);

  CHECK_EQ(unlink(REPO "/deleted"), 0);
  stage_write(REPO "/edited", "new");
  stage_write(REPO "/--new\nfile", "untracked");
  stage_write(REPO "/ignored.o", "");
  const char *before = fingerprint();
  resolve("WORKTREE");
  CHECK(revision.is_dirty);
  CHECK_STR(contents("edited"), "new");
  CHECK_STR(contents("--new\nfile"), "untracked");
  CHECK_STR(contents("tracked.o"), "kept");
  CHECK_STR(contents("deleted"), "absent");
  CHECK_STR(contents("ignored.o"), "absent");
  check_builds();
  resolve("HEAD");
  CHECK_STR(contents("edited"), "old");
  check_builds();
  CHECK_STR(fingerprint(), before);
}

TEST(works_in_linked_shallow_and_bare_repositories_and_under_a_hook) {
  const char *first = start();
  const char *second = FAKE_COMMIT(.subject = "Second");
  FAKE_GIT("worktree", "add", "--quiet", "--detach", "../linked", first);
  FAKE_GIT("clone", "--quiet", "--no-local", "--depth=1", ".", "../shallow");
  FAKE_GIT("clone", "--quiet", "--bare", ".", "../bare");
  stage_write("linked/new", "text");
  setenv("GIT_DIR", ".git", true);
  setenv("GIT_INDEX_FILE", ".git/index", true);
  open_at("linked/tools");
  CHECK_STR(resolve("."), first);
  CHECK_STR(contents("new"), "text");
  check_builds();
  unsetenv("GIT_DIR");
  unsetenv("GIT_INDEX_FILE");

  open_at("shallow");
  CHECK_CONTAINS(resolve("HEAD~1"), "git fetch --unshallow");
  CHECK_STR(resolve("HEAD"), second);
  check_builds();

  open_at("bare");
  CHECK_CONTAINS(resolve("."), "no working tree");
  CHECK_STR(resolve("main~1"), first);
  check_builds();
}

TEST(checks_out_in_place) {
  start();
  const char *outside = test_temp_dir();
  const char *folder = test_format("%s/source", outside);
  const char *index = test_format("%s/index", outside);
  stage_write(REPO "/later", "text");
  FAKE_COMMIT(.subject = "Later");
  resolve("HEAD");
  CHECK(revision_check_out(&repository, &revision, folder, index, &error));
  stage_write(test_format("%s/stray", folder), "");
  stage_write(test_format("%s/tuning/none", folder), "spoilt");
  struct stat before;
  struct stat after;
  CHECK_EQ(stat(test_format("%s/tools/bazel", folder), &before), 0);
  resolve("HEAD~1");
  CHECK(revision_check_out(&repository, &revision, folder, index, &error));
  CHECK_EQ(stat(test_format("%s/tools/bazel", folder), &after), 0);
  CHECK_EQ(before.st_mtim.tv_nsec, after.st_mtim.tv_nsec);
  CHECK(access(test_format("%s/later", folder), F_OK) != 0);
  CHECK(access(test_format("%s/stray", folder), F_OK) != 0);
  CHECK_STR(test_read_file(test_format("%s/tuning/none", folder), NULL), "");

  stage_write(test_format("%s.lock", index), "left by a killed git");
  CHECK(revision_check_out(&repository, &revision, folder, index, &error));
}
