// Counts the sample under Callgrind, an entrant at a time. Valgrind may not run a library that the
// processor does, so such an entrant keeps its times and only goes without counts.
#include <string.h>

#include "bench/allocators/stages.h"
#include "bench/count/count.h"
#include "bench/support/progress.h"

struct counting {
  const struct contest *contest;
  size_t index; // of the entrant
  json_t *replies;
  struct error failure; // empty if there is none
};

static bool load(void *user, size_t i, struct bytes *module) {
  const struct counting *counting = user;
  const struct sample *sample = &counting->contest->sample;
  const struct roster *roster = counting->contest->roster;
  progress_show(stderr, counting->index * sample->count + i, roster->count * sample->count,
                get_text(roster->entrants[counting->index].record, "name"));
  bytes_append(module, sample->modules[i].data, sample->modules[i].size);
  return !*counting->failure.text;
}

static void done(void *user, size_t i, const json_t *reply) {
  struct counting *counting = user;
  json_array_append_new(counting->replies, json_deep_copy(reply));
  if (!reply_is_ok(reply))
    error_format(&counting->failure, "under Callgrind, %s: %s",
                 get_text(json_array_get(counting->contest->sample.descriptions, i), "name"),
                 get_text(reply, "message"));
}

static void add_counts(json_t *record, const json_t *counts) {
  add_field(record, counts, "instructions");
  if (!json_object_get(record, "simulated"))
    json_object_set_new(record, "simulated", json_object());
  json_t *simulated = json_object_get(counts, "simulated");
  for (void *at = json_object_iter(simulated); at; at = json_object_iter_next(simulated, at))
    add_field(json_object_get(record, "simulated"), simulated, json_object_iter_key(at));
}

// The proof of a counted run is in its profile: code of the library ran within the passes.
static bool shows_library(const struct entrant *entrant, const json_t *summary) {
  if (!entrant->launch.strategy.library)
    return true;
  const char *path = get_text(json_object_get(entrant->record, "proof"), "malloc_object");
  const char *file = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
  if (!strstr(file, ".so")) // a profile knows a library by that
    return true;
  FOR_EACH (pass, json_object_get(summary, "passes"))
    if (find_row(json_object_get(pass, "files"), file))
      return true;
  return false;
}

static bool count_entrant(struct contest *contest, size_t index, struct error *error) {
  struct entrant *entrant = &contest->roster->entrants[index];
  struct count_settings settings = {.worker = entrant->launch.worker,
                                    .configuration = entrant->launch.configuration,
                                    .timeout_seconds = contest->settings->timeout_seconds,
                                    .jobs = contest->settings->jobs,
                                    .simulate = true,
                                    .environment = entrant->launch.count_environment};
  struct counting counting = {contest, index, must(json_array()), {""}};
  struct count_job job = {contest->sample.count, &counting, load, done};
  json_t *summary = count_modules(&settings, &job, error);
  bool good = summary &&
              (!*counting.failure.text || FAIL_WITH(error, "%s", counting.failure.text)) &&
              (shows_library(entrant, summary) ||
               FAIL_WITH(error, "Callgrind's profile shows no code of its library"));
  FOR_EACH (reply, good ? counting.replies : NULL) {
    add_counts(entrant->record, reply);
    add_field(entrant->record, reply, "driver_instructions");
    FOR_EACH (pass, json_object_get(reply, "passes"))
      add_counts(entrant_pass(entrant, get_text(pass, "name")), pass);
  }
  copy_field(contest->document, summary, "counter");
  json_decref(summary);
  json_decref(counting.replies);
  return good;
}

bool stage_counts(struct contest *contest, struct error *error) {
  for (size_t i = 0; i < contest->roster->count; i++) {
    struct entrant *entrant = &contest->roster->entrants[i];
    if (!entrant_is_in(entrant) || count_entrant(contest, i, error))
      continue;
    if (i == 0)
      return FAIL_WITH(error, "%s; --no-counts goes without counts", error->text);
    set_text(entrant->record, "count_error", error->text);
  }
  return true;
}
