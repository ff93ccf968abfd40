// What the history keeps of a run in plain rows: its metrics, and the evidence beside them.
#ifndef BENCH_HISTORY_FIGURES_H
#define BENCH_HISTORY_FIGURES_H

#include "bench/compare/compare.h"
#include "bench/support/hash.h"
#include "bench/support/json.h"

#define FIGURE_TIME "time"
#define FIGURE_PASS_PEAK "pass-peak:"
#define FIGURE_PASS_ALLOCATED "pass-allocated:"
#define FIGURE_BETWEEN_PASSES "pass:" BETWEEN_PASSES

// An object of names and values: the metrics, the time, and each pass's memory over all shaders.
json_t *figures_of(const json_t *run);

// Names the set of shaders that a run measured. Sums compare only where this is equal.
struct hash figures_coverage(const json_t *run);

// The figures of `run` over just the shaders that `other` measured too, with the work between
// passes only if both counted it. `left_out`, unless null, is an array that gets the names of the
// other shaders.
json_t *figures_shared(const json_t *run, const json_t *other, json_t *left_out);

// A run's checksum is the sum of this over its figures, and over its commit with its series' id.
uint32_t figure_checksum(const char *name, int64_t value);

#endif
