// What each pass costs on each module of a depot: counted now, or taken from a run file.
#ifndef BENCH_IMPORT_PROFILE_H
#define BENCH_IMPORT_PROFILE_H

#include "bench/import/depot.h"
#include "bench/import/subset.h"

struct profile {
  json_t *modules; // the depot's records, one for each row of `costs`, in the order of their hashes
  json_t *passes;  // a name for each column, in order
  json_t *left_out; // for each module without a row, a line that says why
  struct cost_table costs;
};

// Exact instruction counts, by the installed worker. `jobs` may be 0 for every core.
bool profile_count(struct profile *profile, const struct depot *depot, const char *target, int jobs,
                   struct error *error);

// The field `cost` of the passes in a run file, whose shaders are matched by content.
void profile_from_run(struct profile *profile, const struct depot *depot, const json_t *run,
                      const char *cost);

// Harmless on a zeroed profile.
void profile_free(struct profile *profile);

#endif
