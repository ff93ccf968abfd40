// Checks files and generated programs, and prints a line for each and a summary.
#ifndef BENCH_CHECK_BATCH_H
#define BENCH_CHECK_BATCH_H

#include <stdio.h>

#include "bench/check/checker.h"
#include "bench/corpus/corpus.h"

struct batch {
  const struct check_settings *settings;
  const struct corpus *corpus;
  size_t generated; // programs, after the corpus
  uint64_t first_program;
  size_t workers;
  double timeout_seconds;
  FILE *out;
};

// Whether a folder's file that is neither SPIR-V nor GLSL is an input: a script, or IR text.
bool batch_takes(const char *name);

enum exit_status batch_run(const struct batch *batch);

#endif
