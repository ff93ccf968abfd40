// Everything that can be refused quickly is, before the first build. Clocks come last, when nothing
// of ours is running.
#include "bench/compare/contest.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/clocks/clocks.h"
#include "bench/compare/change.h"
#include "bench/compare/compare.h"
#include "bench/compare/contender.h"
#include "bench/layout/budgets.h"

struct contest {
  const struct contest_settings *settings;
  struct run_request request;
  struct repository repository;
  struct contender sides[SIDES];
  struct snapshot snapshot;
  struct thresholds thresholds;
  json_t *budgets;
  json_t *warnings; // those that concern no one target
  struct error *error;
};

static size_t count_revisions(const struct contest *contest) {
  return !contest->sides[BASE].stored + !contest->sides[NEW].stored;
}

#define WARN(contest, ...) append_printable((contest)->warnings, format_string(__VA_ARGS__))

// Run files need no repository, but one that is at hand gives the thresholds.
static bool open_sides(struct contest *contest) {
  const struct contest_settings *settings = contest->settings;
  if (!repository_open(&contest->repository, settings->repository, contest->error)) {
    for (enum side side = BASE; side < SIDES; side++)
      if (!contender_names_file(settings->names[side]))
        return FAIL_WITH(contest->error, "%s is not a run file, and cannot be a revision: %s",
                         settings->names[side], contest->error->text);
    if (settings->repository)
      return false;
  }
  for (enum side side = BASE; side < SIDES; side++)
    if (!contender_open(&contest->sides[side], settings->names[side], &contest->repository,
                        contest->error))
      return false;
  return true;
}

// NEW's thresholds apply, so that a change can allow its own cost; the report then says so.
static void warn_of_new_thresholds(struct contest *contest) {
  struct thresholds base;
  struct error ignored;
  if (!thresholds_choose(&base, NULL, &contest->repository, &contest->sides[BASE].revision,
                         &ignored))
    return;
#define X(name, value)                                                                             \
  if (contest->thresholds.name > base.name)                                                        \
    WARN(contest, "NEW raises the threshold " #name " from %g to %g", base.name,                   \
         contest->thresholds.name);
  THRESHOLDS(X)
#undef X
}

static bool choose_thresholds(struct contest *contest) {
  const char *path = contest->settings->thresholds;
  const struct contender *new = &contest->sides[NEW];
  if (!path && new->stored && contest->repository.root) {
    char *own = format_string("%s/" THRESHOLDS_PATH, contest->repository.root);
    bool good = thresholds_choose(&contest->thresholds, access(own, F_OK) == 0 ? own : NULL, NULL,
                                  NULL, contest->error);
    free(own);
    return good;
  }
  if (!thresholds_choose(&contest->thresholds, path, &contest->repository,
                         new->stored ? NULL : &new->revision, contest->error))
    return false;
  if (!path && count_revisions(contest) == SIDES)
    warn_of_new_thresholds(contest);
  return true;
}

// As with thresholds, the checkout's stand in for those of a run file.
static bool choose_budgets(struct contest *contest) {
  const struct contender *new = &contest->sides[NEW];
  const char *root = contest->repository.root;
  char *own = new->stored &&root ? format_string("%s/" BUDGETS_PATH, root) : NULL;
  const char *path = own && access(own, F_OK) == 0 ? own : NULL;
  contest->budgets =
      budgets_choose(contest->settings->budgets ? contest->settings->budgets : path,
                     &contest->repository, new->stored ? NULL : &new->revision, contest->error);
  free(own);
  return contest->budgets;
}

static void follow_run_file(struct contest *contest, const struct contender *contender) {
  const struct run_request *asked = &contest->settings->request;
  struct run_request *request = &contest->request;
  json_t *run = contender->stored;
  const json_t *options = json_object_get(run, "options");
  if (!asked->growth)
    json_object_del(run, "growth");
  request->optimise = get_flag(options, "optimise");
  request->passes = json_string_value(json_object_get(options, "passes"));
  request->growth = json_object_get(run, "growth");
  request->simulate = json_object_get(json_object_get(run, "total"), "simulated");
  const char *ignored = !asked->optimise && request->optimise                          ? "-O0"
                        : asked->passes && !has_text(options, "passes", asked->passes) ? "--passes"
                        : asked->simulate && !request->simulate ? "--simulate"
                                                                : NULL;
  if (ignored)
    WARN(contest, "%s is ignored: %s was run without it", ignored, contender->name);
}

// A mistyped path must not narrow the gate unnoticed.
static void warn_of_missing_paths(struct contest *contest) {
  for (size_t i = 0; i < contest->settings->corpus_count; i++) {
    const char *path = contest->settings->corpus[i];
    if (strcmp(path, "-") != 0 && access(path, R_OK) != 0)
      WARN(contest, "left out: %s: %s", path, strerror(errno));
  }
}

static bool prepare(struct contest *contest) {
  const struct contest_settings *settings = contest->settings;
  size_t revisions = count_revisions(contest);
  if (revisions && !run_require_tools(&(struct run_request){.counts = true}, contest->error))
    return false;
  if ((revisions || settings->corpus_count) &&
      !snapshot_open(&contest->snapshot, settings->corpus, settings->corpus_count, contest->error))
    return false;
  warn_of_missing_paths(contest);
  for (enum side side = BASE; side < SIDES; side++) {
    struct contender *contender = &contest->sides[side];
    if (contender->stored && settings->corpus_count)
      contender_restrict(contender, &contest->snapshot);
    if (contender->stored)
      follow_run_file(contest, contender);
    if (!contender_prepare(contender, &contest->repository, contest->error))
      return false;
  }
  return true;
}

