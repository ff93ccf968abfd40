// What the interpreter's tests share: a workload with one storage buffer, and one run of it.
#ifndef BENCH_CHECK_INTERPRETER_TRIAL_H
#define BENCH_CHECK_INTERPRETER_TRIAL_H

#include <string.h>

#include "bench/check/interpreter/interpreter.h"
#include "tools/testing/test.h"

enum { TRIAL_BYTES = 256 };

struct trial {
  struct workload workload; // memory 0 is zeroed, and is the buffer at binding 0
  struct outcome outcome;
  void (*interpret)(struct sn_module *, const struct workload *, struct outcome *);
};

// Ends the previous trial.
struct trial *trial_begin(enum stage stage);

// Validates a module of these declarations and this body of `main`, and runs it. It also declares
// `$words`, the buffer as a run-time array of u32, and `put(index, value)` as `$put`. A compute
// module has `lanes` invocations a workgroup, each with its `$index`; the others have the
// `interface`.
enum run_status trial_run(struct trial *trial, uint32_t lanes, const char *interface,
                          const char *declarations, const char *body);

// Both of those, for one workgroup.
struct trial *trial_compute(uint32_t lanes, const char *declarations, const char *body);

// Stores `%result`, which the body defines with this type, at the start of the buffer.
struct trial *trial_value(const char *type, const char *body);

uint32_t result_word(const struct result *result, size_t index);
float result_float(const struct result *result, size_t index);
float result_error(const struct result *result, size_t index);
bool result_is_open(const struct result *result, size_t index);

// The first words of the buffer, in decimal with a space between, and `?` for one that is open; or
// the reason, if the run did not finish.
const char *trial_words(const struct trial *trial, size_t count);
// The same for floats. One that has an error bound gets six digits and a `~`.
const char *trial_floats(const struct trial *trial, size_t count);

#endif
