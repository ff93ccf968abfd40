// Loop analysis: how often a loop repeats.
#ifndef SN_OPT_TRIP_COUNT_H
#define SN_OPT_TRIP_COUNT_H

#include "compiler/ir/ir.h"

struct sn_trip_count {
  sn_region exit; // the `if` that ends the loop; none if no count was found
  uint32_t trips; // back edges taken before it does; another exit may be taken earlier
};

// Looks no further than `limit` trips.
struct sn_trip_count sn_find_trip_count(struct sn_module *m, sn_region loop, uint32_t limit);

#endif
