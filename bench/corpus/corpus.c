// Finds the shaders of a corpus. fts does the walking; a set of folders seen cuts link loops, and
// also the repeats that links between siblings would multiply.
#include "bench/corpus/corpus.h"

#include <errno.h>
#include <fts.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "bench/corpus/input.h"
#include "bench/support/files.h"
#include "bench/support/json.h"
#include "bench/support/text.h"

struct walk {
  struct corpus *corpus;
  bool one_path;
  json_t *seen; // a set: the folders by device and inode, the shaders by name
  bool (*also)(const char *name);
};

// Takes over `key`.
static bool first_sight(struct walk *walk, char *key) {
  bool first = !json_object_get(walk->seen, key);
  json_object_set_new_nocheck(walk->seen, key, json_null());
  free(key);
  return first;
}

static void free_shader(struct shader *shader) {
  free(shader->path);
  free(shader->name);
  free(shader->folder);
  free(shader->status);
  free(shader->message);
}

// Records hold names as text_printable gives them, which can be the same for two files.
static char *distinct_name(struct walk *walk, const char *name) {
  for (int copy = 1;; copy++) {
    char *candidate = copy == 1 ? must(strdup(name)) : format_string("%s (%d)", name, copy);
    char *printed = text_printable(candidate);
    bool is_free = first_sight(walk, format_string("name %s", printed));
    free(printed);
    if (is_free)
      return candidate;
    free(candidate);
  }
}

static void add_shader(struct walk *walk, struct shader shader) {
  struct corpus *corpus = walk->corpus;
  if (!first_sight(walk, format_string("shader %s", shader.name))) {
    free_shader(&shader);
    return;
  }
  char *name = distinct_name(walk, shader.name);
  free(shader.name);
  shader.name = name;
  corpus->shaders = grow(corpus->shaders, corpus->count, sizeof *corpus->shaders);
  corpus->shaders[corpus->count++] = shader;
}

static void add_entry(struct walk *walk, const char *root, const FTSENT *entry, int unreadable) {
  size_t root_length = strlen(root);
  while (root_length > 1 && root[root_length - 1] == '/')
    root_length--;
  const char *inside = entry->fts_path + root_length;
  inside += strspn(inside, "/");
  char *name = !*inside         ? must(strndup(root, root_length))
               : walk->one_path ? must(strdup(inside))
                                : format_string("%.*s/%s", (int)root_length, root, inside);
  const char *below = strchr(inside, '/');
  char *folder = below ? strndup(name, strlen(name) - strlen(below)) : strndup(root, root_length);
  if (!below && root == walk->corpus->built_in) {
    free(folder);
    folder = strdup("built-in");
  }
  add_shader(walk, (struct shader){must(strdup(entry->fts_path)), name, must(folder), root,
                                   .unreadable = unreadable});
}

static int by_name(const FTSENT **left, const FTSENT **right) {
  return strcmp((*left)->fts_name, (*right)->fts_name);
}

static void walk_folder(struct walk *walk, const char *root) {
  FTS *tree = must(fts_open((char *[]){(char *)root, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name));
  for (FTSENT *entry; (entry = fts_read(tree));) {
    int kind = entry->fts_info;
    if (entry->fts_level > 0 && entry->fts_name[0] == '.') {
      fts_set(tree, entry, FTS_SKIP);
    } else if (kind == FTS_D) {
      if (!first_sight(walk, format_string("folder %ju %ju", (uintmax_t)entry->fts_statp->st_dev,
                                           (uintmax_t)entry->fts_statp->st_ino)))
        fts_set(tree, entry, FTS_SKIP);
    } else if (kind == FTS_DNR || kind == FTS_ERR) {
      add_entry(walk, root, entry, entry->fts_errno);
    } else if (kind == FTS_F || kind == FTS_SLNONE || kind == FTS_NS) {
      // A shader behind a broken link is kept, so that loading it reports the cause.
      if (input_kind_of(entry->fts_name) != INPUT_OTHER ||
          (walk->also && walk->also(entry->fts_name)))
        add_entry(walk, root, entry, 0);
    }
  }
  fts_close(tree);
}

// Returns whether the path gave anything that exists; if not, the error says why.
static bool add_path(struct walk *walk, const char *path, struct error *error) {
  struct stat status = {0};
  int missing = strcmp(path, "-") == 0 || stat(path, &status) == 0 ? 0 : errno;
  if (!S_ISDIR(status.st_mode)) {
    const char *slash = strrchr(path, '/');
    char *folder = must(slash ? strndup(path, (size_t)(slash - path)) : strdup("."));
    add_shader(walk, (struct shader){must(strdup(path)), must(strdup(path)), .folder = folder});
    return !missing || FAIL_WITH(error, "%s: %s", path, strerror(missing));
  }
  size_t before = walk->corpus->count;
  walk_folder(walk, path);
  return walk->corpus->count > before ||
         FAIL_WITH(error, "%s: no shaders here (.spv, or GLSL such as .vert, .frag, .comp)", path);
}

bool corpus_open(struct corpus *corpus, const char *const *paths, size_t path_count,
                 struct error *error) {
  return corpus_open_also(corpus, paths, path_count, NULL, error);
}

bool corpus_open_also(struct corpus *corpus, const char *const *paths, size_t path_count,
                      bool (*also)(const char *name), struct error *error) {
  *corpus = (struct corpus){0};
  if (path_count == 0) {
    corpus->built_in = installed_path("share/sinter/corpus");
    paths = (const char *const *)&corpus->built_in;
    path_count = 1;
  }
  struct walk walk = {corpus, path_count == 1, must(json_object()), also};
  bool found = false;
  for (size_t i = 0; i < path_count; i++)
    found |= add_path(&walk, paths[i], error);
  json_decref(walk.seen);
  if (!found && corpus->built_in)
    return FAIL_WITH(error, "the built-in corpus is missing: %s", error->text);
  for (size_t i = 0; found && i < corpus->count; i++)
    if (input_kind_of(corpus->shaders[i].path) == INPUT_GLSL)
      return input_require_glsl_compiler(error);
  return found;
}

struct hash corpus_hash_names(const struct corpus *corpus) {
  struct bytes names = {0};
  bytes_append(&names, "", 0);
  for (size_t i = 0; i < corpus->count; i++)
    bytes_append(&names, corpus->shaders[i].name, strlen(corpus->shaders[i].name) + 1);
  struct hash hash = hash_of(names.data, names.size);
  bytes_free(&names);
  return hash;
}

// bench/shards/defs.bzl computes the same. The hash is Starlark's own, and the multiplication
// spreads names that differ only in their last characters.
static int shard_of(const char *name, int count) {
  uint32_t hash = 0;
  for (; *name; name++)
    hash = hash * 31 + (unsigned char)*name;
  uint32_t mixed = hash * UINT32_C(2654435761);
  return 1 + (int)((uint64_t)mixed * (uint64_t)count >> 32);
}

void corpus_keep_shard(struct corpus *corpus, int index, int count) {
  size_t kept = 0;
  for (size_t i = 0; i < corpus->count; i++) {
    if (shard_of(corpus->shaders[i].name, count) == index)
      corpus->shaders[kept++] = corpus->shaders[i];
    else
      free_shader(&corpus->shaders[i]);
  }
  corpus->count = kept;
}

void corpus_close(struct corpus *corpus) {
  for (size_t i = 0; i < corpus->count; i++)
    free_shader(&corpus->shaders[i]);
  free(corpus->shaders);
  free(corpus->built_in);
  *corpus = (struct corpus){0};
}
