// Reads in chunks, so that memory follows the bytes that exist and not the sizes that they claim.
#include "bench/import/window.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

struct window window_on_memory(const void *data, size_t size) {
  return (struct window){.data = size ? data : "", .size = size, .descriptor = -1};
}

struct window window_on_file(int descriptor) {
  return (struct window){.data = (const unsigned char *)"", .descriptor = descriptor};
}

static void append(struct window *window, const void *chunk, size_t size) {
  struct bytes *buffer = &window->buffer;
  // Moving only when half of the buffer has been passed keeps the time linear.
  if (buffer->size > 2 * window->size) {
    memmove(buffer->data, window->data, window->size);
    buffer->size = window->size;
  }
  bytes_append(buffer, chunk, size);
  window->size += size;
  window->data = (const unsigned char *)buffer->data + buffer->size - window->size;
}

bool window_fill(struct window *window, size_t size) {
  while (window->size < size && window->descriptor >= 0) {
    char chunk[65536];
    ssize_t count = TEMP_FAILURE_RETRY(read(window->descriptor, chunk, sizeof chunk));
    if (count > 0) {
      append(window, chunk, (size_t)count);
    } else {
      window->fault = count < 0 ? errno : 0;
      window->descriptor = -1;
    }
  }
  return window->size >= size;
}

void window_advance(struct window *window, size_t size) {
  window->data += size;
  window->size -= size;
  window->offset += size;
}

bool window_starts_with(struct window *window, const void *prefix, size_t size) {
  return window_fill(window, size) && memcmp(window->data, prefix, size) == 0;
}

void window_free(struct window *window) {
  bytes_free(&window->buffer);
}
