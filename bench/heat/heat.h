// Field heat: how often each pass reads and writes each field of the IR's nodes.
#ifndef BENCH_HEAT_HEAT_H
#define BENCH_HEAT_HEAT_H

#include "bench/corpus/corpus.h"
#include "bench/support/page.h"
#include "bench/worker/client.h"

#define HEAT_WORKER "sinter-worker-heat"
#define HEAT_TARGET "//bench/heat:" HEAT_WORKER

enum {
  HEAT_HOT_PERCENT = 5,  // a hot struct has at least this share of all accesses
  HEAT_COLD_PERCENT = 5, // a cold field has under this share of the reads of the most read one
};

// Compiles the corpus on a counting worker, which must not be open yet. Returns the shaders'
// records, and adds the heat of those that compiled to those of `layouts` that are IR nodes.
// Null: no shader compiled, or the worker's structs are not these.
json_t *heat_add(json_t *layouts, struct worker *worker, const struct corpus *corpus,
                 struct error *error);

// The two halves of that. Adds the spans of one run of a pass to each field that they touch:
void heat_add_spans(json_t *layouts, const char *pass, const json_t *spans);

// Marks hot structs and cold fields, and puts each field's busiest passes first.
void heat_conclude(json_t *layouts);

// Prints a table for each layout that has heat, and what is cold in it. `corpus` is the summary
// of the records, or null if no heat was taken.
void heat_report(const struct page *page, const json_t *layouts, const json_t *corpus);

#endif
