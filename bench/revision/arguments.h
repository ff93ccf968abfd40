// A command line that is put together piece by piece.
#ifndef BENCH_REVISION_ARGUMENTS_H
#define BENCH_REVISION_ARGUMENTS_H

#include "bench/support/memory.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

struct arguments {
  char **items;
  size_t count;
};

// Takes over `item`.
void arguments_take(struct arguments *arguments, char *item);

// Copies a list that ends with a null. A null list is empty.
void arguments_add(struct arguments *arguments, const char *const *list);

// The items, followed by a null. Valid until the next change.
const char *const *arguments_list(struct arguments *arguments);

void arguments_free(struct arguments *arguments);

#endif
