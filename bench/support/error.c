// Formats errors and prints messages.
#include "bench/support/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

void error_format(struct error *error, const char *format, ...) {
  // The arguments may quote the error's present text, to put context in front of it.
  struct error next;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(next.text, sizeof next.text, format, arguments);
  va_end(arguments);
  *error = next;
}

void complain(const char *format, ...) {
  fflush(stdout);
  fprintf(stderr, "%s: ", program_invocation_short_name);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
}

enum exit_status give_up(const struct error *error) {
  complain("%s", error->text);
  return EXIT_BROKEN;
}
