// The interpreter, beyond `interpret` in bench/check/runners.h.
#ifndef BENCH_CHECK_INTERPRETER_INTERPRETER_H
#define BENCH_CHECK_INTERPRETER_INTERPRETER_H

#include "bench/check/runners.h"

// The bounds that `interpret` gives are for two runs on one implementation. These also cover an
// emulator's choice between fine and coarse derivatives, and RelaxedPrecision floats held in 16
// bits. It must sample through texture_unit.h, so that it finds the same levels of detail.
void interpret_for_emulator(struct sn_module *module, const struct workload *workload,
                            struct outcome *outcome);

#endif
