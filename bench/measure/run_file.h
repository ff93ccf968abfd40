// The one reader of run files. What it accepts has the shape that docs/formats.md gives, so its
// users need check only whether an optional field is there.
#ifndef BENCH_MEASURE_RUN_FILE_H
#define BENCH_MEASURE_RUN_FILE_H

#include "bench/support/json.h"

#define RUN_FORMAT "sinter-run"

// Raised only when a field changes its meaning. New fields leave it alone.
#define RUN_VERSION 1

// Checks format, version and shape. The error names the file.
json_t *run_file_load(const char *path, struct error *error);

// The same checks of a document in memory. The error names the field.
bool run_file_check(const json_t *run, struct error *error);

#endif
