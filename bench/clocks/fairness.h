// What keeps a timing from favouring one side: the order of turns, the core, and the physical pages
// that hold the program.
#ifndef BENCH_CLOCKS_FAIRNESS_H
#define BENCH_CLOCKS_FAIRNESS_H

#include <sched.h>

#include "bench/support/error.h"

struct generator {
  unsigned short state[3]; // for erand48
};

// The numbers below `count` in a random order that the seed decides. The caller frees them.
size_t *shuffled_indices(size_t count, unsigned long seed);

// Orders in which `count` sides take turns. Each block of `count` orders is a random Latin square:
// every side has every place once.
struct turns {
  size_t count;
  size_t taken;
  size_t *order;
  struct generator random;
};

struct turns turns_create(size_t count, unsigned long seed);
const size_t *turns_next(struct turns *turns);
void turns_free(struct turns *turns);

// Confines this thread, and the processes that it starts, to the core that it is on. Where the
// system forbids that, it does nothing. Returns what core_release needs to undo it.
cpu_set_t core_hold(void);
void core_release(const cpu_set_t *allowed);

// A program's file stays in the same physical pages from one start to the next, and so keeps its
// luck with the caches. A copy in memory draws new pages. A script is run where it is.
struct fresh_program {
  char *path;
  int descriptor;
};

// Close it even after a failure.
bool fresh_program_open(struct fresh_program *program, const char *path, struct error *error);
void fresh_program_close(struct fresh_program *program);

#endif
