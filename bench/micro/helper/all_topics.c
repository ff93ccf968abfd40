// The topics of sinter-micro, which is built on the shipped heap.
#include "bench/micro/helper/benchmark.h"

const struct benchmark *const topics[] = {
    empty_benchmarks,       allocate_benchmarks,  use_benchmarks,
    pointer_use_benchmarks, walk_benchmarks,      numbering_benchmarks,
    copy_benchmarks,        serialise_benchmarks, NULL};
