// Runs git so that it cannot change the user's repository, nor be led to another by a hook's
// variables.
#ifndef BENCH_REVISION_GIT_H
#define BENCH_REVISION_GIT_H

#include "bench/revision/arguments.h"
#include "bench/revision/repository.h"

struct git_place {
  const char *index;     // a private index; null only for commands that do not write one
  const char *work_tree; // null: the user's
  // Git sees only our own objects. Asked to write one that the user's store has, it would
  // otherwise renew the date of the user's file.
  bool is_isolated;
};

// Runs git in the repository's root. `place` and `output` may be null. The error is git's own.
bool git_run(const struct repository *repository, const struct git_place *place,
             const char *const *command, struct bytes *output, struct error *error);

// The output without its last newline, for the caller to free; or null.
char *git_text(const struct repository *repository, const struct git_place *place,
               const char *const *command, struct error *error);

// Gives the repository its own object folder, which must precede any command that may write.
bool git_prepare_writes(struct repository *repository, struct error *error);

#endif
