// The cold figure: one whole `sinter --stats FILES...` process against the peer's summed times.
#ifndef BENCH_PEERS_COLD_H
#define BENCH_PEERS_COLD_H

#include "bench/support/json.h"
#include "bench/support/memory.h"

enum {
  COLD_LEAST_INSTRUCTIONS = 200, // smaller modules are left out,
  COLD_OUTLIER_FACTOR = 3,       // and so are those this far past the peer's median time for a byte
};

struct cold_meter {
  const char *sinter; // the program
  const char *folder; // scratch space for the modules, so that GLSL and standard input count too
  int rounds;
  double timeout_seconds; // for one module
  const char *passes;     // in place of the optimiser, or null
  const char *target;     // null: the default
};

// Keeps the module of a measured record for cold_measure, if it is large enough to be chosen.
bool cold_keep(const struct cold_meter *meter, const struct bytes *module, const json_t *record,
               struct error *error);

// Sets "cold" in each measured record: whether the cold figure takes it.
void cold_choose(const json_t *records);

// Times the chosen ones among `records`, and sets the group's "cold" unless there are none.
bool cold_measure(const struct cold_meter *meter, const json_t *records, json_t *group,
                  struct error *error);

#endif
