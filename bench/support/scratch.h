// Private folders under $TMPDIR that go away however this process ends, Ctrl-C and SIGKILL
// included.
#ifndef BENCH_SUPPORT_SCRATCH_H
#define BENCH_SUPPORT_SCRATCH_H

#include <sys/types.h>

#include "bench/support/memory.h"

struct scratch {
  char *path;
  pid_t sweeper; // removes the folder if this process is killed, which closes `lifeline`
  int lifeline;
};

// A failure leaves `scratch` zeroed.
bool scratch_open(struct scratch *scratch, struct error *error);

// Removes the folder with all that is in it. Harmless on a zeroed scratch.
void scratch_close(struct scratch *scratch);

// Writes a file in a scratch folder. Unlike file_write, it is not atomic and waits for no disk.
bool scratch_write(const char *path, const struct bytes *contents, struct error *error);

#endif
