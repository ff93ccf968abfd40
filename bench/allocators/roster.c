// Chooses and names the entrants, and keeps the account of those that fail.
#include "bench/allocators/roster.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "bench/support/progress.h"
#include "bench/support/text.h"

enum { MOST_LIBRARIES = 16, LONGEST_NAME = 24 };

static bool is_taken(const struct roster *roster, const char *name) {
  for (size_t i = 0; i < roster->count; i++)
    if (strcmp(roster->entrants[i].name, name) == 0)
      return true;
  return strategy_named(name) != NULL;
}

// "mimalloc" for "/usr/lib/libmimalloc.so.2", and "mimalloc-2" if that is taken.
static char *name_library(const struct roster *roster, const char *path) {
  const char *file = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
  if (strncmp(file, "lib", 3) == 0 && file[3] && file[3] != '.')
    file += 3;
  const char *suffix = strstr(file, ".so");
  int length = (int)(suffix && suffix != file ? (size_t)(suffix - file) : strlen(file));
  char *name = format_string("%.*s", length, file);
  for (int number = 2; is_taken(roster, name); number++) {
    free(name);
    name = format_string("%.*s-%d", length, file, number);
  }
  return name;
}

// Takes over `name`.
static struct entrant *enrol(struct roster *roster, char *name, bool is_guest) {
  struct entrant *entrant = &roster->entrants[roster->count++];
  *entrant = (struct entrant){.record = must(json_object()), .is_guest = is_guest};
  entrant->name = name;
  set_text(entrant->record, "name", name);
  set_text(entrant->record, "status", "ok");
  return entrant;
}

static bool prepare(struct entrant *entrant, const struct strategy *strategy, const char *libexec,
                    const json_t *configuration, struct error *error) {
  json_object_set_new(entrant->record, "through_table",
                      json_boolean(strcmp(strategy->allocator, "arena") != 0));
  set_text(entrant->record, "about", strategy->summary);
  return strategy_prepare(&entrant->launch, strategy, libexec, configuration, error);
}

// A path may hold '=' too, so the whole argument is tried as a file first.
static struct entrant *enrol_library(struct roster *roster, const char *argument, const char **path,
                                     struct error *error) {
  struct stat file;
  size_t length = strcspn(argument, "=/");
  bool is_named = argument[length] == '=' && stat(argument, &file) != 0;
  *path = is_named ? argument + length + 1 : argument;
  char *name = is_named ? must(strndup(argument, length)) : name_library(roster, argument);
  if (!**path || (stat(*path, &file) == 0 && !S_ISREG(file.st_mode)))
    error_format(error, "--with takes [NAME=]LIBRARY, and '%s' is not a file", *path);
  else if (!*name || (is_named && text_width(name) > LONGEST_NAME))
    error_format(error, "--with %s: a name has 1 to %d characters", argument, LONGEST_NAME);
  else if (is_taken(roster, name))
    error_format(error, "--with %s: the name %s is taken; choose another", argument, name);
  else
    return enrol(roster, name, true);
  free(name);
  return NULL;
}

// The names in a list with commas, without the spaces around them.
static json_t *split_names(const char *only) {
  json_t *names = must(json_array());
  for (const char *rest = only; rest && *(rest += strspn(rest, ", "));) {
    size_t length = strcspn(rest, ",");
    const char *start = rest;
    rest += length;
    while (start[length - 1] == ' ')
      length--;
    append_printable(names, must(strndup(start, length)));
  }
  return names;
}

static bool is_listed(const json_t *names, const char *name) {
  FOR_EACH (listed, names)
    if (strcasecmp(json_string_value(listed), name) == 0)
      return true;
  return false;
}

static bool check_names(const struct roster *roster, const json_t *names, struct error *error) {
  FOR_EACH (name, names) {
    bool is_known = false;
    for (size_t i = 0; i < roster->count; i++)
      is_known |= strcasecmp(json_string_value(name), roster->entrants[i].name) == 0;
    if (is_known)
      continue;
    error_format(error, "--only: no strategy is called '%s'; there are", json_string_value(name));
    for (size_t i = 0; strategy_at(i); i++)
      error_format(error, "%s %s,", error->text, strategy_at(i)->name);
    return FAIL_WITH(error, "%s and any other through --with", error->text);
  }
  return true;
}

