// The cache's folders, its locks and its bound on size.
#include "bench/revision/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/support/files.h"

// All that is ever removed lies under this folder, so the cache may share its place with other
// files. The number is the layout's version: suites that differ in it keep out of each other's way.
#define LAYOUT "revisions-1"

#define DEFAULT_LIMIT_MIB 2048

static const char *variable(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

static bool read_limit(int64_t *bytes) {
  const char *text = variable("SINTER_CACHE_MIB");
  char *end = NULL;
  long long mebibytes = text ? strtoll(text, &end, 10) : DEFAULT_LIMIT_MIB;
  if ((end && *end) || mebibytes < 0 || mebibytes > INT32_MAX)
    return false;
  *bytes = (int64_t)mebibytes << 20;
  return true;
}

static char *layout_path(void) {
  const char *own = variable("SINTER_CACHE");
  const char *shared = variable("XDG_CACHE_HOME");
  const char *home = variable("HOME");
  return own      ? format_string("%s/" LAYOUT, own)
         : shared ? format_string("%s/sinter/" LAYOUT, shared)
         : home   ? format_string("%s/.cache/sinter/" LAYOUT, home)
                  : NULL;
}

bool cache_make_folders(const char *path, struct error *error) {
  for (const char *end = path; *end;) {
    end = strchrnul(end + 1, '/');
    char *folder = must(strndup(path, (size_t)(end - path)));
    int cause = mkdir(folder, 0777) == 0 ? 0 : errno;
    free(folder);
    if (cause && cause != EEXIST)
      return FAIL_WITH(error, "cannot make %s: %s", path, strerror(cause));
  }
  return true;
}

// A cache inside a checkout must not become part of that working tree's next snapshot.
static bool hide_from_git(const char *layout, struct error *error) {
  char *path = format_string("%s/.gitignore", layout);
  bool hidden = access(path, F_OK) == 0 || file_write(path, "*\n", 2, error);
  free(path);
  return hidden;
}

char *cache_folder(const char *part, struct error *error) {
  int64_t limit = 0;
  if (!read_limit(&limit)) {
    error_format(error, "SINTER_CACHE_MIB must be a whole number of mebibytes");
    return NULL;
  }
  char *layout = layout_path();
  if (!layout) {
    error_format(error, "HOME is not set, so set SINTER_CACHE to a folder for the cache");
    return NULL;
  }
  char *path = format_string("%s/%s", layout, part);
  char *absolute = NULL;
  if (cache_make_folders(path, error) && hide_from_git(layout, error)) {
    absolute = realpath(path, NULL);
    if (!absolute)
      error_format(error, "cannot use %s: %s", path, strerror(errno));
  }
  if (!absolute)
    error_format(error, "%s; SINTER_CACHE moves the cache", error->text);
  free(path);
  free(layout);
  return absolute;
}

int cache_lock(const char *path, int operation) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  while (descriptor >= 0 && flock(descriptor, operation) != 0) {
    int cause = errno;
    if (cause == EINTR)
      continue;
    close(descriptor);
    errno = cause;
    return -1;
  }
  return descriptor;
}

void cache_touch(const char *path) {
  utimensat(AT_FDCWD, path, NULL, 0);
}

static FTS *walk_open(const char *path) {
  return must(fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL));
}

void cache_remove(const char *path) {
  FTS *walk = walk_open(path);
  for (FTSENT *entry = fts_read(walk); entry; entry = fts_read(walk)) {
    if (entry->fts_info == FTS_D)
      chmod(entry->fts_path, 0700);
    else
      remove(entry->fts_path);
  }
  fts_close(walk);
}

static bool remove_unless_locked(const char *path) {
  int lock = cache_lock(path, LOCK_EX | LOCK_NB);
  if (lock < 0)
    return false;
  cache_remove(path);
  close(lock);
  return true;
}

static void sweep(const char *folder) {
  FTS *walk = walk_open(folder);
  fts_read(walk);
  for (FTSENT *entry = fts_children(walk, FTS_NAMEONLY); entry; entry = entry->fts_link) {
    char *path = format_string("%s/%s", folder, entry->fts_name);
    remove_unless_locked(path);
    free(path);
  }
  fts_close(walk);
}

bool cache_scratch_open(struct cache_scratch *scratch, struct error *error) {
  *scratch = (struct cache_scratch){0};
  char *parent = cache_folder("scratch", error);
  if (!parent)
    return false;
  // The parent's lock keeps a sweep away from a folder that is made but not yet locked.
  int guard = cache_lock(parent, LOCK_EX);
  sweep(parent);
  char *path = format_string("%s/XXXXXX", parent);
  int lock = guard >= 0 && mkdtemp(path) ? cache_lock(path, LOCK_EX) : -1;
  if (lock >= 0) {
    *scratch = (struct cache_scratch){path, lock};
  } else {
    error_format(error, "cannot make a folder in %s: %s", parent, strerror(errno));
    free(path);
  }
  if (guard >= 0)
    close(guard);
  free(parent);
  return lock >= 0;
}

void cache_scratch_close(struct cache_scratch *scratch) {
  if (!scratch->path)
    return;
  cache_remove(scratch->path);
  close(scratch->lock);
  free(scratch->path);
  *scratch = (struct cache_scratch){0};
}

struct item {
  char *path;
  int64_t size;
  int64_t used;
};

struct inventory {
  struct item *items;
  size_t count;
  int64_t size;
};

static int64_t nanoseconds(struct timespec time) {
  return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

// An item is an entry of the folder or, `by_file`, a file at any depth. Bazel marks no file as
// used, so there the time of the last read stands in.
static void take_stock(struct inventory *inventory, const char *folder, bool by_file) {
  FTS *walk = walk_open(folder);
  for (FTSENT *entry = fts_read(walk); entry; entry = fts_read(walk)) {
    bool is_file = entry->fts_info == FTS_F;
    if (entry->fts_level == 0 || (!is_file && entry->fts_info != FTS_D))
      continue;
    const struct stat *status = entry->fts_statp;
    if (by_file ? is_file : entry->fts_level == 1) {
      inventory->items = grow(inventory->items, inventory->count, sizeof(struct item));
      inventory->items[inventory->count++] =
          (struct item){must(strdup(entry->fts_path)), 0,
                        nanoseconds(by_file ? status->st_atim : status->st_mtim)};
    }
    if (is_file && inventory->count) {
      inventory->items[inventory->count - 1].size += status->st_size;
      inventory->size += status->st_size;
    }
  }
  fts_close(walk);
}

static int by_use(const void *left, const void *right) {
  const struct item *a = left;
  const struct item *b = right;
  return (a->used > b->used) - (a->used < b->used);
}

void cache_trim(const char *actions) {
  static const char *const parts[] = {"builds", "results", "logs"};
  int64_t limit = 0;
  if (!read_limit(&limit))
    return;
  struct inventory inventory = {0};
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    struct error ignored;
    char *folder = cache_folder(parts[i], &ignored);
    if (folder)
      take_stock(&inventory, folder, false);
    free(folder);
  }
  if (actions)
    take_stock(&inventory, actions, true);
  if (inventory.count)
    qsort(inventory.items, inventory.count, sizeof(struct item), by_use);
  for (size_t i = 0; i < inventory.count; i++) {
    if (inventory.size > limit && remove_unless_locked(inventory.items[i].path))
      inventory.size -= inventory.items[i].size;
    free(inventory.items[i].path);
  }
  free(inventory.items);
}
