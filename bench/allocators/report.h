// The comparison of allocators for people, printed from its document alone.
#ifndef BENCH_ALLOCATORS_REPORT_H
#define BENCH_ALLOCATORS_REPORT_H

#include "bench/support/json.h"
#include "bench/support/page.h"

// `by_pass` adds a table of all passes for each strategy. Markdown is for publishing, so it always
// has those, and the method too.
void report_allocators(const struct page *page, const json_t *document, bool by_pass);

#endif
