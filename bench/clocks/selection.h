// The shaders that a measurement times: a seeded random sample of those that every side compiles,
// as large as leaves time for enough rounds.
#ifndef BENCH_CLOCKS_SELECTION_H
#define BENCH_CLOCKS_SELECTION_H

#include "bench/clocks/crew.h"
#include "bench/corpus/corpus.h"

struct selection {
  struct bytes *modules;
  size_t count;
  size_t corpus_count;
  size_t failed;   // some side does not compile them
  size_t too_slow; // one alone would leave too few rounds
};

// `round_cost` is what a round costs, in first compiles of each module on each side. Takes about a
// quarter of the budget at most. False: the set-up is broken. Free the selection either way.
bool selection_make(struct selection *selection, const struct lineup *lineup,
                    const struct corpus *corpus, double round_cost, struct error *error);

void selection_remove(struct selection *selection, size_t index);

// "all 12 shaders", "a random sample of 40 of 651 shaders, without ...". The caller frees it.
char *selection_describe(const struct selection *selection);

void selection_free(struct selection *selection);

#endif
