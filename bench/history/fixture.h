// Made-up runs and commits for the history's tests. What these return lasts until the case ends.
#ifndef BENCH_HISTORY_FIXTURE_H
#define BENCH_HISTORY_FIXTURE_H

#include "bench/history/store.h"

// Two shaders, each with the passes "read" and "dce" at 250,000 instructions.
struct sample {
  int64_t read, dce;  // instructions added to the first shader's passes
  int64_t peak, inst; // added to its peak, which is in dce, and to its code
  int64_t struct_bytes;
  int64_t driver;  // each shader's work between passes; 0: not counted
  int64_t request; // bytes that each shader's "read" allocates
  const char *dce_name;
  bool loses_shader;
  const char *target, *corpus, *compiler, *flags, *passes;
  size_t noise; // bytes that compress badly
};

// A new run, which the caller releases.
json_t *sample_run(const struct sample *sample);

// Commit N's name is "cN".
const char *sample_commit(int number);

// Makes a new folder the current one. The history is DB in it.
#define DB "history.db"
void sample_begin(void);

// `parent` is negative for a root. Times run backwards, so that they order nothing.
void sample_link(int number, int parent, const char *subject);
void sample_chain(int count);

bool sample_try_store(int number, const struct sample *sample, struct error *error);
#define STORE(number, ...) sample_store(number, &(struct sample){__VA_ARGS__})
void sample_store(int number, const struct sample *sample);

// The history under the default thresholds, which the caller releases.
json_t *sample_describe(void);

// Runs SQL as another program would, and gives the last value that it selects.
const char *sample_sql(const char *sql);

#endif
