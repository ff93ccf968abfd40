// Names content by its SHA-256.
#ifndef BENCH_SUPPORT_HASH_H
#define BENCH_SUPPORT_HASH_H

#include <stddef.h>

struct hash {
  char text[65]; // lower-case hexadecimal
};

struct hash hash_of(const void *data, size_t size);

#endif
