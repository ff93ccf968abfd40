// `sinter-bench allocators`.
#include "bench/allocators/allocators.h"

#include <sched.h>
#include <stdlib.h>

#include "bench/allocators/report.h"
#include "bench/cli/command.h"
#include "bench/corpus/snapshot.h"
#include "bench/corpus/survey.h"
#include "bench/measure/run.h"
#include "bench/report/html/html.h"
#include "bench/support/files.h"
#include "bench/support/process.h"

enum { MOST_ROUNDS = 1000, MOST_THREADS = 64, MOST_DEFAULT_THREADS = 4 };

struct allocators_request {
  struct allocators_settings settings;
  const char *target;
  const char *passes;
  const char *only;
  struct text_list libraries;
  const char *out;
  const char *markdown;
  const char *html;
  bool by_pass;
};

static int default_threads(void) {
  cpu_set_t cores;
  int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
  return count < 2 ? 2 : count > MOST_DEFAULT_THREADS ? MOST_DEFAULT_THREADS : count;
}

static bool check_settings(const struct allocators_settings *settings, struct error *error) {
  if (settings->takes_all && settings->sample)
    return FAIL_WITH(error, "--all cannot go with --sample");
  if (settings->rounds > MOST_ROUNDS)
    return FAIL_WITH(error, "--rounds takes at most %d", MOST_ROUNDS);
  if (settings->threads > MOST_THREADS)
    return FAIL_WITH(error, "--threads takes at most %d", MOST_THREADS);
  return !settings->counts || process_require("valgrind", "valgrind", error) ||
         FAIL_WITH(error, "%s; --no-counts goes without it", error->text);
}

static bool plan_outputs(const struct allocators_request *request, const struct roster *roster,
                         FILE **report, struct error *error) {
  const char *const outputs[] = {request->out, request->markdown, request->html};
  for (size_t i = 0; i < COUNT_OF(outputs); i++)
    for (size_t j = 0; j < roster->count; j++)
      if (!command_spare_inputs(outputs[i], &roster->entrants[j].launch.strategy.library, 1, error))
        return false;
  return command_plan_many_outputs(outputs, COUNT_OF(outputs), report, error);
}

static bool save_markdown(const json_t *document, const char *path, struct error *error) {
  struct markdown_file file;
  report_allocators(markdown_open(&file), document, true);
  return markdown_save(&file, path, error);
}

static enum exit_status publish(const struct allocators_request *request, json_t *document,
                                FILE *report) {
  report_allocators(&(struct page){report, false}, document, request->by_pass);
  enum exit_status status = has_text(document, "verdict", "pass")
                                ? survey_exit_status(json_object_get(document, "corpus"))
                                : EXIT_FAILED;
  json_t *documents = must(json_pack("[O]", document));
  struct error error;
  if (!json_save(document, request->out, &error))
    status = give_up(&error);
  if (!save_markdown(document, request->markdown, &error))
    status = give_up(&error);
  if (!html_save(documents, request->html, &error))
    status = give_up(&error);
  json_decref(documents);
  return status;
}

static enum exit_status measure(const struct allocators_request *request, struct operands paths) {
  struct error error;
  struct roster roster = {0};
  struct snapshot snapshot = {0};
  FILE *report = NULL;
  char *libexec = installed_path("libexec/sinter");
  json_t *configuration = run_configuration(request->target, true, request->passes);
  bool ready =
      check_settings(&request->settings, &error) &&
      roster_make(&roster, request->only, &request->libraries, libexec, configuration, &error) &&
      plan_outputs(request, &roster, &report, &error) &&
      snapshot_open(&snapshot, paths.items, paths.count, &error);
  json_t *document =
      ready ? allocators_measure(&roster, &request->settings, &snapshot.corpus, &error) : NULL;
  enum exit_status status = document ? publish(request, document, report) : give_up(&error);
  json_decref(document);
  snapshot_close(&snapshot);
  roster_free(&roster);
  json_decref(configuration);
  free(libexec);
  return status;
}

static enum exit_status allocators_main(const struct command *command, int argc, char **argv) {
  struct allocators_request request = {.settings = {.rounds = 30,
                                                    .threads = default_threads(),
                                                    .counts = true,
                                                    .timeout_seconds = 60},
                                       .target = "spirv"};
  struct allocators_settings *settings = &request.settings;
  const struct cli_option options[] = {
      {"--with", "LIBRARY", "add this malloc, as PATH or NAME=PATH; may be repeated",
       .list = &request.libraries},
      {"--only", "A,B", "of the built-in strategies, these; arena and control always run",
       .text = &request.only},
      {"--target", "T", "the target to compile for (spirv)", .text = &request.target},
      {"--passes", "A,B", "run these passes in place of the optimiser", .text = &request.passes},
      {"--by-pass", NULL, "print every figure for each pass", .flag = &request.by_pass},
      {"--out", "FILE", "also write the results, in JSON", .text = &request.out},
      {"--markdown", "FILE", "also write the report with its method", .text = &request.markdown},
      {"--html", "FILE", "also write the report with plots", .text = &request.html},
      {"--sample", "N", "shaders to time and count (up to 48)", .count = &settings->sample},
      {"--all", NULL, "time and count every shader", .flag = &settings->takes_all},
      {"--rounds", "N", "rounds of timing; a verdict needs about 12 (30)",
       .count = &settings->rounds},
      {"--threads", "N", "threads that compile at once (one for each core, 2 to 4)",
       .count = &settings->threads},
      {"--no-counts", NULL, "do not count instructions and cache misses", .flag = &settings->counts,
       .clears = true},
      {"-j", "N", "shaders counted at once (one for each core)", .count = &settings->jobs},
      {"--timeout", "SECONDS", "when one compile counts as hung (60)",
       .seconds = &settings->timeout_seconds},
      {0},
  };
  struct operands paths;
  enum exit_status status = EXIT_FINE;
  if (command_parse(command, options, argc, argv, &paths, &status))
    status = measure(&request, paths);
  free(request.libraries.items);
  return status;
}

const struct command allocators_command = {
    .name = "allocators",
    .operands = "[CORPUS...]",
    .summary = "Says which allocator wins on time and which on memory.",
    .details = "A CORPUS is as for `run`. The strategies are arena, arena-no-compact,\n"
               "arena-compact, control, gc, malloc and jemalloc. Each library is also compared\n"
               "with malloc. Exits 1 if a strategy cannot prove that it served, or if its output\n"
               "differs.",
    .example = "my-game/shaders --with /usr/lib/x86_64-linux-gnu/libmimalloc.so.2",
    .main = allocators_main,
};
