// Reads inputs and writes outputs. Each function returns 0 or an errno value.
#ifndef SN_COMPILER_CLI_FILES_H
#define SN_COMPILER_CLI_FILES_H

#include <stddef.h>

enum { MAX_INPUT_MIB = 256 };

// Starts as all zeros and serves input after input, so it grows only for a new largest one.
struct read_buffer {
  char *bytes;
  size_t size;
  size_t capacity;
};

// Reads all of `path`, or of standard input for "-". Returns EFBIG past MAX_INPUT_MIB.
int read_input(struct read_buffer *buffer, const char *path);

// Replaces a regular file in one step and keeps its permissions, so a failure leaves it as it was.
// A symbolic link is followed; a device or a FIFO is written to, never replaced.
int write_output(const char *path, const void *bytes, size_t size);

// As `mkdir -p`.
int make_folders(const char *path);

#endif
