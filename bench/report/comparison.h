// A comparison for a terminal or a pull request: the verdict, then what moved, largest first.
#ifndef BENCH_REPORT_COMPARISON_H
#define BENCH_REPORT_COMPARISON_H

#include "bench/report/report.h"

// `top` is the length of each list of functions, files and shaders.
void report_comparison(const struct page *page, const json_t *comparison, size_t top);

// One target's code, in the format of shader-db's report.
void report_code(const struct page *page, const json_t *target, size_t top);

#endif
