// The one place where revisions are built. It lasts from command to command, sources and Bazel's
// state alike, so a build costs only what differs from the one before.
#ifndef BENCH_REVISION_WORKSHOP_H
#define BENCH_REVISION_WORKSHOP_H

#include "bench/revision/build.h"

struct workshop {
  char *folder;
  char *actions; // Bazel's disk cache
  int lock;
};

// Waits until no other command is building.
bool workshop_enter(struct workshop *workshop, struct error *error);

// Harmless after a failure to enter.
void workshop_leave(struct workshop *workshop);

struct work_order {
  struct repository *repository;
  const struct revision *revision;
  const char *const *arguments; // of `bazel build`: flags and targets
  const char *const *flags;     // the flags alone
  const char *log;              // takes all that Bazel says
};

// When done, `*outputs` is Bazel's bazel-bin folder, for the caller to free.
enum build_outcome workshop_build(const struct workshop *workshop, const struct work_order *order,
                                  char **outputs, struct error *error);

#endif
