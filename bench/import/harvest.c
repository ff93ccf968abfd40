// Walks folders as a corpus does: in name order, through links, each folder once. A file's content
// decides how it is read; only GLSL is told by its name.
#include "bench/import/harvest.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/corpus/input.h"
#include "bench/import/fossilize.h"
#include "bench/import/scan.h"
#include "bench/support/text.h"

enum { FEW_SKIPS = 10 };

// The reading of one file.
struct visit {
  struct harvest *harvest;
  const char *path;
  const char *root; // the folder given; null for a file that was named itself
  char *source;     // the path for the manifest
  // Programs that write SPIR-V hold headers and fragments of it, which are not damage.
  bool may_hold_fragments;
  size_t modules;
  size_t skips;
  bool is_stored;
  struct error *error;
};

static void print_skip(const struct harvest *harvest, const char *path, const char *reason) {
  char *line = format_string("%s: %s", path, reason);
  char *printable = text_printable(line);
  page_line(harvest->page, "skipped %s", printable);
  free(printable);
  free(line);
}

static void fail(struct harvest *harvest, const char *path, const char *reason) {
  harvest->skipped++;
  harvest->failed++;
  print_skip(harvest, path, reason);
}

// A folder may hold anything, but a file that the user named is meant to give a module.
static void pass_over(struct harvest *harvest, const char *path, const char *root,
                      const char *reason) {
  if (!root)
    fail(harvest, path, reason);
  else if (++harvest->passed_over <= FEW_SKIPS || harvest->is_verbose)
    print_skip(harvest, path, reason);
  else if (harvest->passed_over == FEW_SKIPS + 1)
    page_line(harvest->page, "skipped more entries that are not sources; --verbose lists them");
}

static void on_skipped(void *user, enum loss loss, const char *reason, const struct place *place) {
  struct visit *visit = user;
  struct harvest *harvest = visit->harvest;
  harvest->skipped++;
  harvest->failed += loss == LOSS_DAMAGE && !visit->may_hold_fragments;
  if (++visit->skips > FEW_SKIPS && !harvest->is_verbose)
    return;
  char *text = format_string("%s%s%sat byte %" PRIu64 ": %s", *place->entry ? "entry " : "",
                             place->entry, *place->entry ? " " : "", place->offset, reason);
  print_skip(harvest, visit->path, text);
  free(text);
}

static bool on_found(void *user, const struct found_module *module, const struct place *place) {
  struct visit *visit = user;
  json_t *origin = must(json_object());
  set_text(origin, "source", visit->source);
  set_integer(origin, "offset", (int64_t)place->offset);
  if (*place->entry)
    set_text(origin, "entry", place->entry);
  json_t *origins = must(json_pack("[o]", origin));
  visit->is_stored = depot_add(visit->harvest->depot, module, origins, visit->error);
  visit->modules += visit->is_stored;
  json_decref(origins);
  return visit->is_stored;
}

// ---- Files ----

static bool is_compressed(struct window *window) {
  static const char *const signatures[] = {"\x1f\x8b", "PK\x03\x04", "\x28\xb5\x2f\xfd",
                                           "\3757zXZ", "7z\xbc\xaf", "BZh"};
  for (size_t i = 0; i < COUNT_OF(signatures); i++)
    if (window_starts_with(window, signatures[i], strlen(signatures[i])))
      return true;
  return false;
}

// Binary files have names such as x.mesh too. UTF-16 counts, so that it gets its own message.
static bool is_glsl(const char *path, struct window *window) {
  return input_kind_of(path) == INPUT_GLSL && window_fill(window, 1) &&
         (!memchr(window->data, '\0', window->size) || window_starts_with(window, "\xff\xfe", 2) ||
          window_starts_with(window, "\xfe\xff", 2));
}

static void read_glsl(struct visit *visit) {
  struct bytes bytes = {0};
  struct error error;
  enum input_status status = input_load(visit->path, visit->root, &bytes, &error);
  struct window window = window_on_memory(bytes.data, bytes.size);
  struct found_module module;
  if (status == INPUT_INCLUDE)
    pass_over(visit->harvest, visit->path, visit->root, error.text);
  else if (status == INPUT_LOADED && scan_one_module(&window, &module, &error))
    on_found(visit, &module, &(struct place){0});
  else
    fail(visit->harvest, visit->path, error.text);
  bytes_free(&bytes);
}

