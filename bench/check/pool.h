// Checks numbered inputs in forked workers, so that a crash or a hang costs one input.
#ifndef BENCH_CHECK_POOL_H
#define BENCH_CHECK_POOL_H

#include "bench/check/checker.h"

struct pool_job {
  const struct check_settings *settings;
  size_t count;
  size_t workers;
  double timeout_seconds; // for one input
  void *user;
  // Called in a worker.
  void (*check)(void *user, struct checker *checker, size_t index, struct check_report *report);
  // Called in this process, in the order of the inputs.
  void (*receive)(void *user, size_t index, const struct check_report *report);
};

// False if a worker cannot be started.
bool pool_run(const struct pool_job *job, struct error *error);

#endif
