// `sinter-bench run`.
#include "bench/measure/run.h"

#include <stdlib.h>

#include "bench/cli/command.h"
#include "bench/corpus/snapshot.h"
#include "bench/corpus/survey.h"
#include "bench/report/report.h"
#include "bench/support/files.h"
#include "bench/support/process.h"

enum { MOST_SHARDS = 100000 };

struct run_settings {
  struct run_request request;
  bool clocks;
  const char *shard;
  bool partial;
  long shard_index;
  long shard_count;
  const char *out;
  const char *trace;
  int top;
  FILE *report;
};

static bool parse_shard(struct run_settings *settings, struct error *error) {
  char *end = NULL;
  settings->shard_index = strtol(settings->shard, &end, 10);
  if (*end == '/')
    settings->shard_count = strtol(end + 1, &end, 10);
  return (!*end && settings->shard_index >= 1 && settings->shard_index <= settings->shard_count &&
          settings->shard_count <= MOST_SHARDS) ||
         FAIL_WITH(error, "--shard takes K/N, such as 2/8, with 1 <= K <= N <= %d, not '%s'",
                   MOST_SHARDS, settings->shard);
}

// Counts are a default that a machine may lack, unless another option rests on them.
static bool settle_request(struct run_settings *settings, struct error *error) {
  struct run_request *request = &settings->request;
  const char *dependant = request->simulate ? "--simulate" : request->growth ? "--growth" : NULL;
  if (dependant && !request->counts)
    return FAIL_WITH(error, "%s needs counts, so it cannot go with --no-counts", dependant);
  if (settings->trace && !settings->clocks)
    return FAIL_WITH(error, "--trace needs clocks, so it cannot go with --no-clocks");
  if (settings->partial && !settings->shard)
    return FAIL_WITH(error, "--partial needs --shard");
  if (!settings->clocks)
    request->repetitions = 0;
  if (!request->counts || process_require("valgrind", "valgrind", error))
    return true;
  if (dependant || settings->shard)
    return false;
  complain("%s; going on without instruction counts", error->text);
  request->counts = false;
  return true;
}

// What `merge` needs to know that two shards belong together. Narrows the corpus to the shard.
static json_t *choose_shard(const struct run_settings *settings, struct corpus *corpus) {
  int index = (int)settings->shard_index;
  int count = (int)settings->shard_count;
  json_t *shard = must(json_pack("{s:i, s:i, s:o}", "index", index, "count", count, "request",
                                 run_request_describe(&settings->request)));
  if (!settings->partial)
    set_text(shard, "names_sha256", corpus_hash_names(corpus).text);
  corpus_keep_shard(corpus, index, count);
  return shard;
}

static json_t *measure(const struct run_settings *settings, struct operands paths,
                       struct error *error) {
  struct run_request request = settings->request;
  request.growth &= settings->shard_index <= 1; // the probes are the same for every shard
  struct corpus corpus;
  bool opened = corpus_open(&corpus, paths.items, paths.count, error) ||
                (settings->partial && paths.count && corpus.count == 0);
  json_t *shard = settings->shard ? choose_shard(settings, &corpus) : NULL;
  struct snapshot snapshot = {0};
  json_t *run = opened && snapshot_take(&snapshot, &corpus, error)
                    ? run_take(&request, &snapshot.corpus, error)
                    : NULL;
  if (run && shard)
    json_object_set(run, "shard", shard);
  json_decref(shard);
  snapshot_close(&snapshot);
  corpus_close(&corpus);
  return run;
}

// A late fault costs only its own part: the report and the files still get all the rest.
static enum exit_status publish(const struct run_settings *settings, const json_t *run,
                                const struct trace *trace) {
  enum exit_status status = survey_exit_status(json_object_get(run, "corpus"));
  struct error error;
  report_run(&(struct page){settings->report, false}, run, (size_t)settings->top);
  if (json_object_get(run, "structs_error")) {
    complain("%s", get_text(run, "structs_error"));
    status = EXIT_BROKEN;
  }
  if (!json_save(run, settings->out, &error))
    status = give_up(&error);
  if (!json_save(trace->document, settings->trace, &error))
    status = give_up(&error);
  return status;
}

