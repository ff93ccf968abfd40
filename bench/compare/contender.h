// One side of a comparison, as the user named it: a run file, or a revision to build and measure.
#ifndef BENCH_COMPARE_CONTENDER_H
#define BENCH_COMPARE_CONTENDER_H

#include "bench/revision/results.h"

struct contender {
  const char *name;
  json_t *stored; // a run file's contents; null for a revision
  struct revision revision;
  struct build build;
  json_t *targets; // the names of those that it can give a run for
};

// Whether a name stands for a run file rather than a revision.
bool contender_names_file(const char *name);

// Reads the file or resolves the revision, which is quick. Close it even after a failure.
bool contender_open(struct contender *contender, const char *name, struct repository *repository,
                    struct error *error);
void contender_close(struct contender *contender);

// Builds a revision.
bool contender_prepare(struct contender *contender, struct repository *repository,
                       struct error *error);

bool contender_has_target(const struct contender *contender, const char *target);

// For reports; the caller frees it.
char *contender_label(const struct contender *contender);

// Leaves a run file with only the shaders whose contents the snapshot has too.
void contender_restrict(struct contender *contender, const struct snapshot *snapshot);

#endif
