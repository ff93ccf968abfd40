// Where each input's output goes.
#ifndef SN_COMPILER_CLI_DESTINATION_H
#define SN_COMPILER_CLI_DESTINATION_H

#include "compiler/cli/command.h"

enum destination_kind { TO_NOWHERE, TO_STANDARD_OUTPUT, TO_FILES };

struct destination {
  enum destination_kind kind;
  char **paths; // with TO_FILES, one for each input
  size_t path_count;
};

// Returns false, after a message, if some output would be lost or garbled. Creates the folder that
// --out-dir names. Call destination_free either way.
bool destination_plan(struct destination *destination, const struct command *command);
void destination_free(struct destination *destination);

#endif
