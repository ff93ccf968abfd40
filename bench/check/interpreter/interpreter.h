// The interpreter, beyond `interpret` in bench/check/runners.h.
#ifndef BENCH_CHECK_INTERPRETER_INTERPRETER_H
#define BENCH_CHECK_INTERPRETER_INTERPRETER_H

#include "bench/check/runners.h"

// The bounds that `interpret` gives are for two runs on one implementation, which estimates levels
// of detail and chooses between fine and coarse derivatives alike in both. These are for holding
// another implementation's results against the interpreter's own, and so also cover those choices.
void interpret_for_any_device(struct sn_module *module, const struct workload *workload,
                              struct outcome *outcome);

// For an emulator that samples through texture_unit.h, and so finds the same levels of detail. The
// bounds cover its choice of derivatives, and RelaxedPrecision floats held in 16 bits.
void interpret_for_emulator(struct sn_module *module, const struct workload *workload,
                            struct outcome *outcome);

#endif
