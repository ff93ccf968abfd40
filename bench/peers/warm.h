// Times one module in Sinter's worker and in the peer's, turn and turn about.
#ifndef BENCH_PEERS_WARM_H
#define BENCH_PEERS_WARM_H

#include "bench/worker/client.h"

enum {
  WARM_TURN_NS = 2 * 1000 * 1000,     // a turn holds the compiles that fit in this time,
  WARM_TURN_COMPILES = 20,            // but at least one and at most this many
  WARM_BUDGET_NS = 150 * 1000 * 1000, // a side sits out the turns that would take it past this
};

// Adds both sides' median times and output sizes, and their ratios, to a survey's record.
// A module that only the peer fails on is a skip.
void warm_compare(struct worker *sinter, struct worker *peer, int rounds,
                  const struct bytes *module, json_t *record);

#endif