bool roster_make(struct roster *roster, const char *only, const struct text_list *libraries,
                 const char *libexec, const json_t *configuration, struct error *error) {
  size_t built_in = 0;
  while (strategy_at(built_in))
    built_in++;
  *roster = (struct roster){allocate(built_in + libraries->count, sizeof *roster->entrants), 0};
  if (libraries->count > MOST_LIBRARIES)
    return FAIL_WITH(error, "--with takes at most %d libraries in one run", MOST_LIBRARIES);
  json_t *names = split_names(only);
  bool good = true;
  for (size_t i = 0; good && i < built_in; i++) {
    const char *name = strategy_at(i)->name;
    if (!only || is_listed(names, name) || i == 0 || strcmp(name, "control") == 0 ||
        (libraries->count && strcmp(name, "malloc") == 0))
      good = prepare(enrol(roster, must(strdup(name)), false), strategy_at(i), libexec,
                     configuration, error);
  }
  for (size_t i = 0; good && i < libraries->count; i++) {
    const char *path = NULL;
    struct entrant *entrant = enrol_library(roster, libraries->items[i], &path, error);
    struct strategy strategy = strategy_with_library(entrant ? entrant->name : "", path);
    good = entrant && prepare(entrant, &strategy, libexec, configuration, error);
  }
  good = good && check_names(roster, names, error);
  json_decref(names);
  return good;
}

void roster_free(struct roster *roster) {
  for (size_t i = 0; i < roster->count; i++) {
    strategy_launch_free(&roster->entrants[i].launch);
    json_decref(roster->entrants[i].record);
    free(roster->entrants[i].name);
  }
  free(roster->entrants);
  *roster = (struct roster){0};
}

// ---- Entrants ----

bool entrant_is_in(const struct entrant *entrant) {
  return has_text(entrant->record, "status", "ok");
}

bool entrant_fail(struct entrant *entrant, const char *status, const char *format, ...) {
  struct error cause;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause.text, sizeof cause.text, format, arguments);
  va_end(arguments);
  set_text(entrant->record, "status", status);
  set_text(entrant->record, "message", cause.text);
  progress_clear(stderr);
  complain("FAILED: %s: %s", get_text(entrant->record, "name"),
           get_text(entrant->record, "message"));
  return false;
}

bool entrant_accept(struct entrant *entrant, const json_t *reply, const char *doing) {
  return reply_is_ok(reply) ||
         entrant_fail(entrant, "failed", "%s: %s", doing, get_text(reply, "message"));
}

static void describe_proof(json_t *proof) {
  struct label bytes = bytes_label(get_number(proof, "node_bytes"));
  const char *object = get_text(proof, "malloc_object");
  const char *file = strrchr(object, '/') ? strrchr(object, '/') + 1 : object;
  char *text =
      has_text(proof, "backing", "none")
          ? format_string("heap \"%s\"; no node from malloc", get_text(proof, "allocator"))
          : format_string(
                "heap \"%s\"; %s of nodes in %s of %s", get_text(proof, "allocator"), bytes.text,
                plural_label((size_t)get_integer(proof, "malloc_blocks"), "block").text, file);
  set_text(proof, "text", text);
  free(text);
}

bool entrant_prove(struct entrant *entrant, struct worker *worker) {
  struct error error;
  json_t *proof = strategy_prove(&entrant->launch, worker, &error);
  if (!proof) {
    bool lacks_jemalloc = !entrant->is_guest && entrant->launch.strategy.library;
    // The cause starts with "NAME: ".
    size_t prefix = strnlen(error.text, strlen(entrant->name) + 2);
    return entrant_fail(
        entrant, "unproven", "%s%s", error.text + prefix,
        lacks_jemalloc ? "; install the Debian package libjemalloc2, or go without it by --only"
                       : "");
  }
  set_integer(entrant->record, "proofs", get_integer(entrant->record, "proofs") + 1);
  if (!json_object_get(entrant->record, "proof")) {
    json_object_del(proof, "status");
    describe_proof(proof);
    json_object_set(entrant->record, "proof", proof);
    if (entrant->is_guest)
      set_text(entrant->record, "library", get_text(proof, "malloc_object"));
  }
  json_decref(proof);
  return true;
}

bool entrant_start(struct entrant *entrant, struct worker *worker, double timeout_seconds) {
  *worker = (struct worker){.argv = entrant->launch.argv,
                            .configuration = entrant->launch.configuration,
                            .timeout_seconds = timeout_seconds};
  struct error error;
  if (worker_open(worker, &error))
    return true;
  // The client's message may start with argv[0], which here is only a wrapper.
  const char *cause = strstr(error.text, "the worker");
  return entrant_fail(entrant, "failed", "%s", cause ? cause : error.text);
}
