// `sinter-bench check`.
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

#include "bench/check/batch.h"
#include "bench/cli/command.h"

struct check_options {
  struct check_settings settings;
  const char *judge;
  const char *first_program;
  int generated;
  int workers;
  double timeout_seconds;
};

static bool parse_first_program(const char *text, uint64_t *first, struct error *error) {
  char *end = NULL;
  errno = 0;
  *first = strtoull(text, &end, 10);
  return (isdigit((unsigned char)*text) && !*end && !errno) ||
         FAIL_WITH(error, "--first-seed takes a whole number, not '%s'", text);
}

// Lavapipe takes far longer over a generated program than all the rest, so those must ask for it.
static bool choose_judges(struct check_options *options, bool has_files, struct error *error) {
  bool is_machine = emulator_for(options->settings.target);
  const char *usual = has_files && !is_machine ? "both" : "interpreter";
  const char *judge = options->judge ? options->judge : usual;
  bool both = strcasecmp(judge, "both") == 0;
  bool *judges = options->settings.judges;
  judges[JUDGE_INTERPRETER] = both || strcasecmp(judge, "interpreter") == 0;
  judges[JUDGE_VULKAN] = both || strcasecmp(judge, "vulkan") == 0;
  if (is_machine && judges[JUDGE_VULKAN])
    return FAIL_WITH(error, "lavapipe cannot run code for %s; leave --judge out",
                     options->settings.target);
  return judges[JUDGE_INTERPRETER] || judges[JUDGE_VULKAN] ||
         FAIL_WITH(error, "--judge takes interpreter, vulkan or both, not '%s'", judge);
}

// Finds what every worker would find wrong. A missing device is an error only if it was asked for.
static bool try_set_up(struct check_options *options, struct error *error) {
  struct check_settings without_device = options->settings;
  without_device.judges[JUDGE_VULKAN] = false;
  struct checker checker;
  struct activity activity;
  if (!checker_open(&checker, &without_device, &activity, error))
    return false;
  checker_close(&checker);
  if (!options->settings.judges[JUDGE_VULKAN])
    return true;
  struct device *device = device_open(error);
  if (device) {
    printf("Device: %s\n", device_name(device));
    device_close(device);
  } else if (!options->judge) {
    complain("%s; only the interpreter will judge", error->text);
    options->settings = without_device;
  }
  return device || !options->judge;
}

static enum exit_status set_up_and_check(struct check_options *options, struct operands paths) {
  struct corpus corpus = {0};
  struct batch batch = {.settings = &options->settings,
                        .corpus = &corpus,
                        .generated = (size_t)options->generated,
                        .workers = (size_t)options->workers,
                        .timeout_seconds = options->timeout_seconds,
                        .out = stdout};
  bool has_files = paths.count || !options->generated;
  struct error error;
  bool ready =
      parse_first_program(options->first_program, &batch.first_program, &error) &&
      choose_judges(options, has_files, &error) &&
      (!has_files || corpus_open_also(&corpus, paths.items, paths.count, batch_takes, &error)) &&
      try_set_up(options, &error);
  enum exit_status status = ready ? batch_run(&batch) : give_up(&error);
  corpus_close(&corpus);
  return status;
}

static enum exit_status check_main(const struct command *command, int argc, char **argv) {
  struct check_options chosen = {
      .settings = {.target = "spirv", .optimise = true, .seeds = 3, .save = "check-failures"},
      .first_program = "1",
      .workers = 1,
      .timeout_seconds = 600};
  struct check_settings *settings = &chosen.settings;
  const struct cli_option options[] = {
      {"--target", "T", "spirv, or a6xx or v3d on its emulator (spirv)", .text = &settings->target},
      {"-O", NULL, "optimise (the default)", .flag = &settings->optimise},
      {"-O0", NULL, "do not optimise", .flag = &settings->optimise, .clears = true},
      {"--passes", "A,B", "run these passes in place of the optimiser", .text = &settings->passes},
      {"--max-registers", "N", "let a GPU use only N registers (on a6xx, vec4s)",
       .count = &settings->max_registers},
      {"--next-stage", "S", "compile for a machine target to feed tess-control or geometry",
       .text = &settings->next_stage},
      {"--judge", "J", "interpreter, vulkan or both (both; for --generated alone, interpreter)",
       .text = &chosen.judge},
      {"--seeds", "N", "workloads to compare for each entry point (3)", .count = &settings->seeds},
      {"--seed", "N", "try only this workload", .count = &settings->only_seed},
      {"--generated", "N", "check this many generated programs", .count = &chosen.generated},
      {"--first-seed", "S", "the first generated program (1)", .text = &chosen.first_program},
      {"--save", "FOLDER", "where reproducers go (check-failures)", .text = &settings->save},
      {"--timeout", "SECONDS", "when one input counts as hung (600)",
       .seconds = &chosen.timeout_seconds},
      {"-j", "N", "inputs to check at once (1)", .count = &chosen.workers},
      {0},
  };
  struct operands paths;
  enum exit_status status = EXIT_FINE;
  if (!command_parse(command, options, argc, argv, &paths, &status))
    return status;
  return set_up_and_check(&chosen, paths);
}

const struct command check_command = {
    .name = "check",
    .operands = "[INPUT...]",
    .summary = "Runs shaders before and after compiling, and compares what they write.",
    .details =
        "An INPUT is SPIR-V, GLSL, IR text (.sir), an Amber script, or a folder of them; the\n"
        "default is the built-in corpus. Each gets a line: PASS, FAIL or SKIP.",
    .example = "my-game/shaders -j 4",
    .main = check_main,
};
