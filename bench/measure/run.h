// A run: every shader of a corpus measured through one worker, as the document of a run file.
#ifndef BENCH_MEASURE_RUN_H
#define BENCH_MEASURE_RUN_H

#include "bench/corpus/corpus.h"
#include "bench/measure/run_file.h"
#include "bench/measure/trace.h"

struct run_request {
  const char *worker; // the path of a sinter-worker
  const char *target;
  bool optimise;
  const char *passes; // may be null
  int repetitions;    // 0: no clocks and no hardware counters
  bool counts;
  bool simulate; // this and `growth` need `counts`
  bool growth;
  int jobs; // for counting; 0: every core
  double timeout_seconds;
  struct trace *trace; // may be null
  bool folds;          // the shaders' records are folded: see fold_shader
};

// The whole document, or null if the set-up is broken. Counting loads each shader again, so the
// corpus should be a snapshot's. If the worker's structs cannot be read, `structs_error` says why.
json_t *run_take(const struct run_request *request, const struct corpus *corpus,
                 struct error *error);

// Checks for the programs that run_take will run, so that a caller can give up before it builds.
bool run_require_tools(const struct run_request *request, struct error *error);

// All that decides the result but the worker and the corpus: for cache keys.
json_t *run_request_describe(const struct run_request *request);

// The fields of a worker's "configure" request. `passes` may be null.
json_t *run_configuration(const char *target, bool optimise, const char *passes);

// The array of target names in a worker's greeting, or null.
json_t *worker_targets(const char *worker, struct error *error);

#endif
