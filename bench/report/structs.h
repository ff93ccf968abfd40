// The text report of `structs`.
#ifndef BENCH_REPORT_STRUCTS_H
#define BENCH_REPORT_STRUCTS_H

#include "bench/support/json.h"
#include "bench/support/page.h"

// At most `top` structs or changes are shown field by field.
void report_structs(const struct page *page, const json_t *document, size_t top);

#endif
