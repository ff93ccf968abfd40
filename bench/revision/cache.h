// The folder that keeps builds and results: $SINTER_CACHE, or ${XDG_CACHE_HOME:-~/.cache}/sinter.
// Entries appear by rename, and locks are flock's, so a killed command leaves nothing to trust and
// nothing to wait for.
#ifndef BENCH_REVISION_CACHE_H
#define BENCH_REVISION_CACHE_H

#include "bench/support/memory.h"

// The absolute path of one part of the cache, such as "builds", made if need be; or null.
char *cache_folder(const char *part, struct error *error);

// Makes a folder and those on its way.
bool cache_make_folders(const char *path, struct error *error);

// Opens a file or folder and locks it as flock does. Closing the descriptor unlocks; -1: failed.
int cache_lock(const char *path, int operation);

// Marks an entry as just used.
void cache_touch(const char *path);

// Removes a file or a folder with all that is in it, read-only parts included.
void cache_remove(const char *path);

// A private folder on the cache's file system. A later command clears it away if its owner dies.
struct cache_scratch {
  char *path;
  int lock;
};

bool cache_scratch_open(struct cache_scratch *scratch, struct error *error);
void cache_scratch_close(struct cache_scratch *scratch);

// Removes the least recently used entries that nobody has locked, until the rest fit in
// $SINTER_CACHE_MIB. `actions`, if given, is Bazel's disk cache, whose files then count too.
void cache_trim(const char *actions);

#endif
