// Whether a device can take a job at all. A driver does not check, so we must.
#ifndef BENCH_CHECK_VULKAN_ADMISSION_H
#define BENCH_CHECK_VULKAN_ADMISSION_H

#include "bench/check/vulkan/gpu.h"
#include "bench/check/vulkan/wire.h"

// False, with RUN_UNSUPPORTED, if the job needs a feature that is missing or is past a limit;
// with RUN_FAILED, if it is the judge that cannot run it.
bool admit_job(const struct gpu *gpu, const struct job *job, struct outcome *outcome);

#endif
