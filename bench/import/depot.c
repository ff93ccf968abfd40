// The folder is the truth, and the manifest only adds origins to it. So an import that is killed,
// or a user who adds and deletes modules, leaves a corpus that the next import goes on with. A path
// that is written to is made of a hash and a word of ours, never of a source or of the manifest.
#include "bench/import/depot.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/corpus/corpus.h"
#include "bench/corpus/input.h"
#include "bench/import/scan.h"
#include "bench/support/files.h"
#include "bench/support/text.h"

#define MANIFEST_FORMAT "sinter-corpus"

enum { MANIFEST_VERSION = 1, NAME_DIGITS = 16 };

void swap_words(struct bytes *module) {
  for (size_t i = 0; i + 4 <= module->size; i += 4) {
    char *word = module->data + i;
    memcpy(word, (char[]){word[3], word[2], word[1], word[0]}, 4);
  }
}

static struct hash make_little_endian(struct bytes *module) {
  if (module->size >= 4 && memcmp(module->data, "\x07\x23\x02\x03", 4) == 0)
    swap_words(module);
  return hash_of(module->data, module->size);
}

static char *path_of(const struct depot *depot, const char *name) {
  return format_string("%s/%s", depot->folder, name);
}

static json_t *enter(struct depot *depot, const char *name, const char *hash, size_t size) {
  json_object_set_new_nocheck(depot->files, name, json_string(hash));
  if (!json_object_get(depot->modules, hash)) {
    json_t *record = must(json_object());
    set_text(record, "file", name);
    set_text(record, "sha256", hash);
    set_integer(record, "bytes", (int64_t)size);
    json_object_set_new(record, "origins", json_array());
    json_object_set_new(depot->modules, hash, record);
  }
  return json_object_get(depot->modules, hash);
}

// The folder may be among the sources, but a module's own file is not where it came from.
static bool is_own_file(const struct depot *depot, const json_t *record, const json_t *origin) {
  char *own = format_string("%s/%s", depot->source_name, get_text(record, "file"));
  bool is_own = has_text(origin, "source", own);
  free(own);
  return is_own;
}

static void add_origins(struct depot *depot, json_t *record, const json_t *origins) {
  FOR_EACH (origin, origins) {
    if (is_own_file(depot, record, origin))
      continue;
    char *key = format_string("%s %jd %s", get_text(record, "sha256"),
                              (intmax_t)get_integer(origin, "offset"), get_text(origin, "source"));
    if (!json_object_get(depot->origins, key))
      json_array_append(json_object_get(record, "origins"), origin);
    json_object_set_new_nocheck(depot->origins, key, json_null());
    free(key);
  }
}

// ---- Opening ----

// Another import may be making the same folder.
static bool make_folder(const char *folder) {
  return mkdir(folder, 0777) == 0 || errno == EEXIST;
}

static bool make_folders(const char *folder) {
  if (make_folder(folder))
    return true;
  if (errno != ENOENT)
    return false;
  char *parent = path_beside(folder, "");
  bool made = strlen(parent) < strlen(folder) && make_folders(parent) && make_folder(folder);
  free(parent);
  return made;
}

// What cannot be read is left for `run` to report.
static void enter_present_files(struct depot *depot) {
  struct corpus corpus;
  struct error ignored;
  corpus_open(&corpus, (const char *const *)&depot->folder, 1, &ignored);
  for (size_t i = 0; i < corpus.count; i++) {
    const struct shader *shader = &corpus.shaders[i];
    struct bytes module = {0};
    if (input_kind_of(shader->path) == INPUT_SPIRV &&
        file_read(shader->path, LARGEST_INPUT, &module, &ignored))
      enter(depot, shader->name, make_little_endian(&module).text, module.size);
    bytes_free(&module);
  }
  corpus_close(&corpus);
}

static bool read_manifest(struct depot *depot, const char *path, struct error *error) {
  json_t *manifest = json_load_document(path, MANIFEST_FORMAT, MANIFEST_VERSION, error);
  json_t *listed = json_object_get(manifest, "modules");
  bool good = manifest && (json_is_array(listed) ||
                           FAIL_WITH(error, "%s: damaged: modules is not an array", path));
  FOR_EACH (old, listed) {
    json_t *record = json_object_get(depot->modules, get_text(old, "sha256"));
    if (record)
      add_origins(depot, record, json_object_get(old, "origins"));
  }
  json_decref(manifest);
  return good || FAIL_WITH(error, "%s; move it away, or choose another folder", error->text);
}

