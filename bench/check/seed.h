// Makes up a workload for any entry point from the types of what it uses.
//
// Nothing tells a size from a stride or an index, so each seed has a style, such as "every integer
// is 1" or "small and random". Real shaders stay in bounds under some styles and not under others;
// the caller tries seeds in order and drops those on which the reference goes wrong.
#ifndef BENCH_CHECK_SEED_H
#define BENCH_CHECK_SEED_H

#include "bench/check/program.h"

enum { SEED_STYLES = 17 }; // seeds from 1 on take them in turn

struct seeded {
  struct workload workload;
  // For each memory and then for the output records, the enum mark that the declared types give to
  // each byte. These results have no data.
  struct outcome declared;
};

// The same arguments give the same workload, which may have another subgroup size. False: it needs
// a resource that a workload cannot hold. The caller frees `seeded` either way.
bool seed_workload(const struct sn_module *module, const struct entry_point *entry, uint32_t seed,
                   uint32_t subgroup_size, struct seeded *seeded, struct error *error);
// On even seeds, gives the launch bases other than 0 and the triangle a perspective. Only a back
// end can get these wrong, and a device's runner does not set them up.
void seed_launch(struct workload *workload, uint32_t seed);

void seeded_free(struct seeded *seeded);

#endif