static json_t *take_run(struct contest *contest, const struct contender *contender) {
  return contender->stored
             ? json_incref(contender->stored)
             : results_take(&contender->revision, &contender->build, &contest->request,
                            &contest->snapshot, contest->settings->uses_cache, contest->error);
}

static json_t *compare_target(struct contest *contest, const char *target) {
  if (!contender_has_target(&contest->sides[NEW], target))
    return compare_lost_target(target);
  contest->request.target = target;
  json_t *base = take_run(contest, &contest->sides[BASE]);
  json_t *new = base ? take_run(contest, &contest->sides[NEW]) : NULL;
  json_t *result =
      new ? compare_budgeted_runs(base, new, contest->budgets, &contest->thresholds) : NULL;
  json_decref(base);
  json_decref(new);
  return result;
}

// A run file holds one target, which says nothing of the others.
static bool wants_target(const struct contest *contest, const char *target) {
  const char *chosen = contest->settings->request.target;
  const struct contender *new = &contest->sides[NEW];
  return (!chosen || strcmp(chosen, target) == 0) &&
         (!new->stored || contender_has_target(new, target));
}

static bool compare_targets(struct contest *contest, json_t *results) {
  const struct contest_settings *settings = contest->settings;
  bool shares_target = false;
  FOR_EACH (name, contest->sides[BASE].targets) {
    if (!wants_target(contest, json_string_value(name)))
      continue;
    shares_target = true;
    json_t *result = compare_target(contest, json_string_value(name));
    if (!result)
      return false;
    if (!has_text(result, "verdict", "none"))
      json_array_append(results, result);
    else
      WARN(contest, "no shader compiles for %s on both sides", json_string_value(name));
    json_decref(result);
  }
  FOR_EACH (name, count_revisions(contest) == SIDES ? contest->sides[NEW].targets : NULL)
    if (!settings->request.target &&
        !contender_has_target(&contest->sides[BASE], json_string_value(name)))
      WARN(contest, "only NEW has the target %s", json_string_value(name));
  if (!shares_target && settings->request.target)
    return FAIL_WITH(contest->error, "%s and %s do not both have the target %s",
                     settings->names[BASE], settings->names[NEW], settings->request.target);
  return json_array_size(results) ||
         FAIL_WITH(contest->error, "nothing to compare: %s and %s have no %s in common",
                   settings->names[BASE], settings->names[NEW],
                   shares_target ? "compiled shader" : "target");
}

// Clocks are only evidence, so a fault in taking them costs a warning and leaves the verdict.
static void add_clocks(struct contest *contest, json_t *result, double seconds) {
  const struct run_request *request = &contest->request;
  struct clock_side sides[SIDES];
  for (enum side side = BASE; side < SIDES; side++)
    sides[side] =
        (struct clock_side){contest->sides[side].build.worker, contest->sides[side].build.sinter};
  struct clock_settings settings = {get_text(result, "target"), request->optimise, request->passes,
                                    request->timeout_seconds, seconds};
  json_t *clocks = json_object_get(result, "clocks");
  struct error error;
  if (json_object_set_new(clocks, "warm",
                          clocks_warm(sides, &settings, &contest->snapshot.corpus, &error)))
    WARN(contest, "no warm clocks: %s", error.text);
  if (json_object_set_new(clocks, "process",
                          clocks_process(sides, &settings, &contest->snapshot.corpus, &error)))
    WARN(contest, "no process clocks: %s", error.text);
}

static json_t *conclude(struct contest *contest, json_t *results) {
  double seconds = contest->settings->clock_seconds / (double)json_array_size(results);
  FOR_EACH (result, results)
    if (seconds == 0)
      json_object_clear(json_object_get(result, "clocks"));
    else if (count_revisions(contest) == SIDES && get_integer(result, "shared"))
      add_clocks(contest, result, seconds);
  char *labels[SIDES] = {contender_label(&contest->sides[BASE]),
                         contender_label(&contest->sides[NEW])};
  json_t *comparison = comparison_create(labels[BASE], labels[NEW], json_incref(results));
  for (enum side side = BASE; side < SIDES; side++)
    if (contest->sides[side].build.sinter)
      set_text(json_object_get(comparison, side == BASE ? "base" : "new"), "sinter",
               contest->sides[side].build.sinter);
  json_object_set(comparison, "warnings", contest->warnings);
  json_object_set_new(comparison, "thresholds", thresholds_describe(&contest->thresholds));
  free(labels[BASE]);
  free(labels[NEW]);
  return comparison;
}

json_t *contest_run(const struct contest_settings *settings, struct error *error) {
  struct contest contest = {.settings = settings,
                            .request = settings->request,
                            .warnings = must(json_array()),
                            .error = error};
  json_t *results = must(json_array());
  bool compared = open_sides(&contest) && choose_thresholds(&contest) && choose_budgets(&contest) &&
                  prepare(&contest) && compare_targets(&contest, results);
  json_t *comparison = compared ? conclude(&contest, results) : NULL;
  json_decref(results);
  json_decref(contest.budgets);
  json_decref(contest.warnings);
  snapshot_close(&contest.snapshot);
  contender_close(&contest.sides[BASE]);
  contender_close(&contest.sides[NEW]);
  repository_close(&contest.repository);
  return comparison;
}
