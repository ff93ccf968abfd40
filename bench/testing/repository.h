// A made-up git repository whose tools/bazel is a script, and whose worker is as slow as its
// commits say.
//
//   stage_create();                   // if the test runs sinter-bench
//   fake_repository_create("repo");   // with a first commit, on main
//   const char *slow = FAKE_COMMIT(.subject = "Slow down", .pass = "dce", .turns = 1000);
//   BENCH("compare", "HEAD~1", "HEAD", "--repo", "repo");
#ifndef BENCH_TESTING_REPOSITORY_H
#define BENCH_TESTING_REPOSITORY_H

#include <stdbool.h>

// What each of read-spirv, inline, dce and write-spirv costs at first, in turns of a loop. So 100
// more turns are about 1% of a pass, and 0.25% of the total.
#define FAKE_PASS_TURNS 10000

// Makes the repository in the current folder, which must be a temporary one, and points
// SINTER_CACHE at ./cache beside it. The functions below act on the latest repository.
void fake_repository_create(const char *folder);

struct fake_commit {
  const char *subject;
  const char *pass; // null: only the README changes, and the worker stays the same
  int turns;        // added to the pass from this commit on; may be negative
  bool is_broken;   // this commit does not build; the next one does
};

// Changes the working tree as the commit would, and commits nothing.
void fake_change(const struct fake_commit *commit);

// Commits all that is in the working tree too, and returns the full hash.
#define FAKE_COMMIT(...) fake_commit(&(struct fake_commit){__VA_ARGS__})
const char *fake_commit(const struct fake_commit *commit);

// Runs git there, fails the case if that fails, and returns its output without the last newline.
#define FAKE_GIT(...) fake_git((const char *[]){__VA_ARGS__, NULL})
const char *fake_git(const char *const arguments[]);

// How often its tools/bazel has been asked to build.
int fake_build_count(void);

#endif
