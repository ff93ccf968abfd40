// Copies first-parent links from git into the history, which can then order its runs with no
// repository at hand, and after a rebased commit has been pruned.
#ifndef BENCH_HISTORY_ANCESTRY_H
#define BENCH_HISTORY_ANCESTRY_H

#include "bench/history/database.h"
#include "bench/revision/repository.h"
#include "bench/support/json.h"

// Records the commits in `tips`, an array of hashes, and their ancestors; and likewise any commit
// that has a run and is not yet placed. Those that the repository lacks are left out.
bool ancestry_record(struct database *database, struct repository *repository, const json_t *tips,
                     struct error *error);

// Whether `text` is a commit's full hash.
bool is_commit_hash(const char *text);

#endif