bool depot_open(struct depot *depot, const char *folder, struct error *error) {
  *depot = (struct depot){.folder = must(strdup(folder)),
                          .modules = must(json_object()),
                          .origins = must(json_object()),
                          .files = must(json_object())};
  depot->lock = make_folders(folder) ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
  if (depot->lock < 0 || access(folder, W_OK) != 0 || flock(depot->lock, LOCK_EX) != 0)
    return FAIL_WITH(error, "cannot write a corpus in %s: %s", folder, strerror(errno));
  char *real_path = realpath(folder, NULL);
  depot->source_name = text_printable(real_path ? real_path : folder);
  free(real_path);
  enter_present_files(depot);
  char *path = path_of(depot, "manifest.json");
  bool good = access(path, F_OK) != 0 || read_manifest(depot, path, error);
  free(path);
  return good;
}

// ---- Modules ----

// A file that has this module's name holds either another module whose hash starts alike, or a
// damaged copy of this one, which is then replaced.
static char *choose_name(struct depot *depot, const char *hash, const char *stage) {
  char *name = format_string("%.*s.%s.spv", NAME_DIGITS, hash, stage);
  const char *rival = get_text(depot->files, name);
  if (strncmp(rival, hash, NAME_DIGITS) == 0) {
    free(name);
    return format_string("%s.%s.spv", hash, stage);
  }
  if (has_text(json_object_get(depot->modules, rival), "file", name))
    json_object_del(depot->modules, rival);
  return name;
}

// Atomic like file_write, but it waits for no disk and writes through no link. Under the lock, one
// temporary name is enough.
static bool place_file(const struct depot *depot, const char *path, const struct bytes *module,
                       struct error *error) {
  char *incoming = path_of(depot, ".incoming");
  unlink(incoming);
  FILE *file = fopen(incoming, "wbxe");
  bool written = file && fwrite(module->data, module->size, 1, file) == 1;
  bool placed = file && fclose(file) == 0 && written && rename(incoming, path) == 0;
  if (!placed) {
    error_format(error, "cannot write %s: %s", path, strerror(errno));
    unlink(incoming);
  }
  free(incoming);
  return placed;
}

static json_t *write_module(struct depot *depot, const struct bytes *module, const char *hash,
                            const char *stage, struct error *error) {
  char *name = choose_name(depot, hash, stage);
  char *path = path_of(depot, name);
  bool written = place_file(depot, path, module, error);
  json_t *record = written ? enter(depot, name, hash, module->size) : NULL;
  depot->added += written;
  free(path);
  free(name);
  return record;
}

bool depot_add(struct depot *depot, const struct found_module *module, const json_t *origins,
               struct error *error) {
  struct bytes copy = {0};
  bytes_append(&copy, module->data, module->size);
  struct hash hash = make_little_endian(&copy);
  json_t *record = json_object_get(depot->modules, hash.text);
  if (!record)
    record = write_module(depot, &copy, hash.text, module->stage, error);
  if (record)
    add_origins(depot, record, origins);
  bytes_free(&copy);
  return record;
}

bool depot_load(const struct depot *depot, const json_t *record, struct bytes *module,
                struct error *error) {
  char *path = path_of(depot, get_text(record, "file"));
  bool loaded = file_read(path, LARGEST_INPUT, module, error) ||
                FAIL_WITH(error, "%s: %s", path, error->text);
  free(path);
  return loaded;
}

bool depot_copy(struct depot *depot, const struct depot *source, const json_t *record,
                struct error *error) {
  struct bytes bytes = {0};
  if (!depot_load(source, record, &bytes, error))
    return false;
  struct window window = window_on_memory(bytes.data, bytes.size);
  struct found_module module;
  bool copied = scan_one_module(&window, &module, error) &&
                depot_add(depot, &module, json_object_get(record, "origins"), error);
  bytes_free(&bytes);
  return copied;
}

// ---- The manifest ----

json_t *depot_records(const struct depot *depot) {
  json_t *records = must(json_array());
  const char **hashes = sorted_keys(depot->modules);
  for (const char **hash = hashes; *hash; hash++)
    json_array_append(records, json_object_get(depot->modules, *hash));
  free(hashes);
  return records;
}

bool depot_save_manifest(const struct depot *depot, struct error *error) {
  if (depot->added && syncfs(depot->lock) != 0)
    return FAIL_WITH(error, "cannot write a corpus in %s: %s", depot->folder, strerror(errno));
  json_t *manifest = must(json_pack("{s:s, s:i, s:o}", "format", MANIFEST_FORMAT, "version",
                                    MANIFEST_VERSION, "modules", depot_records(depot)));
  char *path = path_of(depot, "manifest.json");
  bool saved = json_save(manifest, path, error);
  free(path);
  json_decref(manifest);
  return saved;
}

void depot_close(struct depot *depot) {
  if (depot->folder && depot->lock >= 0)
    close(depot->lock);
  free(depot->folder);
  free(depot->source_name);
  json_decref(depot->modules);
  json_decref(depot->origins);
  json_decref(depot->files);
  *depot = (struct depot){0};
}
