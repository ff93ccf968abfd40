// `sinter-bench bisect`.
#include "bench/history/bisect.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/cli/command.h"

struct bisect_settings {
  const char *metric;
  const char *threshold;
  const char *thresholds;
  const char *folder;
};

static bool parse_percent(const char *text, double *percent, struct error *error) {
  char *end = NULL;
  *percent = strtod(text, &end);
  return (end != text && (!*end || strcmp(end, "%") == 0) && isfinite(*percent) && *percent >= 0) ||
         FAIL_WITH(error, "--threshold takes a percentage such as 0.5, not '%s'", text);
}

static bool choose_metric(const struct bisect_settings *settings, struct metric *metric,
                          struct bisect_request *request, struct error *error) {
  if (!settings->metric && !settings->threshold)
    return true;
  if (!metric_parse(settings->metric ? settings->metric : "instructions", metric, error))
    return false;
  request->judge.metric = metric;
  request->run.counts = metric_needs_counts(metric);
  request->run.growth = false;
  return !settings->threshold || parse_percent(settings->threshold, &request->judge.percent, error);
}

static enum exit_status set_up_and_bisect(const struct bisect_settings *settings,
                                          struct bisect_request request, struct operands operands) {
  struct metric metric;
  struct repository repository = {0};
  struct revision good = {0};
  struct revision bad = {0};
  struct snapshot snapshot = {0};
  struct error error;
  request.repository = &repository;
  request.good = &good;
  request.bad = &bad;
  request.snapshot = &snapshot;
  bool ready = choose_metric(settings, &metric, &request, &error) &&
               repository_open(&repository, settings->folder, &error) &&
               revision_resolve(&repository, operands.items[0], &good, &error) &&
               revision_resolve(&repository, operands.items[1], &bad, &error) &&
               thresholds_choose(&request.judge.thresholds, settings->thresholds, &repository,
                                 &good, &error) &&
               snapshot_open(&snapshot, operands.items + 2, operands.count - 2, &error);
  enum exit_status status = ready ? bisect(&request, stdout, &error) : EXIT_BROKEN;
  snapshot_close(&snapshot);
  revision_free(&good);
  revision_free(&bad);
  repository_close(&repository);
  return status == EXIT_BROKEN ? give_up(&error) : status;
}

static enum exit_status bisect_main(const struct command *command, int argc, char **argv) {
  struct bisect_settings settings = {0};
  struct bisect_request request = {
      .run = {.optimise = true, .counts = true, .growth = true, .timeout_seconds = 10},
      .judge.percent = -1,
      .use_cache = true};
  const struct cli_option options[] = {
      {"--metric", "M", "instructions, pass:NAME, peak, code:NAME or struct:NAME",
       .text = &settings.metric},
      {"--threshold", "PERCENT", "how much worse the metric, or else instructions, may get",
       .text = &settings.threshold},
      {"--thresholds", "FILE", "the gate's thresholds (GOOD's reports/thresholds.json)",
       .text = &settings.thresholds},
      {"--target", "T", "the target to compile for (the first that got worse)",
       .text = &request.run.target},
      {"--repo", "DIR", "the repository (the one around the current folder)",
       .text = &settings.folder},
      {"--no-growth", NULL, "leave the generated shaders out of the gate",
       .flag = &request.run.growth, .clears = true},
      {"--no-cache", NULL, "measure again; builds stay cached", .flag = &request.use_cache,
       .clears = true},
      {"--timeout", "SECONDS", "when one compile counts as hung (10)",
       .seconds = &request.run.timeout_seconds},
      {"-j", "N", "workers that count at once (every core)", .count = &request.run.jobs},
      {0},
  };
  struct operands operands;
  enum exit_status status = EXIT_FINE;
  if (!command_parse(command, options, argc, argv, &operands, &status))
    return status;
  if (operands.count < 2) {
    complain("bisect needs two revisions, GOOD and BAD; see `sinter-bench bisect --help`");
    return EXIT_BROKEN;
  }
  return set_up_and_bisect(&settings, request, operands);
}

const struct command bisect_command = {
    .name = "bisect",
    .operands = "GOOD BAD [CORPUS...]",
    .summary = "Names the first commit that made a metric worse, and the pass to blame.",
    .details =
        "Without --metric, it follows whatever `compare GOOD BAD` fails on. It steps over commits\n"
        "that do not build, looks into merged branches, and never touches the checkout.\n"
        "Exit status: 0 one commit is named; 1 none can be, since BAD is not worse than GOOD or\n"
        "the suspects do not build; 2 wrong usage, a broken set-up, or GOOD or BAD does not build.",
    .example = "main~50 main --metric pass:inline",
    .main = bisect_main,
};
