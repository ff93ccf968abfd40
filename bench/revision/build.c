// The cache of builds. An entry is a small installed tree with a seal, the hash of its files. It is
// put together in a scratch folder, appears by rename, and is checked against the seal at each use.
#include "bench/revision/build.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/revision/arguments.h"
#include "bench/revision/key.h"
#include "bench/revision/workshop.h"
#include "bench/support/files.h"

#define WORKER_PLACE "libexec/sinter/sinter-worker"
#define SINTER_PLACE "bin/sinter"

struct plan {
  struct repository *repository;
  const struct revision *revision;
  const char *const *flags;
  struct arguments targets;
  struct arguments places; // of each target's file, from the prefix
  char *entry;
  char *log;
};

static bool list_products(struct plan *plan, const char *const *more, struct error *error) {
  arguments_add(&plan->targets,
                LIST("//bench/worker:sinter-worker", "//compiler/cli:sinter", "//:build.json"));
  arguments_add(&plan->places, LIST(WORKER_PLACE, SINTER_PLACE, "share/sinter/build.json"));
  for (; more && *more; more++) {
    const char *colon = strchr(*more, ':');
    if (strncmp(*more, "//", 2) != 0 || !colon || strchr(colon, '/'))
      return FAIL_WITH(error, "%s is not of the form //package:file", *more);
    arguments_add(&plan->targets, LIST(*more));
    arguments_take(&plan->places, format_string("libexec/sinter/%s", colon + 1));
  }
  return true;
}

static bool name_entry(struct plan *plan, struct error *error) {
  struct bytes key = {0};
  key_add(&key, plan->revision->tree);
  bool has_compiler = key_add_version(&key, "gcc") ||
                      FAIL_WITH(error, "cannot run gcc; install the Debian package gcc");
  key_add_version(&key, "ld");
  for (size_t i = 0; i < plan->targets.count; i++)
    key_add(&key, plan->targets.items[i]);
  for (const char *const *flag = plan->flags; flag && *flag; flag++)
    key_add(&key, *flag);
  struct hash hash = hash_of(key.data, key.size);
  bytes_free(&key);

  char *builds = has_compiler ? cache_folder("builds", error) : NULL;
  char *logs = builds ? cache_folder("logs", error) : NULL;
  if (logs) {
    plan->entry = format_string("%s/%.32s", builds, hash.text);
    plan->log = format_string("%s/%.16s.log", logs, hash.text);
  }
  free(builds);
  free(logs);
  return plan->entry != NULL;
}

static struct hash compute_seal(const struct plan *plan, const char *prefix) {
  struct bytes key = {0};
  for (size_t i = 0; i < plan->places.count; i++) {
    char *path = format_string("%s/%s", prefix, plan->places.items[i]);
    key_add(&key, access(path, X_OK) == 0 ? "program" : "data");
    key_add_file(&key, path);
    free(path);
  }
  struct hash seal = hash_of(key.data, key.size);
  bytes_free(&key);
  return seal;
}

static bool is_intact(const struct plan *plan) {
  char *path = format_string("%s/seal", plan->entry);
  struct bytes seal = {0};
  struct error ignored;
  bool intact = file_read(path, sizeof(struct hash), &seal, &ignored) &&
                strcmp(seal.data, compute_seal(plan, plan->entry).text) == 0;
  bytes_free(&seal);
  free(path);
  return intact;
}

// The shared lock keeps the entry from being evicted while the caller runs its programs.
static bool open_entry(const struct plan *plan, struct build *build) {
  int lock = cache_lock(plan->entry, LOCK_SH);
  if (lock < 0)
    return false;
  char *worker = format_string("%s/" WORKER_PLACE, plan->entry);
  struct bytes program = {0};
  struct error ignored;
  if (!is_intact(plan) || !file_read(worker, SIZE_MAX, &program, &ignored)) {
    free(worker);
    close(lock);
    return false;
  }
  cache_touch(plan->entry);
  *build = (struct build){.prefix = must(strdup(plan->entry)),
                          .worker = worker,
                          .sinter = format_string("%s/" SINTER_PLACE, plan->entry),
                          .hash = hash_of(program.data, program.size),
                          .was_cached = true,
                          .lock = lock};
  bytes_free(&program);
  return true;
}

