// Reads the database that `track` fills. docs/history.md describes it, and the document below.
#ifndef BENCH_HISTORY_HISTORY_H
#define BENCH_HISTORY_HISTORY_H

#include "bench/support/json.h"

#define HISTORY_FORMAT "sinter-history"
#define HISTORY_VERSION 1

struct database;
struct repository;
struct thresholds;

// The database that a repository uses unless another is named. The caller frees the path.
char *history_default_path(struct repository *repository);

// Every series, with its points, oldest first, and its steps and creep. It stores nothing.
// Null, with an error that names the file, if that is missing, damaged, foreign or too new.
//
// Each point of a series is an ancestor of the next. So a side branch is a series of its own, with
// `branch`: true, whose first point is where it forks. An event's `regression` is false for a gain.
json_t *history_describe(const char *database, const struct thresholds *thresholds,
                         struct error *error);

// The same, of a database that is open.
json_t *history_describe_open(struct database *database, const struct thresholds *thresholds,
                              struct error *error);

// The whole run behind the point with this `id`.
json_t *history_load_run(const char *database, int64_t id, struct error *error);

#endif
