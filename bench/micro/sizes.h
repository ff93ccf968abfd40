// The sizes of a benchmark. Their names are the same everywhere, and what they hold follows the
// machine's caches.
#ifndef BENCH_MICRO_SIZES_H
#define BENCH_MICRO_SIZES_H

#include "bench/support/json.h"

enum size { SIZE_L1, SIZE_L2, SIZE_L3, SIZE_MEMORY, SIZES };

extern const char *const size_names[SIZES];

#define CACHES_FOLDER "/sys/devices/system/cpu/cpu0/cache"

// A micro file's `caches`, from a folder laid out as CACHES_FOLDER is. Empty if that says nothing.
json_t *caches_read(const char *folder);

// How many instructions the program of a size has; 0 if the machine lacks that cache.
int64_t size_instructions(const json_t *caches, int64_t memory_bytes, enum size size);

// False if the bound on memory keeps the largest size from being twice the last cache.
bool sizes_outgrow_caches(const json_t *caches, int64_t memory_bytes);

#endif
