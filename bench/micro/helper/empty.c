// The shim's own cost: its empty loop, beside google-benchmark's. A loop of two instructions runs
// at half speed if it crosses a fetch boundary, so BUILD aligns both.
#include "bench/micro/helper/benchmark.h"

static void empty_loop(struct shim_state *state, void *user) {
  (void)user;
  SHIM_LOOP (state)
    SHIM_CLOBBER();
}

const struct benchmark empty_benchmarks[] = {
    {"empty", "native", "iteration", .loop = shim_native_empty_loop},
    {"empty", "shim", "iteration", .loop = empty_loop},
    {0}};
