// What subcommands share: help, usage errors and the choice of output streams.
#include "bench/cli/command.h"

#include <string.h>
#include <unistd.h>

#include "bench/corpus/input.h"
#include "bench/support/files.h"

bool command_parse(const struct command *command, const struct cli_option *options, int argc,
                   char **argv, struct operands *operands, enum exit_status *status) {
  struct error error;
  enum options_result result = options_parse(options, argc, argv, operands, &error);
  *status = result == OPTIONS_WRONG ? EXIT_BROKEN : EXIT_FINE;
  if (result == OPTIONS_WRONG)
    complain("%s; see `sinter-bench %s --help`", error.text, command->name);
  if (result == OPTIONS_HELP) {
    printf("Usage: sinter-bench %s [OPTIONS]%s%s\n\n%s\n%s\n\nOptions:\n", command->name,
           *command->operands ? " " : "", command->operands, command->summary, command->details);
    options_print_help(options, stdout);
    printf("\nExample:\n  sinter-bench %s %s\n", command->name, command->example);
  }
  return result == OPTIONS_PARSED;
}

// A shader in a folder of the corpus is an input too, though no operand names it.
static bool check_output(const char *path, struct error *error) {
  if (path && input_kind_of(path) != INPUT_OTHER && access(path, F_OK) == 0)
    return FAIL_WITH(error, "%s is a shader; give the output another name", path);
  return file_check_writable(path, error);
}

bool command_spare_inputs(const char *output, const char *const *inputs, size_t count,
                          struct error *error) {
  for (size_t i = 0; i < count; i++)
    if (file_is_same(output, inputs[i]))
      return FAIL_WITH(error, "%s is an input; give the output another name", output);
  return true;
}

bool command_plan_many_outputs(const char *const *paths, size_t count, FILE **report,
                               struct error *error) {
  *report = stdout;
  for (size_t i = 0; i < count; i++) {
    for (size_t j = 0; j < i && paths[i]; j++)
      if (paths[j] && (strcmp(paths[j], paths[i]) == 0 || file_is_same(paths[j], paths[i])))
        return FAIL_WITH(error, "two outputs cannot both go to %s", paths[j]);
    if (!check_output(paths[i], error))
      return false;
    if (paths[i] && strcmp(paths[i], "-") == 0)
      *report = stderr;
  }
  return true;
}

bool command_plan_outputs(const char *first, const char *second, FILE **report,
                          struct error *error) {
  return command_plan_many_outputs((const char *[]){first, second}, 2, report, error);
}
