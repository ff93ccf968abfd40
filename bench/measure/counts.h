// Adds exact counts to the records of a run.
#ifndef BENCH_MEASURE_COUNTS_H
#define BENCH_MEASURE_COUNTS_H

#include "bench/corpus/corpus.h"
#include "bench/count/count.h"

// Counts each shader whose record, at the same index, is measured. One that fails now loses its
// figures. Returns what count_modules does.
json_t *counts_add(const struct count_settings *settings, const struct corpus *corpus,
                   json_t *records, struct error *error);

// Adds the `files` and `functions` of the passes and the driver in `profile`, which may be another
// run, to those of `run`, and gives it the profile's `counter`.
void counts_add_sources(json_t *run, const json_t *profile);

#endif
