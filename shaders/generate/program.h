// Seeded compute programs for trying the optimiser by execution.
//
// A program terminates and has one right result for any contents of its buffers and any dispatch.
// It reads set 0 binding 0, reads and writes binding 1, and neither has a run-time array. Both hold
// only 32-bit integers, and all float arithmetic is exact, so results can be compared bit for bit.
#ifndef SHADERS_GENERATE_PROGRAM_H
#define SHADERS_GENERATE_PROGRAM_H

#include "shaders/generate/module.h"

// The same seed always gives the same module.
struct generated_module generate_program(uint64_t seed);

#endif
