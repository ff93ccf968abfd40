// The user's git repository, which is only ever read, and the revisions in it.
#ifndef BENCH_REVISION_REPOSITORY_H
#define BENCH_REVISION_REPOSITORY_H

#include <stdint.h>

#include "bench/revision/cache.h"

#define WORKTREE_NAME "WORKTREE"

struct repository {
  char *root;          // the top of the working tree; in a bare repository, the git folder
  char *git_folder;    // of this working tree
  char *common_folder; // the git folder that linked working trees share
  bool is_bare;
  bool is_shallow;
  struct cache_scratch own; // takes the objects that git would add to the user's store
};

// Opens the repository around `folder` (null: the current one), whatever GIT_DIR and its kin say.
bool repository_open(struct repository *repository, const char *folder, struct error *error);

// Also safe on a zeroed repository. A revision of the working tree cannot be built afterwards.
void repository_close(struct repository *repository);

struct revision {
  char commit[65]; // for the working tree, that of HEAD
  char tree[65];
  char *name;    // as typed; null for a commit that was found in a range
  char *subject; // safe to print
  char *parents; // their hashes, with a space between them
  int64_t time;  // of the commit, in seconds since 1970
  bool is_worktree;
  bool is_dirty; // the working tree, and it differs from HEAD
};

void revision_free(struct revision *revision);
void revision_list_free(struct revision *list, size_t count);

// For messages: "main (a2c646b)", "a2c646b" or "the working tree".
struct revision_label {
  char text[128];
};
struct revision_label revision_label(const struct revision *revision);

// Takes whatever names one commit to git, and "A...B" for where two lines parted. "WORKTREE" or
// "." is the working tree as it is now: tracked files, and untracked ones that are not ignored.
bool revision_resolve(struct repository *repository, const char *name, struct revision *revision,
                      struct error *error);

// "A..B" (first parents, oldest first, A itself first) or one name.
bool revision_range(struct repository *repository, const char *range, struct revision **list,
                    size_t *count, struct error *error);

// A chain of commits, each a parent of the next, that ends at `to` and starts at `from`, or where
// the two parted if `from` is no ancestor. It keeps to first parents where it can.
bool revision_path(struct repository *repository, const char *from, const char *to,
                   struct revision **list, size_t *count, struct error *error);

// Reads a file, named from the root, into an empty buffer. False: the revision has no such file.
bool revision_read_file(struct repository *repository, const struct revision *revision,
                        const char *path, struct bytes *contents, struct error *error);

// Makes `folder` hold the revision and nothing else. Files that stay the same are not touched, for
// which `index` remembers them. The caller must have both to itself.
bool revision_check_out(struct repository *repository, const struct revision *revision,
                        const char *folder, const char *index, struct error *error);

#endif
