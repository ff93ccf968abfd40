// The working tree as a git tree.
#ifndef BENCH_REVISION_FILES_H
#define BENCH_REVISION_FILES_H

#include "bench/revision/repository.h"

// Copies the working tree's files into the repository's own objects. The tree's hash, or null.
char *worktree_capture(struct repository *repository, struct error *error);

#endif
