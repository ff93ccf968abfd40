// Builds a revision apart from the user's checkout, with its own build settings, through the cache.
#ifndef BENCH_REVISION_BUILD_H
#define BENCH_REVISION_BUILD_H

#include "bench/revision/repository.h"
#include "bench/support/hash.h"

// Laid out like an installed tree. It stays in the cache at least until build_free.
struct build {
  char *prefix;
  char *worker;
  char *sinter;
  struct hash hash; // of the worker binary
  bool was_cached;
  int lock;
};

// Also safe on a zeroed build, and after a failure.
void build_free(struct build *build);

enum build_outcome {
  BUILD_DONE,
  BUILD_FAILED, // that revision does not build; the error has the first causes, a line each
  BUILD_BROKEN, // our set-up, a full disk or a signal: nothing is known about the revision
};

enum build_outcome revision_build(struct repository *repository, const struct revision *revision,
                                  struct build *build, struct error *error);

// More than the usual build. Each list is null or ends with a null, and is part of the cache's key.
struct build_extras {
  const char *const *targets; // "//package:file", which becomes PREFIX/libexec/sinter/file
  const char *const *flags;   // for `bazel build`: "--copt=-DSOMETHING"
};

enum build_outcome revision_build_with(struct repository *repository,
                                       const struct revision *revision,
                                       const struct build_extras *extras, struct build *build,
                                       struct error *error);

#endif
