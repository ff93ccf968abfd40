// Growth probes: a few generated shaders, each counted at two fixed sizes, so that a cost that
// grows faster than its input shows even where the corpus is too small to feel it.
#ifndef BENCH_MEASURE_PROBES_H
#define BENCH_MEASURE_PROBES_H

#include "bench/count/count.h"
#include "bench/worker/client.h"

// A run's `growth`, or null if the set-up is broken. `native` gives the peaks, and finds a probe
// that hangs sooner than the counter would.
json_t *probes_take(struct worker *native, const struct count_settings *settings,
                    struct error *error);

// Each probe's name with its smaller size.
json_t *probes_describe(const char *target);

#endif
