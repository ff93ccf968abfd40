// Other programs, run without a shell and under a time limit.
#ifndef BENCH_SUPPORT_PROCESS_H
#define BENCH_SUPPORT_PROCESS_H

#include <stdint.h>
#include <sys/types.h>

#include "bench/support/memory.h"

#define INHERIT (-1)

enum process_end { PROCESS_EXITED, PROCESS_SIGNALLED, PROCESS_TIMED_OUT };

struct process_result {
  enum process_end end;
  int code;            // the exit status or the signal
  int64_t cpu_ns;      // user and system time
  struct bytes output; // process_run fills these two
  struct bytes messages;
};

// Starts argv[0], looked up in PATH, with these descriptors (or INHERIT) as its standard streams.
bool process_start(const char *const argv[], const int streams[3], pid_t *pid, struct error *error);

// Reaps the process, and kills it first if it outlives the deadline.
void process_wait(pid_t pid, int64_t deadline, struct process_result *result);

// Runs a program on empty input and collects what it prints. False: it could not be started.
bool process_run(const char *const argv[], double timeout_seconds, struct process_result *result,
                 struct error *error);

bool process_succeeded(const struct process_result *result);

// Puts how the process ended into words: "exited with status 3", "crashed (Segmentation fault)".
void process_describe(const struct process_result *result, struct error *description);

void process_result_free(struct process_result *result);

// Checks that `program --version` runs; if not, the error names the Debian package to install.
bool process_require(const char *program, const char *package, struct error *error);

// The milliseconds that poll() may wait without passing the deadline by more than one.
int poll_timeout(int64_t deadline);

#endif
