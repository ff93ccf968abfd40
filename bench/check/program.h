// A module in the IR, read without any folding, so that the interpreter sees what the input says.
#ifndef BENCH_CHECK_PROGRAM_H
#define BENCH_CHECK_PROGRAM_H

#include "bench/check/workload.h"
#include "compiler/ir/ir.h"

// It may not move, and keeps its memory from one module to the next.
struct program {
  struct sn_env env;
  struct sn_module module;
};

struct program *program_create(void);
void program_destroy(struct program *program);

// Reads SPIR-V or IR text, and validates it.
sinter_status program_read(struct program *program, const void *input, size_t size,
                           struct error *error);

struct entry_point {
  sn_value declaration;
  const char *name; // lasts until the program's next read
  bool runnable;    // it has one of the stages of a workload
  enum stage stage;
};

// False past the last.
bool program_entry_point(struct program *program, size_t index, struct entry_point *entry);

#endif
