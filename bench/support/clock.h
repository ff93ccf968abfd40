// The two clocks that the suite reads, in nanoseconds.
#ifndef BENCH_SUPPORT_CLOCK_H
#define BENCH_SUPPORT_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline int64_t clock_ns(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static inline int64_t monotonic_ns(void) {
  return clock_ns(CLOCK_MONOTONIC);
}

// The CPU time of this process, all threads and the kernel's work for them included.
static inline int64_t cpu_ns(void) {
  return clock_ns(CLOCK_PROCESS_CPUTIME_ID);
}

// The reading of the monotonic clock `seconds` from now.
static inline int64_t deadline_after(double seconds) {
  return monotonic_ns() + (int64_t)(seconds * 1e9);
}

#endif
