// What `sinter-bench import` prints, after the lines for what it skipped.
#ifndef BENCH_IMPORT_REPORT_H
#define BENCH_IMPORT_REPORT_H

#include "bench/import/harvest.h"
#include "bench/import/profile.h"

// `basis` says what the costs are: "instructions for spirv".
void report_subset(const struct page *page, const struct profile *profile,
                   const struct subset *subset, const char *basis);

// The modules that could not be picked, and why: the first few, or all.
void report_left_out(const struct page *page, const struct profile *profile, bool is_verbose);

// What was read, and what became of it in `corpus`.
void report_import(const struct harvest *harvest, const struct depot *corpus);

#endif
