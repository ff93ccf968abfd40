// `compare`, when a side is a micro file.
#include "bench/compare/contest.h"

#include <stdlib.h>
#include <unistd.h>

#include "bench/compare/contender.h"
#include "bench/compare/thresholds.h"
#include "bench/micro/micro.h"

#define ADVICE "a micro file compares only with another, from `sinter-bench micro --out`"

// As for run files: those named, else those of the working tree at hand, else the defaults.
static bool choose_thresholds(const struct contest_settings *settings,
                              struct thresholds *thresholds, struct error *error) {
  struct repository repository = {0};
  bool has_repository = repository_open(&repository, settings->repository, error);
  char *own = has_repository ? format_string("%s/" THRESHOLDS_PATH, repository.root) : NULL;
  const char *path = settings->thresholds;
  if (!path && own && access(own, F_OK) == 0)
    path = own;
  bool fine = (has_repository || !settings->repository) &&
              thresholds_choose(thresholds, path, NULL, NULL, error);
  free(own);
  repository_close(&repository);
  return fine;
}

static json_t *load_side(const char *name, struct error *error) {
  if (!contender_names_file(name)) {
    error_format(error, "%s is not a file; " ADVICE, name);
    return NULL;
  }
  json_t *results = micro_file_load(name, error);
  if (!results && access(name, R_OK) == 0 && !micro_is_file(name))
    error_format(error, "%s; " ADVICE, error->text);
  return results;
}

json_t *micro_contest(const struct contest_settings *settings, struct error *error) {
  if (settings->corpus_count) {
    error_format(error, "micro files have no corpus; name only BASE and NEW");
    return NULL;
  }
  struct thresholds thresholds;
  json_t *base = load_side(settings->names[0], error);
  json_t *new = base ? load_side(settings->names[1], error) : NULL;
  json_t *comparison = NULL;
  if (new != NULL && choose_thresholds(settings, &thresholds, error))
    comparison = micro_compare(base, new, settings->names, thresholds.pass_percent, error);
  json_decref(base);
  json_decref(new);
  return comparison;
}
