// Says whose fault a failed build is. Bisection steps over a commit that does not build and history
// records it, so a fault of the machine must never pass for one of the commit.
#ifndef BENCH_REVISION_DIAGNOSIS_H
#define BENCH_REVISION_DIAGNOSIS_H

#include "bench/support/error.h"

enum diagnosis {
  DIAGNOSIS_FINE,
  DIAGNOSIS_SOURCES, // the revision's code or build settings
  DIAGNOSIS_SET_UP,  // a missing tool, a full disk, a signal
  DIAGNOSIS_STATE,   // Bazel's own files may be damaged: a fresh start may help
};

// Takes the exit status of a tools/bazel that gave no result, and all that it printed.
// `cause` gets a summary, then the first errors on indented lines.
enum diagnosis diagnose(int status, const char *log, struct error *cause);

#endif
