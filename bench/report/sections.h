// The parts that reports share.
#ifndef BENCH_REPORT_SECTIONS_H
#define BENCH_REPORT_SECTIONS_H

#include "bench/report/report.h"

// The build, the machine and the corpus if there is one, a line each.
void report_provenance(const struct page *page, const json_t *document);

// Each shader that was skipped or failed, with its cause.
void report_unmeasured(const struct page *page, const json_t *document);

// A field of a record as a table's next cell.
void count_cell(struct table *table, const json_t *record, const char *key);
void time_cell(struct table *table, const json_t *record, const char *key);
void bytes_cell(struct table *table, const json_t *record, const char *key);

// A record's "spread_ns" as a share of its "time_ns".
void spread_cell(struct table *table, const json_t *record);

#endif
