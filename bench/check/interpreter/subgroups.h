// How lanes see one another. A subgroup is an aligned run of lanes, and so is a quad:
//
//   0 1
//   2 3
#ifndef BENCH_CHECK_INTERPRETER_SUBGROUPS_H
#define BENCH_CHECK_INTERPRETER_SUBGROUPS_H

#include "bench/check/interpreter/machine.h"

// The active lanes of the next aligned run of `size`, from place `*at` of the active list on. Empty
// at the end.
struct lane_list next_cluster(const struct machine *vm, uint32_t *at, uint32_t size);

// The difference across a lane's quad, along x (axis 0) or y (axis 1), of a number that `of` gives
// for any lane. Poison if a lane that it needs is not active.
enum grain { GRAIN_FINE, GRAIN_COARSE, GRAIN_EITHER };
struct quad_source {
  struct real (*of)(const void *context, uint32_t lane);
  const void *context;
};
struct real quad_difference(const struct machine *vm, struct float_mode mode,
                            struct quad_source source, uint32_t lane, uint32_t axis,
                            enum grain grain);

#endif
