// The subcommands. To add one, write its file and give it a row in main.c's table.
#ifndef BENCH_CLI_COMMAND_H
#define BENCH_CLI_COMMAND_H

#include "bench/support/options.h"

struct command {
  const char *name;
  const char *operands; // for the usage line
  const char *summary;  // one line
  const char *details;
  const char *example; // what follows the command's name
  // argv[0] is the command's name.
  enum exit_status (*main)(const struct command *command, int argc, char **argv);
};

extern const struct command run_command;
extern const struct command compare_command;
extern const struct command track_command;
extern const struct command merge_command;
extern const struct command import_command;
extern const struct command report_command;
extern const struct command bisect_command;
extern const struct command check_command;
extern const struct command allocators_command;
extern const struct command peers_command;
extern const struct command structs_command;
extern const struct command scaling_command;
extern const struct command micro_command;
extern const struct command generate_command;

// Parses a command's arguments. False: it has printed help or an error, and `*status` says which.
bool command_parse(const struct command *command, const struct cli_option *options, int argc,
                   char **argv, struct operands *operands, enum exit_status *status);

// Checks a command's two optional output files before it measures, and picks the stream for its
// report: standard error if one of them is "-", since that needs standard output to itself.
bool command_plan_outputs(const char *first, const char *second, FILE **report,
                          struct error *error);

// The same for any number of them.
bool command_plan_many_outputs(const char *const *paths, size_t count, FILE **report,
                               struct error *error);

// Refuses an output that would replace one of the inputs. Any of these paths may be null.
bool command_spare_inputs(const char *output, const char *const *inputs, size_t count,
                          struct error *error);

#endif
