// Each side that is a build of ours is run, so that the prediction stands beside a measurement.
#include "bench/cli/structs_corpus.h"

#include <stdlib.h>

#include "bench/corpus/survey.h"
#include "bench/heat/heat.h"
#include "bench/layout/price.h"
#include "bench/measure/run.h"
#include "bench/support/files.h"

#define TARGET "spirv"
enum { TIMEOUT_SECONDS = 10, HEAT_TIMEOUT_SECONDS = 300 };

static json_t *take_run(const char *worker, const char *target, const struct corpus *corpus,
                        struct error *error) {
  struct run_request request = {
      .worker = worker, .target = target, .optimise = true, .timeout_seconds = TIMEOUT_SECONDS};
  return run_take(&request, corpus, error);
}

// The shaders of `run` that it and `other` both compiled; null if there is no run.
static json_t *shared_shaders(const json_t *run, const json_t *other) {
  json_t *shared = run ? must(json_array()) : NULL;
  FOR_EACH (shader, json_object_get(run, "shaders"))
    if (record_is_measured(shader) &&
        (!other ||
         record_is_measured(json_array_get(json_object_get(other, "shaders"), shader_index))))
      json_array_append(shared, shader);
  return shared;
}

static bool price_on(json_t *document, const struct structs_side sides[2],
                     const struct corpus *corpus, struct error *error) {
  char *installed = installed_path("libexec/sinter/sinter-worker");
  const char *workers[] = {sides[0].worker, sides[1].worker,
                           sides[0].worker || sides[1].worker ? NULL : installed};
  const char *target = price_target(sides[0].layouts, sides[1].layouts);
  json_t *runs[COUNT_OF(workers)] = {0};
  bool good = true;
  for (size_t i = 0; i < COUNT_OF(workers) && good; i++)
    if (workers[i])
      good = (runs[i] = take_run(workers[i], target, corpus, error));
  json_t *shaders[] = {shared_shaders(runs[0], runs[1]), shared_shaders(runs[1], runs[0]),
                       shared_shaders(runs[2], NULL)};
  if (good)
    price_add(document, &(struct priced_build){sides[0].layouts, shaders[0]},
              &(struct priced_build){sides[1].layouts, shaders[1]},
              &(struct priced_build){json_object_get(runs[2], "structs"), shaders[2]});
  for (size_t i = 0; i < COUNT_OF(workers); i++) {
    json_decref(shaders[i]);
    json_decref(runs[i]);
  }
  free(installed);
  return good &&
         (json_object_get(document, "prices") ||
          FAIL_WITH(error, "no shader of the corpus compiled; `sinter-bench run` says why"));
}

bool structs_price(json_t *document, struct structs_side base, struct structs_side new,
                   const char *corpus_path, struct error *error) {
  if (!price_applies(base.layouts, new.layouts))
    return true;
  struct corpus corpus;
  bool good = corpus_open(&corpus, &corpus_path, corpus_path != NULL, error) &&
              price_on(document, (struct structs_side[]){base, new}, &corpus, error);
  corpus_close(&corpus);
  return good;
}

bool structs_heat(json_t *document, const char *heat_worker, const char *corpus_path,
                  struct error *error) {
  json_t *configuration = run_configuration(TARGET, true, NULL);
  struct worker worker = {.argv = (const char *[]){heat_worker, NULL},
                          .configuration = configuration,
                          .timeout_seconds = HEAT_TIMEOUT_SECONDS};
  struct corpus corpus;
  json_t *records = corpus_open(&corpus, &corpus_path, corpus_path != NULL, error)
                        ? heat_add(json_object_get(document, "structs"), &worker, &corpus, error)
                        : NULL;
  bool good = records;
  if (good)
    json_object_set_new(document, "heat_corpus", survey_summarise(records));
  json_decref(records);
  json_decref(configuration);
  corpus_close(&corpus);
  return good;
}
