// Exact instructions for each item, from Callgrind.
#ifndef BENCH_MICRO_COUNT_H
#define BENCH_MICRO_COUNT_H

#include "bench/support/json.h"

// Not the machine's smallest size, so that machines agree.
enum { COUNTED_INSTRUCTIONS = 256 };

// Gives `instructions` to those of `records`, from micro_choose, that are of size L1 and have not
// failed.
bool micro_count(json_t *records, struct error *error);

// The path of the program that runs a record's benchmark. The caller frees it.
char *micro_helper_path(const json_t *record);

#endif