static enum exit_status set_up_and_measure(struct run_settings settings, struct operands paths) {
  // With no slash in it, the worker would be looked up in PATH, where pahole does not look.
  const char *given = settings.request.worker;
  char *program = given ? format_string("%s%s", *given == '/' ? "" : "./", given)
                        : installed_path("libexec/sinter/sinter-worker");
  struct trace trace = trace_create();
  settings.request.worker = program;
  settings.request.trace = settings.trace ? &trace : NULL;
  struct error error;
  bool ready = (!settings.shard || parse_shard(&settings, &error)) &&
               command_plan_outputs(settings.out, settings.trace, &settings.report, &error) &&
               command_spare_inputs(settings.out, paths.items, paths.count, &error) &&
               command_spare_inputs(settings.trace, paths.items, paths.count, &error) &&
               settle_request(&settings, &error);
  json_t *run = ready ? measure(&settings, paths, &error) : NULL;
  enum exit_status status = run ? publish(&settings, run, &trace) : give_up(&error);
  json_decref(run);
  json_decref(trace.document);
  free(program);
  return status;
}

static enum exit_status run_main(const struct command *command, int argc, char **argv) {
  struct run_settings settings = {.clocks = true, .top = 10};
  struct run_request *request = &settings.request;
  *request = (struct run_request){.target = "spirv",
                                  .optimise = true,
                                  .repetitions = 15,
                                  .counts = true,
                                  .folds = true,
                                  .timeout_seconds = 10};
  const struct cli_option options[] = {
      {"--target", "T", "the target to compile for (spirv)", .text = &request->target},
      {"-O", NULL, "optimise (the default)", .flag = &request->optimise},
      {"-O0", NULL, "do not optimise", .flag = &request->optimise, .clears = true},
      {"--passes", "A,B", "run these passes in place of the optimiser", .text = &request->passes},
      {"--out", "FILE", "also write a run file, in JSON", .text = &settings.out},
      {"--trace", "FILE", "also write a Chrome trace, for Perfetto", .text = &settings.trace},
      {"--no-counts", NULL, "do not count instructions, which takes most of the time",
       .flag = &request->counts, .clears = true},
      {"--no-clocks", NULL, "take no times, so that every figure is reproducible",
       .flag = &settings.clocks, .clears = true},
      {"--simulate", NULL, "also simulate caches and branch prediction",
       .flag = &request->simulate},
      {"--growth", NULL, "also count generated shaders at two sizes", .flag = &request->growth},
      {"--shard", "K/N", "measure only the Kth of N parts, for `merge`", .text = &settings.shard},
      {"--partial", NULL, "the corpus lacks the other shards' shaders", .flag = &settings.partial},
      {"-j", "N", "shaders counted at once (one for each core)", .count = &request->jobs},
      {"--repetitions", "N", "timed compiles of each shader (15)", .count = &request->repetitions},
      {"--top", "N", "how many slow shaders to list (10)", .count = &settings.top},
      {"--timeout", "SECONDS", "when one compile counts as hung (10)",
       .seconds = &request->timeout_seconds},
      {"--worker", "FILE", "measure another build's sinter-worker", .text = &request->worker},
      {0},
  };
  struct operands paths;
  enum exit_status status = EXIT_FINE;
  if (!command_parse(command, options, argc, argv, &paths, &status))
    return status;
  return set_up_and_measure(settings, paths);
}

const struct command run_command = {
    .name = "run",
    .operands = "[CORPUS...]",
    .summary = "Measures instructions, time, memory and structs, pass by pass.",
    .details = "A CORPUS is a SPIR-V or GLSL file, or a folder of them; the default is built in.",
    .example = "my-game/shaders --out run.json --trace trace.json",
    .main = run_main,
};
