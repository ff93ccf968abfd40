// What a node of a given size takes up under each built-in allocator, on a 64-bit host.
#ifndef BENCH_WORKER_SIZE_CLASS_H
#define BENCH_WORKER_SIZE_CLASS_H

#include <stddef.h>

// "arena", "gc", "malloc" and "jemalloc", by index; null past the last.
const char *size_class_allocator(size_t index);

// The bytes taken, with the allocator's header for the node; 0 for any other allocator.
size_t size_class(const char *allocator, size_t bytes);

#endif
