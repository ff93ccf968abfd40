// Takes one input at a time from its file to its destination.
#ifndef SN_COMPILER_CLI_WORKER_H
#define SN_COMPILER_CLI_WORKER_H

#include "compiler/cli/command.h"
#include "compiler/cli/destination.h"
#include "compiler/cli/files.h"
#include "compiler/cli/message.h"
#include "compiler/cli/pass_table.h"

// All that one thread keeps from input to input.
struct worker {
  const struct command *command;
  const struct destination *destination;
  sinter_context *context;
  struct read_buffer buffer;
  struct pass_table passes;
};

// Returns false when there is no memory for a context; nothing then needs freeing.
bool worker_init(struct worker *worker, const struct command *command,
                 const struct destination *destination);
void worker_free(struct worker *worker);

// Compiles the command's input of this index. All its messages come before its first result.
enum exit_status worker_compile(struct worker *worker, size_t input, FILE *results, FILE *messages);

#endif
