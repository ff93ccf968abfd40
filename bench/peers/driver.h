// The peer of a machine target is its driver, which is not at hand. A table gives what that made of
// each module, and its time as a multiple of spirv-opt's, which can be measured here.
#ifndef BENCH_PEERS_DRIVER_H
#define BENCH_PEERS_DRIVER_H

#include "bench/worker/client.h"

struct driver {
  const char *name;
  json_t *figures; // under each module's name: "instructions" and "time"
};

// Reads the columns `module`, `DRIVER_inst` and `DRIVER_time` of a CSV file. The error names it.
bool driver_open(struct driver *driver, const char *target, const char *path, struct error *error);
void driver_close(struct driver *driver);

// False, and the record is a skip, if the table has no figures for it.
bool driver_lists(const struct driver *driver, json_t *record);

// Turns a measured record's comparison with spirv-opt into one with the driver. The worker still
// holds the module.
void driver_restate(const struct driver *driver, struct worker *sinter, json_t *record);

#endif
