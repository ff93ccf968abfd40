// `sinter-bench compare`.
#include "bench/compare/compare.h"

#include <stdlib.h>
#include <string.h>

#include "bench/cli/command.h"
#include "bench/compare/contest.h"
#include "bench/layout/budgets.h"
#include "bench/micro/micro.h"
#include "bench/report/comparison.h"
#include "bench/report/html/html.h"
#include "bench/support/files.h"

struct outputs {
  const char *markdown;
  const char *json;
  const char *html;
  int top;
  FILE *report;
};

static bool plan_outputs(struct outputs *outputs, const struct contest_settings *settings,
                         struct operands operands, struct error *error) {
  const char *paths[] = {outputs->markdown, outputs->json, outputs->html};
  outputs->report = stdout;
  for (size_t i = 0; i < COUNT_OF(paths); i++) {
    FILE *report = NULL;
    if (!command_plan_outputs(paths[i], paths[(i + 1) % COUNT_OF(paths)], &report, error) ||
        !command_spare_inputs(paths[i], operands.items, operands.count, error) ||
        !command_spare_inputs(paths[i], &settings->thresholds, 1, error) ||
        !command_spare_inputs(paths[i], &settings->budgets, 1, error))
      return false;
    if (report != stdout)
      outputs->report = report;
  }
  return true;
}

static void print_comparison(const struct page *page, const json_t *comparison, int top) {
  if (has_text(comparison, "format", MICRO_COMPARISON_FORMAT))
    micro_report_comparison(page, comparison);
  else
    report_comparison(page, comparison, (size_t)top);
}

static bool save_markdown(const json_t *comparison, const struct outputs *outputs,
                          struct error *error) {
  struct markdown_file file;
  print_comparison(markdown_open(&file), comparison, outputs->top);
  return markdown_save(&file, outputs->markdown, error);
}

// One output that cannot be written does not cost the others.
static enum exit_status publish(json_t *comparison, const struct outputs *outputs) {
  enum exit_status status = comparison_failed(comparison) ? EXIT_FAILED : EXIT_FINE;
  struct error error;
  print_comparison(&(struct page){outputs->report, false}, comparison, outputs->top);
  if (!save_markdown(comparison, outputs, &error))
    status = give_up(&error);
  if (!json_save(comparison, outputs->json, &error))
    status = give_up(&error);
  json_t *documents = must(json_pack("[O]", comparison));
  if (outputs->html && !html_save(documents, outputs->html, &error))
    status = give_up(&error);
  json_decref(documents);
  return status;
}

static json_t *run_contest(const struct contest_settings *settings, struct error *error) {
  bool is_micro = micro_is_file(settings->names[0]) || micro_is_file(settings->names[1]);
  return is_micro ? micro_contest(settings, error) : contest_run(settings, error);
}

static enum exit_status compare(struct contest_settings *settings, struct outputs *outputs,
                                struct operands operands) {
  if (operands.count == 0) {
    complain("compare needs BASE and NEW, such as `compare main HEAD`; see `sinter-bench compare "
             "--help`");
    return EXIT_BROKEN;
  }
  settings->names[0] = operands.items[0];
  settings->names[1] = operands.count > 1 ? operands.items[1] : WORKTREE_NAME;
  if (operands.count > 2) {
    settings->corpus = operands.items + 2;
    settings->corpus_count = operands.count - 2;
  }
  struct error error;
  json_t *comparison =
      plan_outputs(outputs, settings, operands, &error) ? run_contest(settings, &error) : NULL;
  enum exit_status status = comparison ? publish(comparison, outputs) : give_up(&error);
  json_decref(comparison);
  return status;
}

static enum exit_status compare_main(const struct command *command, int argc, char **argv) {
  struct contest_settings settings = {
      .request = {.optimise = true, .counts = true, .growth = true, .timeout_seconds = 10},
      .uses_cache = true,
      .clock_seconds = 5,
  };
  struct run_request *request = &settings.request;
  struct outputs outputs = {.top = 5};
  bool clocks = true;
  const struct cli_option options[] = {
      {"--target", "T", "compare only this target (every one)", .text = &request->target},
      {"-O", NULL, "optimise (the default)", .flag = &request->optimise},
      {"-O0", NULL, "do not optimise", .flag = &request->optimise, .clears = true},
      {"--passes", "A,B", "run these passes in place of the optimiser", .text = &request->passes},
      {"--thresholds", "FILE", "the gate's limits (NEW's " THRESHOLDS_PATH ")",
       .text = &settings.thresholds},
      {"--budgets", "FILE", "the sizes that structs may reach (NEW's " BUDGETS_PATH ")",
       .text = &settings.budgets},
      {"--markdown", "FILE", "also write the report for a pull request", .text = &outputs.markdown},
      {"--json", "FILE", "also write every figure, in JSON", .text = &outputs.json},
      {"--html", "FILE", "also write the report as a web page", .text = &outputs.html},
      {"--top", "N", "how many functions, files and shaders to list (5)", .count = &outputs.top},
      {"--simulate", NULL, "also simulate caches and branches", .flag = &request->simulate},
      {"--no-growth", NULL, "leave out the growth probes", .flag = &request->growth,
       .clears = true},
      {"--no-clocks", NULL, "leave out the clocks", .flag = &clocks, .clears = true},
      {"--clock-time", "SECONDS", "time to spend on each kind of clock (5)",
       .seconds = &settings.clock_seconds},
      {"--no-cache", NULL, "measure again; builds stay cached", .flag = &settings.uses_cache,
       .clears = true},
      {"--repo", "DIR", "the repository (the one around the current folder)",
       .text = &settings.repository},
      {"--timeout", "SECONDS", "when one compile counts as hung (10)",
       .seconds = &request->timeout_seconds},
      {"-j", "N", "workers that count at once (every core)", .count = &request->jobs},
      {0},
  };
  struct operands operands;
  enum exit_status status = EXIT_FINE;
  if (!command_parse(command, options, argc, argv, &operands, &status))
    return status;
  if (!clocks)
    settings.clock_seconds = 0;
  return compare(&settings, &outputs, operands);
}

const struct command compare_command = {
    .name = "compare",
    .operands = "BASE [NEW [CORPUS...]]",
    .summary = "Says whether a change regressed compile time, memory or code, and where.",
    .details = "BASE and NEW are git revisions, run files, or both micro files.\n" WORKTREE_NAME
               " or . is the "
               "uncommitted working tree, and the default for NEW.\nA...B is where two branches "
               "parted.\nExit status: 0 no regression; 1 the gate tripped; 2 no verdict could be "
               "reached.",
    .example = "main HEAD --markdown comment.md",
    .main = compare_main,
};
