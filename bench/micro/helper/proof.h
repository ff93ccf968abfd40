// Evidence of who serves this process's nodes.
#ifndef BENCH_MICRO_HELPER_PROOF_H
#define BENCH_MICRO_HELPER_PROOF_H

#include <stdbool.h>
#include <stdint.h>

// The heap's strategy. For one that calls malloc, it goes by the object that malloc resolves to:
// "malloc" for glibc, "jemalloc", or else that object's path.
const char *proof_allocator(void);

// The bytes in use, by glibc's or jemalloc's own account. False if neither serves malloc.
bool proof_malloc_bytes(int64_t *bytes);

#endif
