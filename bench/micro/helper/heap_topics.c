// The topics of sinter-micro-STRATEGY, which is built on the table.
#include "bench/micro/helper/benchmark.h"

const struct benchmark *const topics[] = {allocate_benchmarks, NULL};
