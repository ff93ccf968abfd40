// `sinter-bench run`.
#include "bench/measure/run.h"

#include <stdlib.h>

#include "bench/cli/command.h"
#include "bench/corpus/survey.h"
#include "bench/layout/pahole.h"
#include "bench/report/report.h"
#include "bench/support/files.h"

struct run_settings {
  const char *target;
  bool optimise;
  const char *passes;
  const char *out;
  const char *trace;
  const char *worker;
  int repetitions;
  int top;
  double timeout_seconds;
  FILE *report;
};

// A late fault costs only its own part: the report and the files still get all the rest.
static enum exit_status measure(const struct run_settings *settings, const struct corpus *corpus,
                                struct worker *worker) {
  struct trace trace = trace_create();
  struct shader_meter meter = {worker, settings->repetitions, settings->trace ? &trace : NULL};
  json_t *run = run_measure(corpus, &meter);
  enum exit_status status = survey_exit_status(json_object_get(run, "corpus"));
  struct error error;
  bool has_structs = run_add_structs(run, worker->argv[0], &error);
  report_run(&(struct page){settings->report, false}, run, (size_t)settings->top);
  if (!has_structs)
    status = give_up(&error);
  if (!json_save(run, settings->out, &error))
    status = give_up(&error);
  if (!json_save(trace.document, settings->trace, &error))
    status = give_up(&error);
  json_decref(trace.document);
  json_decref(run);
  return status;
}

static enum exit_status set_up_and_measure(struct run_settings *settings, struct operands paths) {
  // With no slash in it, the worker would be looked up in PATH, where pahole does not look.
  char *program = !settings->worker ? installed_path("libexec/sinter/sinter-worker")
                                    : format_string("%s%s", *settings->worker == '/' ? "" : "./",
                                                    settings->worker);
  json_t *configuration = must(json_pack("{s:b}", "optimise", settings->optimise));
  set_text(configuration, "target", settings->target);
  if (settings->passes)
    set_text(configuration, "passes", settings->passes);
  struct worker worker = {.argv = (const char *[]){program, NULL},
                          .configuration = configuration,
                          .timeout_seconds = settings->timeout_seconds};
  struct corpus corpus = {0};
  struct error error;
  bool ready = command_plan_outputs(settings->out, settings->trace, &settings->report, &error) &&
               pahole_require(&error) && worker_open(&worker, &error) &&
               corpus_open(&corpus, paths.items, paths.count, &error);
  enum exit_status status = ready ? measure(settings, &corpus, &worker) : give_up(&error);
  corpus_close(&corpus);
  worker_close(&worker);
  json_decref(configuration);
  free(program);
  return status;
}

static enum exit_status run_main(const struct command *command, int argc, char **argv) {
  struct run_settings settings = {
      .target = "spirv", .optimise = true, .repetitions = 15, .top = 10, .timeout_seconds = 10};
  const struct cli_option options[] = {
      {"--target", "T", "the target to compile for (spirv)", .text = &settings.target},
      {"-O", NULL, "optimise (the default)", .flag = &settings.optimise},
      {"-O0", NULL, "do not optimise", .flag = &settings.optimise, .clears = true},
      {"--passes", "A,B", "run these passes in place of the optimiser", .text = &settings.passes},
      {"--out", "FILE", "also write a run file, in JSON", .text = &settings.out},
      {"--trace", "FILE", "also write a Chrome trace, for Perfetto", .text = &settings.trace},
      {"--repetitions", "N", "timed compiles of each shader (15)", .count = &settings.repetitions},
      {"--top", "N", "how many slow shaders to list (10)", .count = &settings.top},
      {"--timeout", "SECONDS", "when one compile counts as hung (10)",
       .seconds = &settings.timeout_seconds},
      {"--worker", "FILE", "measure another build's sinter-worker", .text = &settings.worker},
      {0},
  };
  struct operands paths;
  enum exit_status status = EXIT_FINE;
  if (!command_parse(command, options, argc, argv, &paths, &status))
    return status;
  return set_up_and_measure(&settings, paths);
}

const struct command run_command = {
    .name = "run",
    .operands = "[CORPUS...]",
    .summary = "Measures time, memory and structs, pass by pass.",
    .details = "A CORPUS is a SPIR-V or GLSL file, or a folder of them; the default is built in.",
    .example = "my-game/shaders --out run.json --trace trace.json",
    .main = run_main,
};
