// Messages for the user.
#include "compiler/cli/message.h"

#include <stdarg.h>
#include <stdlib.h>

void complain(FILE *stream, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("sinter: ", stream);
  vfprintf(stream, format, arguments);
  fputc('\n', stream);
  va_end(arguments);
}

void *or_exit(void *allocation) {
  if (!allocation) {
    complain(stderr, "out of memory");
    exit(STATUS_BROKEN);
  }
  return allocation;
}
