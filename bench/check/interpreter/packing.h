// Normalised integers, which packed words and texels share.
#ifndef BENCH_CHECK_INTERPRETER_PACKING_H
#define BENCH_CHECK_INTERPRETER_PACKING_H

#include "bench/check/interpreter/real.h"

struct real normalised_to_real(uint64_t bits, uint32_t width, bool is_signed);

// Clamps and scales to the integer's range, and does not round.
struct real real_to_steps(struct real x, uint32_t width, bool is_signed);

#endif
