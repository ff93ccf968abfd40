// Whole files, and the parts of the installed tree. Errors name the cause; those
// of writing name the file too. The path "-" is standard input or output.
#ifndef BENCH_SUPPORT_FILES_H
#define BENCH_SUPPORT_FILES_H

#include <stdio.h>

#include "bench/support/memory.h"

// Reads a file of at most `limit` bytes into an empty buffer, which stays empty after a failure.
bool file_read(const char *path, size_t limit, struct bytes *contents, struct error *error);

// Replaces a file atomically: a reader sees, and a failure leaves, the old contents or the new.
bool file_write(const char *path, const void *data, size_t size, struct error *error);

// The same, for contents that need not be in memory all at once. `print` is false if a write fails.
struct file_contents {
  bool (*print)(FILE *file, const void *source);
  const void *source;
};
bool file_print(const char *path, struct file_contents contents, struct error *error);

// Whether file_write is likely to succeed, so that a long measurement can be refused up front.
// A null path is an output that was not asked for, and passes.
bool file_check_writable(const char *path, struct error *error);

// Whether both paths lead to one regular file, or would create one. Null and "-" lead to none.
bool file_is_same(const char *first, const char *second);

// The path `relative` from the folder that holds `file`.
char *path_beside(const char *file, const char *relative);

// The path `relative` from the prefix under which this program is installed.
char *installed_path(const char *relative);

// The path `relative` from the prefix of tools/install-peers, whether or not that exists.
char *peers_path(const char *relative);

#endif
