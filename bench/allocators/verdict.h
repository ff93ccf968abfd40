// Turns the figures of the strategies into comparisons, winners and sentences. It reads and writes
// only the document, so the same figures always give the same words.
#ifndef BENCH_ALLOCATORS_VERDICT_H
#define BENCH_ALLOCATORS_VERDICT_H

#include "bench/support/json.h"

// A difference in time counts if it is significant and beyond a margin. Any margin has an edge at
// which two runs disagree, so the exact counts choose between two: a difference that they confirm
// meets a margin far below itself, and one that they do not meets a margin above the clock's noise.
#define CONFIRMING_COUNTS 0.03
#define CONFIRMED_MARGIN 0.01
#define CLOCK_MARGIN 0.04

// Settings of the shipped arena whose counts are this close do the same work, and always tie.
#define SAME_WORK 0.005

#define MEMORY_MARGIN 0.03

// Adds `time`, `against_control` and `against_malloc` to each strategy whose status is "ok", and
// `verdict`, `winners`, `conclusions` and `summary` to the document.
void allocators_judge(json_t *document);

#endif
