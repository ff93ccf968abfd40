// Joins the shards of a run into the document that one whole run would have written.
#ifndef BENCH_MEASURE_MERGE_H
#define BENCH_MEASURE_MERGE_H

#include "bench/support/json.h"

// Loads the files, which may come in any order. Null, with the files named in the error, unless
// they are all the shards of one run, each once.
json_t *merge_shards(const char *const *paths, size_t count, struct error *error);

#endif
