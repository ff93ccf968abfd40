// What a device does that no query tells.
#ifndef BENCH_CHECK_VULKAN_PROBE_H
#define BENCH_CHECK_VULKAN_PROBE_H

#include "bench/check/vulkan/gpu.h"

// Finds the iteration after which a long loop silently ends, or 0 if it runs to its end.
bool probe_loop_limit(struct gpu *gpu, uint32_t *limit, struct error *error);

#endif
