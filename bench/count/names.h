// Names for the rows of a profile, chosen to stay the same wherever the worker was built and
// however the C compiler cloned or split a function.
#ifndef BENCH_COUNT_NAMES_H
#define BENCH_COUNT_NAMES_H

#include "bench/count/dump.h"

struct row_name {
  char text[512];
};

// The folder in which `program` was compiled, from its DWARF; "" if it has none. The caller frees.
char *source_root(const char *program);

// "compiler/ir/instr.h", or for code in a shared library "libc.so.6".
void name_file(const char *root, const char *object, const char *file, struct row_name *name);

// "visit (dead_code.c)", "memset (libc.so.6)". One that a header defines has its name alone.
void name_function(const struct dump_function *function, struct row_name *name);

#endif
