// The program that the IR's benchmarks work on: one block of two-source additions.
//
// Instructions 2p and 2p + 1 are *twins*, which compute the same value. Their sources are the even
// twins of two of the nine pairs before them, so use lists differ in length and have four uses on
// average. The first pair adds constants. The scattered program is the same program, with its nodes
// in a random order in memory, as if passes had moved and remade all of them.
#ifndef BENCH_MICRO_HELPER_PROGRAM_H
#define BENCH_MICRO_HELPER_PROGRAM_H

#include "bench/micro/helper/benchmark.h"

enum { PROGRAM_SOURCES = 2, PROGRAM_FIRST_USER = 2 };

// The even twin that is source `slot` of an instruction from PROGRAM_FIRST_USER on. The pattern has
// a short period, so that branches are as predictable in a large program as in a small one.
static inline uint32_t program_source(uint32_t instruction, uint32_t slot) {
  static const uint8_t distances[16] = {2, 5, 3, 9, 2, 4, 7, 2, 6, 3, 8, 2, 5, 9, 4, 3};
  uint32_t pair = instruction / 2;
  uint32_t distance = slot ? distances[pair % 16] : 1;
  return pair > distance ? 2 * (pair - distance) : 0;
}

// The uses of one instruction by another.
static inline uint64_t program_uses(const struct bed *bed) {
  return (uint64_t)(bed->instructions - PROGRAM_FIRST_USER) * PROGRAM_SOURCES;
}

struct program {
  sn_block block;
  sn_value *values; // in the program's order
};

// Builds it in the bed's module, with `dead` deleted nodes after each live one. Makes it the bed's
// state, and the module its working set.
struct program *program_build(struct bed *bed, uint32_t instructions, uint32_t dead);

// Requires that `m` is valid, and is the program of this many instructions.
void program_check(struct bed *bed, struct sn_module *m, uint32_t instructions);

#endif
