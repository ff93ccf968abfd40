// A run: every shader of a corpus measured through one worker, as the document of a run file.
#ifndef BENCH_MEASURE_RUN_H
#define BENCH_MEASURE_RUN_H

#include "bench/corpus/corpus.h"
#include "bench/measure/shader.h"

#define RUN_FORMAT "sinter-run"

// Raised only when a field changes its meaning. New fields leave it alone.
#define RUN_VERSION 1

json_t *run_measure(const struct corpus *corpus, struct shader_meter *meter);

// Adds the layouts of the IR's structs in the worker. Fails if one of the core four is missing.
bool run_add_structs(json_t *run, const char *worker_path, struct error *error);

#endif
