// Each allocator's rounding. strategy_test.c checks glibc's and jemalloc's against the libraries.
#include "bench/worker/size_class.h"

#include <string.h>

#include "bench/support/memory.h"
#include "compiler/base/heap_gc.h"

static size_t round_up(size_t bytes, size_t step) {
  return (bytes + step - 1) / step * step;
}

static size_t arena_class(size_t bytes) {
  return round_up(bytes, 4);
}

// A chunk starts with its size, and is large enough to be linked into a bin.
static size_t glibc_class(size_t bytes) {
  return bytes <= 24 ? 32 : round_up(bytes + 8, 16);
}

// Four classes for each doubling, and at least 16 bytes apart.
static size_t jemalloc_class(size_t bytes) {
  size_t step = 16;
  while (step < (bytes + 7) / 8)
    step *= 2;
  return bytes <= 8 ? 8 : round_up(bytes, step);
}

static const struct rounding {
  const char *allocator;
  size_t (*round)(size_t bytes);
} roundings[] = {{"arena", arena_class},
                 {"gc", sn_gc_cell_bytes},
                 {"malloc", glibc_class},
                 {"jemalloc", jemalloc_class}};

const char *size_class_allocator(size_t index) {
  return index < COUNT_OF(roundings) ? roundings[index].allocator : NULL;
}

size_t size_class(const char *allocator, size_t bytes) {
  for (size_t i = 0; i < COUNT_OF(roundings); i++)
    if (strcmp(roundings[i].allocator, allocator) == 0)
      return roundings[i].round(bytes);
  return 0;
}
