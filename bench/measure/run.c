// Puts a run's document together. All native work, clocks included, ends before counting starts,
// since counting takes every core.
#include "bench/measure/run.h"

#include <string.h>

#include "bench/corpus/survey.h"
#include "bench/layout/pahole.h"
#include "bench/measure/counts.h"
#include "bench/measure/probes.h"
#include "bench/measure/provenance.h"
#include "bench/measure/shader.h"
#include "bench/measure/summary.h"
#include "bench/support/process.h"

static bool add_struct(json_t *structs, const char *elf, const char *name, struct error *error) {
  struct struct_layout layout;
  if (!pahole_layout(elf, name, &layout, error))
    return false;
  json_t *row = named_row(structs, name);
  set_integer(row, "size", layout.size);
  set_integer(row, "members", layout.members);
  set_integer(row, "holes", layout.holes);
  set_integer(row, "hole_bytes", layout.hole_bytes);
  set_integer(row, "padding", layout.padding);
  set_integer(row, "unused_bits", layout.unused_bits);
  return true;
}

static bool add_structs(json_t *run, const char *worker_path, struct error *error) {
  static const char *const core[] = {"sn_instr", "sn_src", "sn_block", "sn_region"};
  json_t *structs = must(json_array());
  json_object_set_new(run, "structs", structs);
  for (size_t i = 0; i < COUNT_OF(core); i++)
    if (!add_struct(structs, worker_path, core[i], error))
      return false;
  // The library also counts things that are not structs, which get a row without a layout. pahole
  // would read the whole worker twice to find that out.
  struct error not_a_struct;
  FOR_EACH (node, json_object_get(run, "nodes"))
    if (strncmp(get_text(node, "name"), "sn_", strlen("sn_")) == 0 &&
        !find_row(structs, get_text(node, "name")))
      add_struct(structs, worker_path, get_text(node, "name"), &not_a_struct);
  return true;
}

static bool measure(json_t *run, const struct run_request *request, const struct corpus *corpus,
                    struct worker *worker, struct error *error) {
  struct shader_meter meter = {worker, request->repetitions, request->trace, request->folds};
  struct count_settings counter = {.worker = request->worker,
                                   .configuration = worker->configuration,
                                   .timeout_seconds = request->timeout_seconds,
                                   .jobs = request->jobs,
                                   .simulate = request->simulate};
  json_t *records = survey(corpus, measure_shader, &meter);
  json_t *profile = request->counts ? counts_add(&counter, corpus, records, error) : NULL;
  bool good = profile || !request->counts;
  json_t *shaders = in_name_order(records);
  summarise_run(run, shaders);
  counts_add_sources(run, profile);
  if (profile && request->growth)
    good = json_object_set_new(run, "growth", probes_take(worker, &counter, error)) == 0;
  struct error cause;
  if (good && !add_structs(run, request->worker, &cause))
    set_text(run, "structs_error", cause.text);
  json_object_set_new(run, "shaders", shaders);
  json_decref(profile);
  json_decref(records);
  return good;
}

bool run_require_tools(const struct run_request *request, struct error *error) {
  return (!request->counts || process_require("valgrind", "valgrind", error)) &&
         pahole_require(error);
}

json_t *run_take(const struct run_request *request, const struct corpus *corpus,
                 struct error *error) {
  json_t *configuration = run_configuration(request->target, request->optimise, request->passes);
  struct worker worker = {.argv = (const char *[]){request->worker, NULL},
                          .configuration = configuration,
                          .timeout_seconds = request->timeout_seconds};
  json_t *run = NULL;
  if (pahole_require(error) && worker_open(&worker, error)) {
    run = provenance_create(RUN_FORMAT, RUN_VERSION, &worker);
    set_integer(json_object_get(run, "options"), "repetitions", request->repetitions);
    if (!measure(run, request, corpus, &worker, error)) {
      json_decref(run);
      run = NULL;
    }
  }
  worker_close(&worker);
  json_decref(configuration);
  return run;
}

json_t *run_configuration(const char *target, bool optimise, const char *passes) {
  json_t *configuration = must(json_pack("{s:b}", "optimise", optimise));
  set_text(configuration, "target", target);
  if (passes)
    set_text(configuration, "passes", passes);
  return configuration;
}

json_t *run_request_describe(const struct run_request *request) {
  json_t *description = run_configuration(request->target, request->optimise, request->passes);
  set_integer(description, "repetitions", request->repetitions);
  set_number(description, "timeout_seconds", request->timeout_seconds);
  json_object_set_new(description, "counts", json_boolean(request->counts));
  json_object_set_new(description, "simulate", json_boolean(request->counts && request->simulate));
  json_object_set_new(description, "growth",
                      request->counts && request->growth ? probes_describe(request->target)
                                                         : json_false());
  return description;
}

json_t *worker_targets(const char *worker, struct error *error) {
  struct worker process = {.argv = (const char *[]){worker, NULL}};
  json_t *targets = NULL;
  if (worker_open(&process, error)) {
    json_t *listed = json_object_get(process.hello, "targets");
    if (json_is_array(listed))
      targets = json_incref(listed);
    else
      error_format(error, "%s names no targets in its greeting", worker);
  }
  worker_close(&process);
  return targets;
}
