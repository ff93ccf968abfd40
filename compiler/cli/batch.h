// Compiles all of a command's inputs, on as many threads as it asks for.
#ifndef SN_COMPILER_CLI_BATCH_H
#define SN_COMPILER_CLI_BATCH_H

#include "compiler/cli/worker.h"

// `first` works on the calling thread, and ends with the pass table of the whole batch. Standard
// output and standard error get the same bytes in the same order for any number of threads.
enum exit_status batch_compile(struct worker *first);

#endif
