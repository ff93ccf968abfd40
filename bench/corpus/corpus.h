// The shaders under a list of files and folders, in an order that depends only on their names.
#ifndef BENCH_CORPUS_CORPUS_H
#define BENCH_CORPUS_CORPUS_H

#include <stddef.h>

#include "bench/support/error.h"
#include "bench/support/hash.h"

struct shader {
  char *path;
  // For reports and for matching runs. With one folder given it is the path inside that folder,
  // so that it stays the same wherever the folder is; otherwise it starts as typed.
  char *name;
  char *folder;     // the name of the topmost folder inside the one given, or of that one
  const char *root; // the folder given; null for a file that was named itself
  int unreadable;   // errno, if this stands for a folder that could not be read
  // In a snapshot, for a shader that could not be loaded: its record's status and message.
  char *status;
  char *message;
};

struct corpus {
  struct shader *shaders;
  size_t count;
  char *built_in; // the built-in corpus's folder, if no path was given
};

// Walks folders to any depth, through links, each folder once, and leaves out hidden entries.
// Fails if there is no shader at all, or GLSL without its compiler. `paths` must outlive it.
bool corpus_open(struct corpus *corpus, const char *const *paths, size_t path_count,
                 struct error *error);

// The same, and a folder also gives the files whose names `also` accepts.
bool corpus_open_also(struct corpus *corpus, const char *const *paths, size_t path_count,
                      bool (*also)(const char *name), struct error *error);

// The hash of the shaders' names, in their order.
struct hash corpus_hash_names(const struct corpus *corpus);

// Keeps the shaders of shard `index` of `count`, from 1. A shader's name alone decides its shard.
void corpus_keep_shard(struct corpus *corpus, int index, int count);

// Needed even after a failure to open.
void corpus_close(struct corpus *corpus);

#endif
