// Reads profiles in Callgrind's format, which the chapter "Callgrind Format Specification" of
// Valgrind's manual defines. Only self costs are kept: calls and jumps are checked and passed over.
#ifndef BENCH_COUNT_DUMP_H
#define BENCH_COUNT_DUMP_H

#include <stddef.h>
#include <stdint.h>

#include "bench/support/error.h"

// The events that Callgrind can count, each with its name in a dump. Others are passed over.
#define DUMP_EVENTS(X)                                                                             \
  X(INSTRUCTIONS, "Ir")                                                                            \
  X(READS, "Dr")                                                                                   \
  X(WRITES, "Dw")                                                                                  \
  X(L1_FETCH_MISSES, "I1mr")                                                                       \
  X(L1_READ_MISSES, "D1mr")                                                                        \
  X(L1_WRITE_MISSES, "D1mw")                                                                       \
  X(LL_FETCH_MISSES, "ILmr")                                                                       \
  X(LL_READ_MISSES, "DLmr")                                                                        \
  X(LL_WRITE_MISSES, "DLmw")                                                                       \
  X(CONDITIONALS, "Bc")                                                                            \
  X(CONDITIONAL_MISSES, "Bcm")                                                                     \
  X(INDIRECTS, "Bi")                                                                               \
  X(INDIRECT_MISSES, "Bim")

enum dump_event {
#define ENUMERATE(event, name) EVENT_##event,
  DUMP_EVENTS(ENUMERATE)
#undef ENUMERATE
      EVENT_COUNT
};

struct dump_share {
  const char *file;
  int64_t instructions;
};

// What one function cost in one part of a profile. A name that the profile lacks is "???".
struct dump_function {
  const char *trigger; // why the part was dumped: "Client Request: dce"
  const char *object;
  const char *file; // of its first instruction, which may have been inlined from elsewhere
  const char *name;
  int64_t costs[EVENT_COUNT];
  struct dump_share *shares; // its instructions by source file, in order of appearance
  size_t share_count;
};

typedef void dump_visitor(void *user, const struct dump_function *function);

// Visits each function that has a cost of its own, in the order of the text, which it cuts into
// lines in place. Each part must end with its `totals:`, and add up to them.
bool dump_read(char *text, dump_visitor *visit, void *user, struct error *error);

#endif
