// Allocation that cannot fail, growing arrays and byte buffers.
#include "bench/support/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *must(void *allocation) {
  if (!allocation) {
    complain("out of memory");
    exit(EXIT_BROKEN);
  }
  return allocation;
}

void *allocate(size_t count, size_t size) {
  return must(calloc(count ? count : 1, size));
}

void *grow(void *array, size_t count, size_t size) {
  // The capacity is implied: the least power of two that holds `count`.
  bool full = (count & (count - 1)) == 0;
  return must(full ? reallocarray(array, count ? 2 * count : 1, size) : array);
}

char *format_string(const char *format, ...) {
  char *text = NULL;
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  return must(length < 0 ? NULL : text);
}

void bytes_append(struct bytes *bytes, const void *data, size_t size) {
  if (!bytes->data || bytes->size + size >= bytes->capacity) {
    bytes->capacity = 2 * bytes->size + size + 1;
    bytes->data = must(realloc(bytes->data, bytes->capacity));
  }
  if (size)
    memcpy(bytes->data + bytes->size, data, size);
  bytes->size += size;
  bytes->data[bytes->size] = '\0';
}

void bytes_free(struct bytes *bytes) {
  free(bytes->data);
  *bytes = (struct bytes){0};
}
