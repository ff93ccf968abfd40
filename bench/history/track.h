// Fills the history: from commits, which it builds and measures, or from run files.
#ifndef BENCH_HISTORY_TRACK_H
#define BENCH_HISTORY_TRACK_H

#include "bench/corpus/snapshot.h"
#include "bench/history/database.h"
#include "bench/measure/run.h"
#include "bench/revision/repository.h"

struct tracker {
  struct database *database;
  struct repository *repository; // may be null for run files
  struct run_request request;    // a null target: every one
  bool retry;                    // build again what did not build before
  json_t *ids;                   // an array that gets the runs of these commits, new or not
  size_t added;                  // how many of them are new
};

// Measures what is not yet stored, oldest first, and stores each run as soon as it is taken.
// A commit that does not build is recorded, and is no failure.
bool track_commits(struct tracker *tracker, const struct revision *commits, size_t count,
                   const struct snapshot *snapshot, struct error *error);

// Whether a run, read from `path`, is of a commit and nothing else.
bool track_check_run(const json_t *run, const char *path, struct error *error);

// Stores each file under its element of `commits`, unless that is null. Warns of commits that the
// repository lacks.
bool track_files(struct tracker *tracker, const char *const *paths, const json_t *commits,
                 struct error *error);

#endif
