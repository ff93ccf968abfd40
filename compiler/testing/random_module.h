// Seeded, valid modules for property tests: nested regions of every kind with far exits, phis,
// swizzles, names and locations. They are edited after they are built, so that indices, uses and
// predecessor slots are out of layout order and the heap holds dead nodes.
#ifndef SN_TESTING_RANDOM_MODULE_H
#define SN_TESTING_RANDOM_MODULE_H

#include "compiler/base/hash.h"
#include "compiler/testing/fixture.h"

// A number below `limit`. Any state will do as a seed.
static inline uint32_t sn_test_random(uint64_t *state, uint32_t limit) {
  return sn_hash_finish(sn_hash_add(0, ++*state)) % limit;
}

// One of the fixture's modules.
struct sn_module *sn_test_random_module(uint32_t seed);

#endif
