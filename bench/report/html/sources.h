// Turns the files that a user names into the documents of a report.
#ifndef BENCH_REPORT_HTML_SOURCES_H
#define BENCH_REPORT_HTML_SOURCES_H

#include "bench/compare/thresholds.h"

// An array for html_save, or null with an error that names the file. Files are told apart by their
// content. A history database brings its newest run and comparisons for its latest events, and
// exactly two run files bring their comparison.
json_t *html_gather(const char *const *paths, size_t count, const struct thresholds *thresholds,
                    struct error *error);

#endif
