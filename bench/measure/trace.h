// A Chrome trace, which Perfetto opens: one warm compile of each shader, laid end to end.
#ifndef BENCH_MEASURE_TRACE_H
#define BENCH_MEASURE_TRACE_H

#include "bench/support/json.h"

struct trace {
  json_t *document;
  int64_t end_ns;
};

struct trace trace_create(void);

// `timeline` is that of a worker's reply to "time-passes".
void trace_add(struct trace *trace, const char *shader, const json_t *timeline);

#endif
