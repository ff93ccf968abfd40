// `sinter-bench micro`.
#include "bench/micro/micro.h"

#include <stdlib.h>

#include "bench/cli/command.h"
#include "bench/report/html/html.h"
#include "bench/support/files.h"

struct outputs {
  const char *json;
  const char *markdown;
  const char *html;
  FILE *report;
};

static enum exit_status list(const char *filter) {
  struct error error;
  json_t *records = micro_choose(filter, &error);
  if (!records)
    return give_up(&error);
  FOR_EACH (record, records)
    puts(get_text(record, "name"));
  json_decref(records);
  return EXIT_FINE;
}

static bool save_markdown(const json_t *results, const char *path, struct error *error) {
  struct markdown_file file;
  micro_report(markdown_open(&file), results);
  fputs("\nWritten by `sinter-bench micro --markdown`. docs/micro.md gives the method.\n",
        file.page.out);
  return markdown_save(&file, path, error);
}

// One output that cannot be written does not cost the others.
static enum exit_status measure(const struct micro_settings *settings, struct outputs *outputs) {
  struct error error;
  const char *paths[] = {outputs->json, outputs->markdown, outputs->html};
  json_t *results = command_plan_many_outputs(paths, COUNT_OF(paths), &outputs->report, &error)
                        ? micro_measure(settings, &error)
                        : NULL;
  if (!results)
    return give_up(&error);
  enum exit_status status = micro_count_failures(results) ? EXIT_FAILED : EXIT_FINE;
  micro_report(&(struct page){outputs->report, false}, results);
  if (!json_save(results, outputs->json, &error))
    status = give_up(&error);
  if (!save_markdown(results, outputs->markdown, &error))
    status = give_up(&error);
  json_t *documents = must(json_pack("[o]", results));
  if (outputs->html && !html_save(documents, outputs->html, &error))
    status = give_up(&error);
  json_decref(documents);
  return status;
}

static enum exit_status micro_main(const struct command *command, int argc, char **argv) {
  struct micro_settings settings = {.repetitions = 9, .min_time_seconds = 0.005, .counts = true};
  struct outputs outputs = {0};
  bool lists = false;
  const struct cli_option options[] = {
      {"--filter", "REGEX", "only those whose names hold a match", .text = &settings.filter},
      {"--list", NULL, "print the names, and run nothing", .flag = &lists},
      {"--repetitions", "N", "samples of each benchmark (9)", .count = &settings.repetitions},
      {"--min-time", "SECONDS", "the least CPU time of a sample (0.005)",
       .seconds = &settings.min_time_seconds},
      {"--no-counts", NULL, "count no instructions", .flag = &settings.counts, .clears = true},
      {"--out", "FILE", "also write the results, for `compare` and `report`",
       .text = &outputs.json},
      {"--markdown", "FILE", "also write the report in Markdown", .text = &outputs.markdown},
      {"--html", "FILE", "also write the report as a web page", .text = &outputs.html},
      {0},
  };
  struct operands operands;
  enum exit_status status = EXIT_FINE;
  if (!command_parse(command, options, argc, argv, &operands, &status))
    return status;
  if (operands.count)
    complain("micro takes no operand; to choose benchmarks, use --filter %s", operands.items[0]);
  else if (lists && (outputs.json || outputs.markdown || outputs.html))
    complain("--list runs nothing, so it has no results to write");
  else
    return lists ? list(settings.filter) : measure(&settings, &outputs);
  return EXIT_BROKEN;
}

const struct command micro_command = {
    .name = "micro",
    .operands = "",
    .summary = "Times the IR's basic operations, from L1-sized to beyond the last cache.",
    .details = "A name is operation/variant/order/size, and the filter a POSIX extended regular "
               "expression.\nExit status 1: a benchmark failed the check of its own work.",
    .example = "--filter uses --out uses.json",
    .main = micro_main,
};
