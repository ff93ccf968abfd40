// Reads Bazel's exit status and log. Status 1 covers every action that failed, a compiler that was
// killed or ran out of room as much as one that found a fault, so the log has to tell them apart.
#include "bench/revision/diagnosis.h"

#include <stdlib.h>
#include <string.h>

#include "bench/support/memory.h"
#include "bench/support/text.h"

enum { BAZEL_BUILD_FAILED = 1, BAZEL_WRONG_OPTIONS = 2, BAZEL_INTERRUPTED = 8 };
enum { SHELL_CANNOT_RUN = 126, SHELL_SIGNALLED = 128 };
enum { QUOTED_LINES = 3, QUOTED_WIDTH = 200 };

static const char *const machine_faults[] = {
    "No space left on device",
    "Disk quota exceeded",
    "File size limit exceeded",
    "File too large",
    "Read-only file system",
    "Input/output error",
    "Too many open files",
    "Cannot allocate memory",
    "out of memory",
    "OutOfMemoryError",
    "Resource temporarily unavailable",
    "signal terminated program",
    "(Killed)",
    "(Interrupt)",
    "(Terminated)",
    "(Hangup)",
    "Auto-Configuration Error",
    "install Debian's",
    "fatal error: jansson.h: No such file",
    "fatal error: nettle/",
    "fatal error: valgrind/",
    "cannot find -ljansson",
    "cannot find -lnettle",
    NULL,
};
static const char *const state_faults[] = {
    "corrupt installation",
    "Error during action cache initialization",
    "file format not recognized",
    "file is empty",
    "file too short",
    NULL,
};
static const char *const compiler_errors[] = {"error: ", "undefined reference", NULL};
static const char *const bazel_errors[] = {"ERROR: ", "FATAL: ", NULL};
static const char *const anything[] = {"", NULL};

static bool has_any(const char *line, const char *const *marks) {
  for (; *marks; marks++)
    if (strstr(line, *marks))
      return true;
  return false;
}

// Adds the first lines that hold one of the marks. Those that a compiler indents quote the source,
// which may say anything.
static bool quote(const char *log, const char *const *marks, struct error *cause) {
  char *copy = must(strdup(log));
  int count = 0;
  for (char *rest = copy; rest && count < QUOTED_LINES;) {
    const char *line = strsep(&rest, "\n");
    if (!*line || *line == ' ' || !has_any(line, marks))
      continue;
    char *start = must(strndup(line, QUOTED_WIDTH));
    char *printable = text_printable(start);
    error_format(cause, "%s\n  %s", cause->text, printable);
    free(printable);
    free(start);
    count++;
  }
  free(copy);
  return count > 0;
}

enum diagnosis diagnose(int status, const char *log, struct error *cause) {
  if (status == BAZEL_INTERRUPTED || status > SHELL_SIGNALLED) {
    error_format(cause, "the build was interrupted");
    return DIAGNOSIS_SET_UP;
  }
  error_format(cause, "the fault lies with this machine");
  if (quote(log, machine_faults, cause))
    return DIAGNOSIS_SET_UP;
  error_format(cause, "Bazel's own files are damaged");
  if (quote(log, state_faults, cause))
    return DIAGNOSIS_STATE;
  error_format(cause, "tools/bazel exited with status %d%s", status,
               status ? "" : " and no outputs");
  if (!quote(log, compiler_errors, cause) && !quote(log, bazel_errors, cause))
    quote(log, anything, cause);
  if (status == BAZEL_BUILD_FAILED || status == BAZEL_WRONG_OPTIONS)
    return DIAGNOSIS_SOURCES;
  return status >= SHELL_CANNOT_RUN ? DIAGNOSIS_SET_UP : DIAGNOSIS_STATE;
}
