// The HTML report: one file that needs nothing else, neither other files nor a network.
#ifndef BENCH_REPORT_HTML_HTML_H
#define BENCH_REPORT_HTML_HTML_H

#include "bench/support/json.h"

// Writes a page atomically from an array of documents of the kinds in kinds.c.
// A null path is an output that was not asked for.
bool html_save(const json_t *documents, const char *path, struct error *error);

#endif
