// Moves files between folders and git's trees, always through a private index.
#include "bench/revision/files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/revision/git.h"

// Well below the kernel's limit for a command line.
#define BATCH_BYTES 65536

static bool is_file_or_link(const char *root, const char *name) {
  char *path = format_string("%s/%s", root, name);
  struct stat status;
  bool is = lstat(path, &status) == 0 && (S_ISREG(status.st_mode) || S_ISLNK(status.st_mode));
  free(path);
  return is;
}

// The index starts empty, so each file is read, even one that the user's index calls unchanged.
static bool add_files(const struct repository *repository, const struct git_place *place,
                      const struct bytes *names, struct error *error) {
  bool added = true;
  for (size_t at = 0; added && at < names->size;) {
    struct arguments command = {0};
    arguments_add(&command, LIST("update-index", "--add", "--remove", "--"));
    for (size_t end = at + BATCH_BYTES; at < names->size && at < end;) {
      const char *name = names->data + at;
      if (is_file_or_link(repository->root, name))
        arguments_add(&command, LIST(name));
      at += strlen(name) + 1;
    }
    added = git_run(repository, place, arguments_list(&command), NULL, error);
    arguments_free(&command);
  }
  return added;
}

char *worktree_capture(struct repository *repository, struct error *error) {
  if (!git_prepare_writes(repository, error))
    return NULL;
  char *index = format_string("%s/index", repository->own.path);
  unlink(index);
  const struct git_place place = {.index = index, .is_isolated = true};
  struct bytes names = {0};
  char *tree = NULL;
  if (git_run(repository, NULL,
              LIST("-c", "core.fsmonitor=false", "ls-files", "-z", "--cached", "--others",
                   "--exclude-standard"),
              &names, error) &&
      add_files(repository, &place, &names, error))
    tree = git_text(repository, &place, LIST("write-tree"), error);
  if (!tree)
    error_format(error, "cannot read the working tree: %s", error->text);
  bytes_free(&names);
  free(index);
  return tree;
}

bool revision_read_file(struct repository *repository, const struct revision *revision,
                        const char *path, struct bytes *contents, struct error *error) {
  char *name = format_string("%s:%s", revision->tree, path);
  bool found = git_prepare_writes(repository, error) &&
               git_run(repository, NULL, LIST("cat-file", "blob", name), contents, error);
  if (!found)
    error_format(error, "cannot read %s of %s: %s", path, revision_label(revision).text,
                 error->text);
  free(name);
  return found;
}

// Line endings stay as they were committed, so that one tree gives one set of sources.
static bool update_folder(const struct repository *repository, const char *tree,
                          const struct git_place *place, struct error *error) {
  return cache_make_folders(place->work_tree, error) &&
         git_run(repository, place,
                 LIST("-c", "core.autocrlf=false", "-c", "core.eol=lf", "read-tree", "--reset",
                      "-u", tree),
                 NULL, error) &&
         git_run(repository, place, LIST("clean", "-ffdxq"), NULL, error);
}

bool revision_check_out(struct repository *repository, const struct revision *revision,
                        const char *folder, const char *index, struct error *error) {
  const struct git_place place = {.index = index, .work_tree = folder};
  if (!git_prepare_writes(repository, error))
    return false;
  if (update_folder(repository, revision->tree, &place, error))
    return true;
  // A killed git leaves its lock, and the index may be damaged.
  char *lock = format_string("%s.lock", index);
  cache_remove(lock);
  cache_remove(index);
  cache_remove(folder);
  free(lock);
  return update_folder(repository, revision->tree, &place, error);
}
