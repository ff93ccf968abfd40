// The stages in order: the cheap ones that can disqualify an entrant come first.
#include "bench/allocators/allocators.h"

#include "bench/allocators/stages.h"
#include "bench/allocators/verdict.h"
#include "bench/support/progress.h"

json_t *entrant_pass(const struct entrant *entrant, const char *name) {
  if (!json_object_get(entrant->record, "passes"))
    json_object_set_new(entrant->record, "passes", json_array());
  return named_row(json_object_get(entrant->record, "passes"), name);
}

// The figures of one that failed are of some shaders or rounds only, and would mislead.
static json_t *describe_entrant(const struct entrant *entrant) {
  static const char *const kept[] = {"name",          "status",  "message", "about",
                                     "through_table", "library", "proof"};
  if (entrant_is_in(entrant))
    return json_incref(entrant->record);
  json_t *record = must(json_object());
  for (size_t i = 0; i < COUNT_OF(kept); i++)
    copy_field(record, entrant->record, kept[i]);
  return record;
}

static void conclude(const struct contest *contest) {
  const struct sample *sample = &contest->sample;
  json_t *samples = must(json_object());
  set_integer(samples, "timed", (int64_t)sample->count);
  set_integer(samples, "counted", contest->settings->counts ? (int64_t)sample->count : 0);
  set_integer(samples, "cold", 1);
  set_integer(samples, "stream", (int64_t)sample->count);
  set_integer(samples, "rounds", contest->settings->rounds);
  set_integer(samples, "threads", contest->settings->threads);
  json_object_set_new(samples, "names", json_array());
  FOR_EACH (shader, sample->descriptions) {
    json_array_append(json_object_get(samples, "names"), json_object_get(shader, "name"));
    add_field(samples, shader, "body_instructions");
  }
  set_text(samples, "cold_name",
           get_text(json_array_get(sample->descriptions, sample->middle), "name"));
  json_object_set_new(contest->document, "samples", samples);

  json_t *strategies = must(json_array());
  for (size_t i = 0; i < contest->roster->count; i++)
    json_array_append_new(strategies, describe_entrant(&contest->roster->entrants[i]));
  set_text(contest->document, "baseline", contest->roster->entrants[0].name);
  json_object_set_new(contest->document, "strategies", strategies);
  allocators_judge(contest->document);
}

static bool check_baseline(const struct roster *roster, struct error *error) {
  return entrant_is_in(&roster->entrants[0]) ||
         FAIL_WITH(error, "nothing can be compared without %s", roster->entrants[0].name);
}

json_t *allocators_measure(struct roster *roster, const struct allocators_settings *settings,
                           const struct corpus *corpus, struct error *error) {
  struct contest contest = {.roster = roster, .settings = settings};
  bool good = stage_census(&contest, corpus, error) &&
              sample_take(&contest.sample, settings, corpus,
                          json_object_get(contest.document, "shaders"), error) &&
              check_baseline(roster, error) && stage_rounds(&contest, error);
  if (good)
    stage_endurance(&contest);
  good =
      good && check_baseline(roster, error) && (!settings->counts || stage_counts(&contest, error));
  progress_clear(stderr);
  if (good)
    conclude(&contest);
  sample_free(&contest.sample);
  if (good)
    return contest.document;
  json_decref(contest.document);
  return NULL;
}
