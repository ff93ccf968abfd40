// Microbenchmarks, as sinter-bench sees them: the programs in helper/ run them, one process for
// each benchmark in each round. docs/formats.md describes the documents.
#ifndef BENCH_MICRO_MICRO_H
#define BENCH_MICRO_MICRO_H

#include "bench/support/json.h"
#include "bench/support/page.h"
#include "bench/support/text.h"

#define MICRO_FORMAT "sinter-micro"
#define MICRO_VERSION 1
#define MICRO_COMPARISON_FORMAT "sinter-micro-comparison"
#define MICRO_COMPARISON_VERSION 1

// The most that the shim's empty loop may cost, against google-benchmark's own.
#define MICRO_SHIM_LIMIT 1.2

struct contest_settings;

struct micro_settings {
  const char *filter; // a POSIX extended regular expression, or null
  int repetitions;
  double min_time_seconds;
  bool counts;
};

// The records of the benchmarks that the filter matches, with no figures yet. Null if it is no
// regular expression, or matches none. A record's `request` and `helper` say how to run it.
json_t *micro_choose(const char *filter, struct error *error);

// A micro file. A benchmark that fails has a `message` in place of figures; null means a broken
// set-up.
json_t *micro_measure(const struct micro_settings *settings, struct error *error);

size_t micro_count_failures(const json_t *results);

void micro_report(const struct page *page, const json_t *results);

// Whether the path is a regular file that calls itself a micro file.
bool micro_is_file(const char *path);

// Checks format, version and shape. The error names the file.
json_t *micro_file_load(const char *path, struct error *error);

// `labels` name the two sides. The gate trips if a benchmark's instructions rise by more than
// `threshold_percent`, or if it fails only in `new`. Null if they share no benchmark.
json_t *micro_compare(const json_t *base, const json_t *new, const char *const labels[2],
                      double threshold_percent, struct error *error);

// The same for the files and the thresholds that the arguments of `compare` name.
json_t *micro_contest(const struct contest_settings *settings, struct error *error);

void micro_report_comparison(const struct page *page, const json_t *comparison);

// Three significant digits, for figures that may be well below 1: "0.271", "12.3", "1230".
struct label micro_figure_label(double figure);

#endif
