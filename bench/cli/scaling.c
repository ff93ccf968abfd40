// `sinter-bench scaling`.
#include "bench/report/scaling.h"

#include <stdlib.h>

#include "bench/cli/command.h"
#include "bench/measure/provenance.h"
#include "bench/support/files.h"

// Below this, the sizes are too close and their times too short to compare.
enum { MIN_UNITS = 100 };

struct scaling_settings {
  const char *target;
  bool optimise;
  const char *passes;
  const char *markdown;
  const char *worker;
  bool every_pass;
  bool gates_time;
  bool list;
  int units;
  int rounds;
  int jobs;
  double timeout_seconds;
  FILE *report;
};

static void list_axes(void) {
  struct table table = table_create("<axis|<each unit is");
  for (size_t i = 0; axis_at(i); i++) {
    table_cell(&table, axis_at(i)->name);
    table_cell(&table, axis_at(i)->unit);
  }
  page_table(&(struct page){stdout, false}, &table);
}

static bool check_request(const struct scaling_settings *settings, struct operands names,
                          struct error *error) {
  for (size_t i = 0; i < names.count; i++)
    if (!axis_named(names.items[i]))
      return FAIL_WITH(error, "no axis is called %s; see `sinter-bench scaling --list`",
                       names.items[i]);
  return (settings->units >= MIN_UNITS && settings->units <= AXIS_MAX_UNITS) ||
         FAIL_WITH(error, "--units takes %d to %d", MIN_UNITS, AXIS_MAX_UNITS);
}

static bool save_markdown(const char *path, const struct scaling_report *report,
                          struct error *error) {
  struct markdown_file file;
  report_scaling(markdown_open(&file), report);
  return markdown_save(&file, path, error);
}

static enum exit_status publish(const struct scaling_settings *settings,
                                const struct scaling_report *report) {
  report_scaling(&(struct page){settings->report, false}, report);
  struct error error;
  if (settings->markdown && !save_markdown(settings->markdown, report, &error))
    return give_up(&error);
  for (size_t i = 0; i < report->axis_count; i++)
    if (report->axes[i].verdict == AXIS_TOO_FAST || report->axes[i].verdict == AXIS_FAILED)
      return EXIT_FAILED;
  return EXIT_FINE;
}

static enum exit_status measure(const struct scaling_settings *settings, struct operands names,
                                struct worker *worker, const struct count_settings *counting) {
  struct scaling_meter meter = {worker, counting, settings->units, settings->rounds,
                                settings->gates_time};
  struct scaling_report report = {.provenance = provenance_create("sinter-scaling", 1, worker),
                                  .axis_count = names.count,
                                  .gates_time = settings->gates_time,
                                  .every_pass = settings->every_pass || names.count};
  while (!names.count && axis_at(report.axis_count))
    report.axis_count++;
  report.axes = allocate(report.axis_count, sizeof *report.axes);
  for (size_t i = 0; i < report.axis_count; i++)
    report.axes[i].axis = names.count ? axis_named(names.items[i]) : axis_at(i);
  struct error error;
  enum exit_status status = scaling_measure(&meter, report.axes, report.axis_count, &error)
                                ? publish(settings, &report)
                                : give_up(&error);
  for (size_t i = 0; i < report.axis_count; i++)
    axis_result_free(&report.axes[i]);
  free(report.axes);
  json_decref(report.provenance);
  return status;
}

static enum exit_status set_up_and_measure(struct scaling_settings *settings,
                                           struct operands names) {
  char *installed = installed_path("libexec/sinter/sinter-worker");
  json_t *configuration = must(json_pack("{s:b}", "optimise", settings->optimise));
  set_text(configuration, "target", settings->target);
  if (settings->passes)
    set_text(configuration, "passes", settings->passes);
  struct worker worker = {
      .argv = (const char *[]){settings->worker ? settings->worker : installed, NULL},
      .configuration = configuration,
      .timeout_seconds = settings->timeout_seconds};
  struct count_settings counting = {.worker = worker.argv[0],
                                    .configuration = configuration,
                                    .timeout_seconds = settings->timeout_seconds,
                                    .jobs = settings->jobs};
  struct error error;
  bool ready = check_request(settings, names, &error) &&
               command_plan_outputs(settings->markdown, NULL, &settings->report, &error) &&
               worker_open(&worker, &error);
  enum exit_status status = ready ? measure(settings, names, &worker, &counting) : give_up(&error);
  worker_close(&worker);
  json_decref(configuration);
  free(installed);
  return status;
}

static enum exit_status scaling_main(const struct command *command, int argc, char **argv) {
  struct scaling_settings settings = {
      .target = "spirv", .optimise = true, .units = 4000, .rounds = 3, .timeout_seconds = 60};
  const struct cli_option options[] = {
      {"--list", NULL, "list the axes and measure nothing", .flag = &settings.list},
      {"--target", "T", "the target to compile for (spirv)", .text = &settings.target},
      {"-O0", NULL, "do not optimise", .flag = &settings.optimise, .clears = true},
      {"--passes", "A,B", "run these passes in place of the optimiser", .text = &settings.passes},
      {"--units", "N", "the largest size; the smallest is a tenth (4000)",
       .count = &settings.units},
      {"--rounds", "N", "turns that each size takes at being timed (3)", .count = &settings.rounds},
      {"--gate-time", NULL, "also fail on CPU time, cache misses and all",
       .flag = &settings.gates_time},
      {"--every-pass", NULL, "show each pass on each axis", .flag = &settings.every_pass},
      {"--markdown", "FILE", "also write the report with its method", .text = &settings.markdown},
      {"-j", "N", "shaders counted at once (one for each core)", .count = &settings.jobs},
      {"--worker", "FILE", "measure another build's sinter-worker", .text = &settings.worker},
      {"--timeout", "SECONDS", "when one compile counts as hung (60)",
       .seconds = &settings.timeout_seconds},
      {0},
  };
  struct operands names;
  enum exit_status status = EXIT_FINE;
  if (!command_parse(command, options, argc, argv, &names, &status))
    return status;
  if (!settings.list)
    return set_up_and_measure(&settings, names);
  list_axes();
  return EXIT_FINE;
}

const struct command scaling_command = {
    .name = "scaling",
    .operands = "[AXIS...]",
    .summary = "Finds passes whose cost grows faster than their input.",
    .details =
        "Grows a generated shader along each axis, and exits 1 if ten times the input costs\n"
        "over 15 times the instructions or memory. Named axes show each of their passes.",
    .example = "nested-loops call-chain",
    .main = scaling_main,
};
