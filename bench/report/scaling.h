// The report of `sinter-bench scaling`.
#ifndef BENCH_REPORT_SCALING_H
#define BENCH_REPORT_SCALING_H

#include "bench/scaling/scaling.h"
#include "bench/support/page.h"

struct scaling_report {
  json_t *provenance;
  struct axis_result *axes;
  size_t axis_count; // at least 1
  bool gates_time;
  bool every_pass; // add a table of passes for each axis
};

void report_scaling(const struct page *page, const struct scaling_report *report);

#endif
