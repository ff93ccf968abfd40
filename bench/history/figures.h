// What the history keeps of a run in plain rows: its metrics, and the evidence beside them.
#ifndef BENCH_HISTORY_FIGURES_H
#define BENCH_HISTORY_FIGURES_H

#include "bench/support/hash.h"
#include "bench/support/json.h"

#define FIGURE_TIME "time"
#define FIGURE_PASS_PEAK "pass-peak:"

// An object of names and values: the metrics, the time, and each pass's peak summed over shaders.
json_t *figures_of(const json_t *run);

// Names the set of shaders that a run measured. Sums compare only where this is equal.
struct hash figures_coverage(const json_t *run);

// The figures of `run` over just the shaders that `other` measured too. `left_out` gets a new array
// of the names of the rest.
json_t *figures_shared(const json_t *run, const json_t *other, json_t **left_out);

// A run's checksum is the sum of this over its figures, and over its commit with its series' id.
uint32_t figure_checksum(const char *name, int64_t value);

#endif
