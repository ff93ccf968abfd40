// Reports for people. Each prints from a stored document alone, so a file holds all that is shown.
#ifndef BENCH_REPORT_REPORT_H
#define BENCH_REPORT_REPORT_H

#include "bench/support/json.h"
#include "bench/support/page.h"

// `top` is the length of each list of worst shaders.
void report_run(const struct page *page, const json_t *run, size_t top);

// Markdown is for publishing, so it states the method too.
void report_peers(const struct page *page, const json_t *peers, size_t top);

#endif
