// The tables of a run's report that have a row for each pass.
#ifndef BENCH_REPORT_PASSES_H
#define BENCH_REPORT_PASSES_H

#include "bench/report/report.h"

// The pass table, and one of hardware counters if the run has them.
void report_passes(const struct page *page, const json_t *run);

#endif
