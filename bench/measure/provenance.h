// The fields that open every stored result: its format, and when, what and where it measured.
#ifndef BENCH_MEASURE_PROVENANCE_H
#define BENCH_MEASURE_PROVENANCE_H

#include "bench/worker/client.h"

// A new document with "format", "version", "created", "build", "worker", "options" and "machine".
// The build is that of the worker's own installed tree; outside one, its revision is "unknown".
// With $SOURCE_DATE_EPOCH, that is the time and the load is left out, for reproducible files.
json_t *provenance_create(const char *format, int version, const struct worker *worker);

#endif
