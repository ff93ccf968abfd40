// A device that has cooperative matrices offers only a few shapes, and may crash on the others.
#ifndef BENCH_CHECK_VULKAN_MATRICES_H
#define BENCH_CHECK_VULKAN_MATRICES_H

#include "bench/check/vulkan/declarations.h"
#include "bench/check/vulkan/gpu.h"

// False, with RUN_UNSUPPORTED, if the module declares a matrix type that is not offered.
bool admit_matrices(const struct gpu *gpu, const struct declarations *d, struct outcome *outcome);

#endif
