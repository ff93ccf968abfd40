// The cache of runs. An entry is one file: the hash of the rest, a newline, and the run as JSON.
#include "bench/revision/results.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/revision/key.h"
#include "bench/support/files.h"

#define SEAL_SIZE sizeof(struct hash)

// The C library's routines are counted with the worker's, and it picks them by processor.
static void add_machine(struct bytes *key) {
  Dl_info library;
  if (dladdr(gnu_get_libc_version(), &library))
    key_add_file(key, library.dli_fname);
  struct bytes processors = {0};
  struct error ignored;
  file_read("/proc/cpuinfo", SIZE_MAX, &processors, &ignored);
  static const char *const fields[] = {"\nmodel name", "\nflags", "\nCPU part", "\nFeatures"};
  for (size_t i = 0; processors.data && i < COUNT_OF(fields); i++) {
    const char *line = strstr(processors.data, fields[i]);
    if (line)
      bytes_append(key, line, 1 + strcspn(line + 1, "\n"));
  }
  bytes_free(&processors);
}

static struct hash name_entry(const struct build *build, const struct run_request *request,
                              const struct snapshot *snapshot) {
  struct bytes key = {0};
  key_add(&key, build->hash.text);
  key_add(&key, snapshot->hash.text);
  json_t *description = run_request_describe(request);
  char *text = must(json_dumps(description, JSON_SORT_KEYS));
  key_add(&key, text);
  free(text);
  json_decref(description);
  key_add_file(&key, "/proc/self/exe");
  key_add_version(&key, "pahole");
  if (request->counts)
    key_add_version(&key, "valgrind");
  add_machine(&key);
  struct hash hash = hash_of(key.data, key.size);
  bytes_free(&key);
  return hash;
}

static json_t *load_entry(const char *path) {
  struct bytes entry = {0};
  struct error ignored;
  json_t *run = NULL;
  if (file_read(path, SIZE_MAX, &entry, &ignored) && entry.size > SEAL_SIZE) {
    const char *body = entry.data + SEAL_SIZE;
    size_t size = entry.size - SEAL_SIZE;
    if (memcmp(entry.data, hash_of(body, size).text, SEAL_SIZE - 1) == 0)
      run = json_loadb(body, size, 0, NULL);
  }
  bytes_free(&entry);
  if (run)
    cache_touch(path);
  return run;
}

// A run that cannot be kept is still a good run.
static void store_entry(const char *path, const json_t *run) {
  char *body = must(json_dumps(run, JSON_COMPACT));
  char *entry = format_string("%s\n%s", hash_of(body, strlen(body)).text, body);
  struct error error;
  if (!file_write(path, entry, strlen(entry), &error))
    complain("%s; this result will be measured again next time", error.text);
  free(entry);
  free(body);
  cache_trim(NULL);
}

// A hang or a crash may be the doing of a busy machine, or of Ctrl-C.
static bool has_accident(const json_t *records) {
  FOR_EACH (record, records) {
    if (has_text(record, "status", "hung") || has_text(record, "status", "crashed"))
      return true;
  }
  return false;
}

static bool is_repeatable(const json_t *run) {
  return !has_accident(json_object_get(run, "shaders")) &&
         !has_accident(json_object_get(run, "growth")) && !json_object_get(run, "structs_error");
}

// A cached run may come from another revision, even one with other flags, that has this worker.
static void describe_build(json_t *run, const struct revision *revision,
                           const struct build *build) {
  char *path = path_beside(build->worker, "../../share/sinter/build.json");
  json_t *stated = json_load_file(path, 0, NULL);
  json_t *record = must(json_object());
  json_object_update(record, stated);
  set_text(record, "revision", *revision->commit ? revision->commit : "unknown");
  json_object_set_new(record, "dirty", json_boolean(revision->is_dirty));
  set_text(record, "subject", revision->subject ? revision->subject : "");
  set_text(record, "sha256", build->hash.text);
  json_object_set_new(run, "build", record);
  json_decref(stated);
  free(path);
}

json_t *results_take(const struct revision *revision, const struct build *build,
                     const struct run_request *request, const struct snapshot *snapshot,
                     bool use_cache, struct error *error) {
  char *folder = cache_folder("results", error);
  if (!folder)
    return NULL;
  struct run_request own = *request;
  own.worker = build->worker;
  char *path = format_string("%s/%.32s", folder, name_entry(build, &own, snapshot).text);
  json_t *run = use_cache && !own.trace ? load_entry(path) : NULL;
  if (!run) {
    fprintf(stderr, "measuring %s for %s...\n", revision_label(revision).text, own.target);
    run = run_take(&own, &snapshot->corpus, error);
    if (run && is_repeatable(run))
      store_entry(path, run);
  }
  if (run)
    describe_build(run, revision, build);
  free(path);
  free(folder);
  return run;
}

enum build_outcome results_prepare(struct repository *repository, const struct revision *revision,
                                   struct build *build, json_t **targets, struct error *error) {
  enum build_outcome outcome = revision_build(repository, revision, build, error);
  *targets = outcome == BUILD_DONE ? worker_targets(build->worker, error) : NULL;
  if (outcome != BUILD_DONE || *targets)
    return outcome;
  error_format(error, "%s does not build a worker that starts: %s", revision_label(revision).text,
               error->text);
  return BUILD_FAILED;
}
