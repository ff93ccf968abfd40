// The command's exit statuses, and the one form of its messages.
#ifndef SN_COMPILER_CLI_MESSAGE_H
#define SN_COMPILER_CLI_MESSAGE_H

#include <stdio.h>

// The command exits with the highest that it met.
enum exit_status {
  STATUS_FINE = 0,
  STATUS_REFUSED = 1, // an input was refused
  STATUS_BROKEN = 2,  // wrong usage, or a broken set-up
};

static inline enum exit_status worse_status(enum exit_status a, enum exit_status b) {
  return a > b ? a : b;
}

// Prints "sinter: MESSAGE" and a newline.
void complain(FILE *stream, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Returns its argument. If that is null, says that memory has run out and exits.
void *or_exit(void *allocation) __attribute__((returns_nonnull));

#endif
