// Finds the steps and the creep along a line.
#ifndef BENCH_HISTORY_EVENTS_H
#define BENCH_HISTORY_EVENTS_H

#include "bench/history/lines.h"

struct thresholds;

// A new array of events, oldest first, as docs/history.md describes them. The caller holds the
// transaction, since whole runs are read wherever a shader was lost or gained.
// The records in `points` get their "change": the instructions by which they were judged.
json_t *events_find(const struct lines *lines, const struct line *line, struct database *database,
                    const struct thresholds *thresholds, json_t *points);

#endif
