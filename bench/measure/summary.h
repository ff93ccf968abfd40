// The totals of a run. They follow from its shader records alone, so any subset or union of
// records can be summed up again.
#ifndef BENCH_MEASURE_SUMMARY_H
#define BENCH_MEASURE_SUMMARY_H

#include "bench/support/json.h"

// Sets the run's "corpus", "total", "passes", "nodes" and "code" from `shaders`.
void summarise_run(json_t *run, const json_t *shaders);

#endif
