// Runs one benchmark: under google-benchmark for times, or for one step under Callgrind.
#ifndef BENCH_MICRO_HELPER_HARNESS_H
#define BENCH_MICRO_HELPER_HARNESS_H

#include "bench/micro/helper/benchmark.h"
#include "bench/support/json.h"

// A request has `instructions` and `is_scattered`. A reply gains `items` and `working_set_bytes`.

// Also takes `repetitions` and `min_time_seconds`, and gives `samples_ns` and `counters`.
bool harness_time(const struct benchmark *benchmark, const json_t *request, json_t *reply,
                  struct error *error);

// Collects one warm step, and dumps its counts.
bool harness_count(const struct benchmark *benchmark, const json_t *request, json_t *reply,
                   struct error *error);

#endif