// Leaves in `absence` what to say if the file gives nothing.
static void search(struct visit *visit, struct window *window, struct error *absence) {
  struct finder finder = {visit, on_found, on_skipped};
  if (fossilize_is_at_archive(window)) {
    uint64_t others = fossilize_read(window, &finder);
    error_format(absence, "a Fossilize archive with no shader module (other entries: %" PRIu64 ")",
                 others);
    return;
  }
  const char *hint = !window_fill(window, 1) ? "; it is empty"
                     : is_compressed(window) ? "; it is compressed, so unpack it first"
                                             : "";
  visit->may_hold_fragments =
      !scan_is_at_magic(window) && input_kind_of(visit->path) != INPUT_SPIRV;
  uint64_t strays = scan_for_modules(window, &finder);
  error_format(absence, "no SPIR-V module in it%s", hint);
  if (strays)
    error_format(absence, "%s (magic numbers with no header: %" PRIu64 ")", absence->text, strays);
}

static void read_binary(struct visit *visit, struct window *window) {
  struct harvest *harvest = visit->harvest;
  size_t failed = harvest->failed;
  struct error absence;
  search(visit, window, &absence);
  if (visit->skips > FEW_SKIPS && !harvest->is_verbose) {
    struct error rest;
    error_format(&rest, "%zu more; --verbose lists them", visit->skips - FEW_SKIPS);
    print_skip(harvest, visit->path, rest.text);
  }
  bool is_meant = input_kind_of(visit->path) == INPUT_SPIRV;
  if (window->fault)
    fail(harvest, visit->path, strerror(window->fault));
  else if (!visit->modules && visit->is_stored && harvest->failed == failed)
    pass_over(harvest, visit->path, is_meant ? NULL : visit->root, absence.text);
}

static bool read_file(struct harvest *harvest, const char *path, const char *root,
                      struct error *error) {
  // Without O_NONBLOCK, a pipe that nobody writes to would never open.
  bool is_input = strcmp(path, "-") == 0;
  int descriptor = is_input ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) {
    fail(harvest, path, strerror(errno));
    return true;
  }
  fcntl(descriptor, F_SETFL, 0);
  char *real_path = is_input ? NULL : realpath(path, NULL);
  struct visit visit = {
      harvest,           path,          root, real_path ? real_path : must(strdup(path)),
      .is_stored = true, .error = error};
  struct window window = window_on_file(descriptor);
  if (is_glsl(path, &window))
    read_glsl(&visit);
  else
    read_binary(&visit, &window);
  harvest->files += visit.modules > 0;
  harvest->modules += visit.modules;
  window_free(&window);
  free(visit.source);
  close(descriptor);
  return visit.is_stored;
}

// ---- Folders ----

static bool is_first_visit(json_t *seen, const struct stat *status) {
  char *key = format_string("%ju %ju", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
  bool is_first = !json_object_get(seen, key);
  json_object_set_new(seen, key, json_null());
  free(key);
  return is_first;
}

// Null for a file or a folder to read.
static const char *reason_to_pass(const FTSENT *entry, json_t *seen) {
  if (entry->fts_level > 0 && entry->fts_name[0] == '.')
    return "it is hidden; name it to import it";
  switch (entry->fts_info) {
  case FTS_D:
  case FTS_DC:
    return is_first_visit(seen, entry->fts_statp) || entry->fts_level == 0
               ? NULL
               : "the folder has been read by another path, or is the output";
  case FTS_SLNONE:
    return "a link that leads nowhere";
  case FTS_DEFAULT:
    return "a pipe, a socket or a device";
  default:
    return NULL;
  }
}

static int by_name(const FTSENT **left, const FTSENT **right) {
  return strcmp((*left)->fts_name, (*right)->fts_name);
}

static bool read_folder(struct harvest *harvest, const char *root, struct error *error) {
  json_t *seen = must(json_object());
  struct stat status;
  const char *const outputs[] = {harvest->output, harvest->depot->folder};
  for (size_t i = 0; i < COUNT_OF(outputs); i++)
    if (stat(outputs[i], &status) == 0)
      is_first_visit(seen, &status);
  FTS *tree = must(fts_open((char *[]){(char *)root, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name));
  bool good = true;
  for (FTSENT *entry; good && (entry = fts_read(tree));) {
    int kind = entry->fts_info;
    const char *reason = kind == FTS_DP ? NULL : reason_to_pass(entry, seen);
    if (reason) {
      pass_over(harvest, entry->fts_path, root, reason);
      fts_set(tree, entry, FTS_SKIP);
    } else if (kind == FTS_F) {
      good = read_file(harvest, entry->fts_path, root, error);
    } else if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS) {
      fail(harvest, entry->fts_path, strerror(entry->fts_errno));
    }
  }
  fts_close(tree);
  json_decref(seen);
  return good;
}

bool harvest_source(struct harvest *harvest, const char *source, struct error *error) {
  struct stat status;
  if (strcmp(source, "-") == 0 || stat(source, &status) != 0 || S_ISREG(status.st_mode) ||
      S_ISFIFO(status.st_mode))
    return read_file(harvest, source, NULL, error);
  if (S_ISDIR(status.st_mode))
    return read_folder(harvest, source, error);
  fail(harvest, source, "a socket or a device");
  return true;
}
