// The command line, parsed.
#ifndef SN_COMPILER_CLI_COMMAND_H
#define SN_COMPILER_CLI_COMMAND_H

#include <stdio.h>

#include "compiler/include/sinter.h"

enum action { ACTION_COMPILE, ACTION_HELP, ACTION_VERSION, ACTION_LIST_PASSES };

// The strings point into argv.
struct command {
  enum action action;
  sinter_options options;
  sinter_spec *specs; // the array behind options.specs
  sinter_key *key;    // behind options.key
  bool key_is_standard_input;
  bool stats;
  bool time_passes;
  uint32_t threads;
  const char *output;  // null unless -o was given
  const char *out_dir; // null unless --out-dir was given
  char *const *inputs;
  size_t input_count;
};

// Returns false, after a message, for wrong usage. Call command_free either way.
bool command_parse(struct command *command, int argc, char **argv);
void command_free(struct command *command);

void command_print_help(FILE *stream);

#endif
