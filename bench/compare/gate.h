// The gate: holds what moved against the thresholds.
#ifndef BENCH_COMPARE_GATE_H
#define BENCH_COMPARE_GATE_H

#include "bench/compare/thresholds.h"

// Sets "findings", "verdict" and "summary" of one target's comparison, from the rest of it.
void gate_judge(json_t *result, const struct thresholds *thresholds);

#endif
