// Errors as values, messages for the user, and the suite's exit statuses.
#ifndef BENCH_SUPPORT_ERROR_H
#define BENCH_SUPPORT_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

enum exit_status {
  EXIT_FINE = 0,
  EXIT_FAILED = 1, // an input was refused, a check failed or a gate tripped
  EXIT_BROKEN = 2, // wrong usage or a broken set-up
};

// Why something failed, as one line.
struct error {
  char text[1024];
};

void error_format(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

// Fills `error` and is false, so that a function can end with `return FAIL_WITH(error, ...)`.
#define FAIL_WITH(error, ...) (error_format(error, __VA_ARGS__), false)

// Prints one line on standard error, after the program's name.
void complain(const char *format, ...) PRINTF_LIKE(1, 2);

// Prints the error and returns EXIT_BROKEN.
enum exit_status give_up(const struct error *error);

#endif
