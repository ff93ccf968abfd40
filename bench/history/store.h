// Puts runs into the history and takes them out. Each change is one durable transaction.
#ifndef BENCH_HISTORY_STORE_H
#define BENCH_HISTORY_STORE_H

#include "bench/history/database.h"
#include "bench/support/json.h"

// Opens the file and checks all of it, so that nothing is ever added to a damaged one.
// Close it with database_close, even after a failure.
bool store_open(struct database *database, const char *path, enum database_access access,
                struct error *error);

// Records commits, each {hash, parent, time, subject}. A root has no `parent`.
bool store_commits(struct database *database, const json_t *commits, struct error *error);

// One measurement that `track` has to make.
struct task {
  const char *commit;
  const char *setup;  // names the corpus, options and tools; null for a run from a file
  const char *target; // null: every target that the commit has
};

struct stored {
  int64_t id;
  bool is_new; // false: its series already had a run of the commit, and keeps that one
};

bool store_run(struct database *database, const struct task *task, const json_t *run,
               struct stored *stored, struct error *error);

// Records that nothing more is to be measured for a task: a commit has no such, or further, target.
bool store_finished(struct database *database, const struct task *task, struct error *error);

// Records that a commit does not build, until a run of it is stored.
bool store_failure(struct database *database, const char *commit, const char *message,
                   struct error *error);

enum task_state { TASK_OPEN, TASK_DONE, TASK_DOES_NOT_BUILD };

// Also appends, to `ids` if given, those of the task's runs that are stored.
bool store_task_state(struct database *database, const struct task *task, enum task_state *state,
                      json_t *ids, struct error *error);

// Appends the commits that have a run and are not yet placed in the graph.
bool store_unplaced(struct database *database, json_t *hashes, struct error *error);

// A whole run, or null. The caller holds the transaction.
json_t *store_read_run(struct database *database, int64_t id);

#endif
