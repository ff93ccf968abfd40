// Reads the database that `track` fills. docs/history.md describes it, and the document below.
#ifndef BENCH_HISTORY_HISTORY_H
#define BENCH_HISTORY_HISTORY_H

#include "bench/support/json.h"

#define HISTORY_FORMAT "sinter-history"
#define HISTORY_VERSION 1

struct repository;
struct thresholds;

// The database that a repository uses unless another is named. The caller frees the path.
char *history_default_path(struct repository *repository);

// Every series, with its points, oldest first, and its steps and creep. It stores nothing.
// Null, with an error that names the file, if that is missing, damaged, foreign or too new.
//
// A point's `parent` is the index of its nearest stored ancestor, and absent if it has none. That
// is the point before it, except where a side branch or an unrelated line starts. Points that are
// not on the series' main line have `side`: true. An event's `regression` is false for a gain.
json_t *history_describe(const char *database, const struct thresholds *thresholds,
                         struct error *error);

// The whole run behind the point with this `id`.
json_t *history_load_run(const char *database, int64_t id, struct error *error);

#endif
