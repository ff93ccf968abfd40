// Warm compile times of any number of workers, taken so that rounds are independent and fair.
//
// One process can stay faster than an identical one for as long as it lives, so many samples from
// one pair of processes are worth one. Each round therefore starts new processes, on one core, and
// yields one sample for each side. Within it the sides take turns at each shader.
#ifndef BENCH_CLOCKS_INTERLEAVE_H
#define BENCH_CLOCKS_INTERLEAVE_H

#include "bench/clocks/selection.h"

#define MOST_ROUNDS 100

struct interleaving {
  struct selection selection;
  // For each round, an array with a record for each side: {"total": ns, "passes": {NAME: ns}},
  // summed over the selection. A worker that cannot time its passes has none.
  json_t *rounds;
};

// Runs rounds until the budget is spent. False: the set-up is broken. Free the result either way.
bool interleave(struct interleaving *result, const struct lineup *lineup,
                const struct corpus *corpus, struct error *error);

// A side's time in each round, for rank_paired: that of a pass, or the total if `pass` is null.
// It is 0 where the pass did not run. The caller frees the samples.
struct samples interleaving_samples(const struct interleaving *result, size_t side,
                                    const char *pass);

void interleaving_free(struct interleaving *result);

#endif
