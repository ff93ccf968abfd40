// Allocation for a command-line tool: running out of memory ends the program with status 2.
#ifndef BENCH_SUPPORT_MEMORY_H
#define BENCH_SUPPORT_MEMORY_H

#include <stddef.h>

#include "bench/support/error.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Returns `allocation`, or ends the program if it is null.
void *must(void *allocation) __attribute__((returns_nonnull));

// Zeroed room for `count` elements.
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

// Makes room for one more element in an array that only this function has grown from null.
void *grow(void *array, size_t count, size_t size) __attribute__((returns_nonnull));

// A new string, which the caller frees.
char *format_string(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));

// An owned run of bytes. A NUL follows the last one, so that text can be used as a string.
struct bytes {
  char *data;
  size_t size;
  size_t capacity;
};

void bytes_append(struct bytes *bytes, const void *data, size_t size);
void bytes_free(struct bytes *bytes);

#endif
