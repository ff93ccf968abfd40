// A window that moves forwards over a file, a pipe or memory. It holds only what lies between its
// position and the furthest byte asked for, so a source may be of any size.
#ifndef BENCH_IMPORT_WINDOW_H
#define BENCH_IMPORT_WINDOW_H

#include <stdint.h>

#include "bench/support/memory.h"

struct window {
  const unsigned char *data; // the bytes from the position on; window_fill may move them
  size_t size;
  uint64_t offset; // the position in the source
  int descriptor;  // negative once there is no more to read
  int fault;       // errno, if a read failed; the source then seems to end there
  struct bytes buffer;
};

struct window window_on_memory(const void *data, size_t size);

// The descriptor stays the caller's.
struct window window_on_file(int descriptor);

// Reads until the window holds `size` bytes. False if the source ends first.
bool window_fill(struct window *window, size_t size);

// `size` is at most what the window holds.
void window_advance(struct window *window, size_t size);

bool window_starts_with(struct window *window, const void *prefix, size_t size);

void window_free(struct window *window);

#endif
