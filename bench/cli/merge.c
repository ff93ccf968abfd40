// `sinter-bench merge`.
#include "bench/measure/merge.h"

#include "bench/cli/command.h"
#include "bench/corpus/survey.h"
#include "bench/measure/run_file.h"
#include "bench/report/report.h"

enum { TOP = 10 };

// Shards that Bazel caches name no revision, or each commit would make them all stale.
static bool name_build(json_t *run, const char *path, struct error *error) {
  if (!path)
    return true;
  json_t *build = json_load_object(path, "build.json", error);
  bool named = build && (*get_text(build, "revision") ||
                         FAIL_WITH(error, "%s is not a build.json: it names no revision", path));
  if (named) {
    copy_field(build, json_object_get(run, "build"), "sha256");
    json_object_set(run, "build", build);
  }
  json_decref(build);
  return named && (run_file_check(run, error) || FAIL_WITH(error, "%s: %s", path, error->text));
}

static enum exit_status merge_main(const struct command *command, int argc, char **argv) {
  const char *out = NULL;
  const char *build = NULL;
  const struct cli_option options[] = {
      {"--out", "FILE", "write the whole run's file; without it, only report", .text = &out},
      {"--build", "FILE", "take revision and flags from this build.json", .text = &build},
      {0},
  };
  struct operands paths;
  enum exit_status status = EXIT_FINE;
  if (!command_parse(command, options, argc, argv, &paths, &status))
    return status;
  struct error error;
  FILE *report = NULL;
  json_t *run = command_plan_outputs(out, NULL, &report, &error) &&
                        command_spare_inputs(out, paths.items, paths.count, &error) &&
                        command_spare_inputs(out, &build, 1, &error)
                    ? merge_shards(paths.items, paths.count, &error)
                    : NULL;
  if (run && name_build(run, build, &error) && json_save(run, out, &error)) {
    report_run(&(struct page){report, false}, run, TOP);
    status = survey_exit_status(json_object_get(run, "corpus"));
  } else {
    status = give_up(&error);
  }
  json_decref(run);
  return status;
}

const struct command merge_command = {
    .name = "merge",
    .operands = "SHARD...",
    .summary = "Joins the shards of a run into one run file.",
    .details = "Each SHARD is a file from `run --shard K/N --out`; all N are needed, in any order.",
    .example = "shard-*.json --out run.json",
    .main = merge_main,
};
