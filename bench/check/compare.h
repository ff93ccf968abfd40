// Holds one outcome against another, as a guide directs.
//
// A guide is an outcome whose marks say what each written byte is, and whose errors say how far a
// float may stray. The interpreter's run of the reference is one. Integers and unwritten memory
// must be equal. Floats may differ by twice their error, since either side may carry it, plus
// FLOAT_SLACK units in the last place, plus the least normal number, which a flush may take away.
#ifndef BENCH_CHECK_COMPARE_H
#define BENCH_CHECK_COMPARE_H

#include "bench/check/workload.h"

enum { FLOAT_SLACK = 4 };

struct comparison {
  bool differs;
  struct error difference; // the first: where it is, and both values
  // The bytes that were written and held to a value. A float counts only if its tolerance is well
  // below its size, and coverage only if some pixels were discarded and some were not.
  size_t checked;
};

void compare_outcomes(const struct workload *workload, const struct outcome *guide,
                      const struct outcome *expected, const struct outcome *actual,
                      struct comparison *comparison);

// A guide for a run that the interpreter cannot make: what the run changed is taken to be written,
// with its declared type, and a float to be good to one part in a thousand.
void guide_from_types(struct outcome *guide, const struct workload *workload,
                      const struct outcome *declared, const struct outcome *run);

// Moves each float of the workload by a few units in the last place.
void nudge_floats(struct workload *workload, const struct outcome *declared);

// Loosens a guide by what it sees in two runs of one module on nearly the same input: a float gets
// a multiple of their distance as its error, and anything else that differs becomes undefined.
void loosen_guide(struct outcome *guide, const struct outcome *run, const struct outcome *nudged);

#endif
