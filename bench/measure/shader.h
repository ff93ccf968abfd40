// Measures one shader through a worker: its memory, nodes and code, then its warm times.
#ifndef BENCH_MEASURE_SHADER_H
#define BENCH_MEASURE_SHADER_H

#include "bench/measure/trace.h"
#include "bench/worker/client.h"

struct shader_meter {
  struct worker *worker;
  int repetitions;     // 0: no clocks
  struct trace *trace; // may be null
  bool folds;
};

// A survey_step whose `user` is a struct shader_meter. Fills in a run file's shader record.
void measure_shader(void *user, const struct bytes *module, json_t *record);

// Copies the field `key` of a reply and of each of its passes to a shader's record and its passes.
void keep_with_passes(json_t *record, const json_t *reply, const char *key);

// Folds a shader's record. What identifies it, its status and the costs that rank it stay visible.
void fold_shader(json_t *record);

#endif
