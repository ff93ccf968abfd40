// The totals of a run. They follow from its shader records alone, so any subset or union of
// records can be summed up again.
#ifndef BENCH_MEASURE_SUMMARY_H
#define BENCH_MEASURE_SUMMARY_H

#include "bench/support/json.h"

// Sets the run's "corpus", "total", "passes", "nodes" and "code" from `shaders`.
void summarise_run(json_t *run, const json_t *shaders);

// Adds the costs and runs of one pass's record to another's.
void add_pass(json_t *total, const json_t *pass);

// A new array of the same records, in the order in which a folder of their names would be walked.
// With it, a run does not depend on the order of its operands or on how it was sharded.
json_t *in_name_order(const json_t *shaders);

#endif
