// Sinter beside `spirv-opt -O`, or a driver, on a corpus, as the document of a peers file.
#ifndef BENCH_PEERS_PEERS_H
#define BENCH_PEERS_PEERS_H

#include "bench/corpus/corpus.h"
#include "bench/peers/driver.h"

#define PEERS_FORMAT "sinter-peers"
#define PEERS_VERSION 1

// The release of SPIRV-Tools against which the project's goals are set.
#define PEERS_GOAL_RELEASE "2026.4"

// The path of the peer's library, or null with an error that says how to install it.
char *peers_find_library(struct error *error);

// With a `driver`, which may be null, the peer only scales that one's figures.
// Sets `*document` in any case. False: the cold figures are incomplete.
bool peers_measure(const struct corpus *corpus, struct worker *sinter, struct worker *peer,
                   const struct driver *driver, const char *sinter_program, int rounds,
                   json_t **document, struct error *error);

#endif
