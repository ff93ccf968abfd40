// One new worker process for each of the sides that a measurement compares.
#ifndef BENCH_CLOCKS_CREW_H
#define BENCH_CLOCKS_CREW_H

#include "bench/clocks/fairness.h"
#include "bench/worker/client.h"

struct side {
  const char *const *argv;        // argv[0] is a path, of which a copy runs; PATH is not searched
  const char *const *environment; // "NAME=VALUE", over the suite's own; ends with null; may be null
  const json_t *configuration;    // as in struct worker
};

struct lineup {
  const struct side *sides;
  size_t count;
  double timeout_seconds; // for one compile
  double budget_seconds;  // for the whole measurement
  unsigned long seed;
};

struct crew_member {
  struct worker worker;
  struct fresh_program program;
  const char **argv;
};

// Starts the workers in `order`, or as listed if that is null. Member i is that of side i. Null if
// one does not start. Once a worker has died, start a new crew: its client would restart it without
// its environment.
struct crew_member *crew_start(const struct lineup *lineup, const size_t *order,
                               struct error *error);
void crew_stop(const struct lineup *lineup, struct crew_member *crew);

// Loads a module into a worker, and asks for that many timed compiles. Returns the last reply.
json_t *crew_time(struct crew_member *member, const struct bytes *module, int repetitions);

#endif
