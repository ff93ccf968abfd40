// The suite's own measure of a SPIR-V module's size, the same for any compiler's output.
#ifndef BENCH_CORPUS_SPIRV_H
#define BENCH_CORPUS_SPIRV_H

#include <stddef.h>
#include <stdint.h>

// The instructions from the first OpFunction on, without OpLine and OpNoLine. Takes either byte
// order. Counts up to the damage in a damaged module, and 0 in what is not SPIR-V.
int64_t spirv_body_instructions(const void *module, size_t size);

#endif
