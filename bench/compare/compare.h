// Compares two runs, and judges the difference. docs/formats.md describes the documents.
#ifndef BENCH_COMPARE_COMPARE_H
#define BENCH_COMPARE_COMPARE_H

#include "bench/compare/thresholds.h"

#define COMPARISON_FORMAT "sinter-comparison"
#define COMPARISON_VERSION 1

// The row for a compile's work outside its passes. No pass can have this name.
#define BETWEEN_PASSES "(between passes)"

// What moved from one run to the other and what tripped the gate: an element of a comparison's
// "targets". If the runs have no shader in common, its "verdict" is "none".
json_t *compare_runs(const json_t *base, const json_t *new, const struct thresholds *thresholds);

// The same, but growth that `budgets` allow is no finding, nor is its price in peak memory.
json_t *compare_budgeted_runs(const json_t *base, const json_t *new, const json_t *budgets,
                              const struct thresholds *thresholds);

// What compare_runs gives for a target that only BASE has, which is a failure.
json_t *compare_lost_target(const char *target);

// Whether a comparison, or one of its targets, tripped the gate.
bool comparison_failed(const json_t *comparison);

// Takes over `targets`.
json_t *comparison_create(const char *base_label, const char *new_label, json_t *targets);

#endif