static bool copy_product(const char *outputs, const char *target, const char *to,
                         struct error *error) {
  char *from = format_string("%s/%s", outputs, target + strlen("//"));
  *strrchr(from, ':') = '/';
  char *folder = path_beside(to, ".");
  struct bytes contents = {0};
  bool copied = (file_read(from, SIZE_MAX, &contents, error) ||
                 FAIL_WITH(error, "cannot read %s: %s", from, error->text)) &&
                cache_make_folders(folder, error) &&
                file_write(to, contents.data, contents.size, error) &&
                (access(from, X_OK) != 0 || chmod(to, 0755) == 0 ||
                 FAIL_WITH(error, "cannot write %s: %s", to, strerror(errno)));
  bytes_free(&contents);
  free(folder);
  free(from);
  return copied;
}

static bool assemble(const struct plan *plan, const char *outputs, const char *prefix,
                     struct error *error) {
  bool complete = true;
  for (size_t i = 0; complete && i < plan->targets.count; i++) {
    char *path = format_string("%s/%s", prefix, plan->places.items[i]);
    complete = copy_product(outputs, plan->targets.items[i], path, error);
    free(path);
  }
  struct hash seal = compute_seal(plan, prefix);
  char *path = format_string("%s/seal", prefix);
  complete = complete && file_write(path, seal.text, strlen(seal.text), error);
  free(path);
  return complete;
}

static bool publish(const struct plan *plan, const char *outputs, struct build *build,
                    struct error *error) {
  struct cache_scratch scratch;
  if (!cache_scratch_open(&scratch, error))
    return false;
  char *prefix = format_string("%s/prefix", scratch.path);
  bool assembled = assemble(plan, outputs, prefix, error);
  // Locked before it appears, or another command's eviction could take it at once.
  int lock = cache_lock(prefix, LOCK_SH);
  cache_remove(plan->entry);
  bool published =
      assembled && ((rename(prefix, plan->entry) == 0 && open_entry(plan, build)) ||
                    FAIL_WITH(error, "cannot write %s: %s", plan->entry, strerror(errno)));
  build->was_cached = false;
  if (lock >= 0)
    close(lock);
  free(prefix);
  cache_scratch_close(&scratch);
  return published;
}

static enum build_outcome make_entry(struct plan *plan, const struct workshop *workshop,
                                     struct build *build, struct error *error) {
  fprintf(stderr, "building %s%s...\n", revision_label(plan->revision).text,
          access(plan->entry, F_OK) == 0 ? " again, since its cached build is damaged" : "");
  struct arguments arguments = {0};
  arguments_add(&arguments, plan->flags);
  arguments_add(&arguments, arguments_list(&plan->targets));
  const struct work_order order = {plan->repository, plan->revision, arguments_list(&arguments),
                                   plan->flags, plan->log};
  char *outputs = NULL;
  enum build_outcome outcome = workshop_build(workshop, &order, &outputs, error);
  if (outcome == BUILD_DONE && !publish(plan, outputs, build, error))
    outcome = BUILD_BROKEN;
  if (outcome == BUILD_DONE) {
    unlink(plan->log);
    cache_trim(workshop->actions);
  }
  free(outputs);
  arguments_free(&arguments);
  return outcome;
}

static enum build_outcome find_or_make(struct plan *plan, struct build *build,
                                       struct error *error) {
  if (open_entry(plan, build))
    return BUILD_DONE;
  struct workshop workshop;
  enum build_outcome outcome = BUILD_BROKEN;
  // The command that we waited for may have built this very revision.
  if (workshop_enter(&workshop, error))
    outcome = open_entry(plan, build) ? BUILD_DONE : make_entry(plan, &workshop, build, error);
  workshop_leave(&workshop);
  return outcome;
}

enum build_outcome revision_build_with(struct repository *repository,
                                       const struct revision *revision,
                                       const struct build_extras *extras, struct build *build,
                                       struct error *error) {
  *build = (struct build){0};
  struct plan plan = {.repository = repository, .revision = revision, .flags = extras->flags};
  enum build_outcome outcome =
      list_products(&plan, extras->targets, error) && name_entry(&plan, error)
          ? find_or_make(&plan, build, error)
          : BUILD_BROKEN;
  if (outcome == BUILD_FAILED)
    error_format(error, "%s does not build: %s", revision_label(revision).text, error->text);
  if (outcome == BUILD_BROKEN)
    error_format(error, "cannot build %s: %s", revision_label(revision).text, error->text);
  arguments_free(&plan.targets);
  arguments_free(&plan.places);
  free(plan.entry);
  free(plan.log);
  return outcome;
}

enum build_outcome revision_build(struct repository *repository, const struct revision *revision,
                                  struct build *build, struct error *error) {
  return revision_build_with(repository, revision, &(struct build_extras){0}, build, error);
}

void build_free(struct build *build) {
  if (build->lock > 0)
    close(build->lock);
  free(build->prefix);
  free(build->worker);
  free(build->sinter);
  *build = (struct build){0};
}
