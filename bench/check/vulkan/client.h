// The suite's side of the outside judge. bench/check/runners.h declares the rest.
#ifndef BENCH_CHECK_VULKAN_CLIENT_H
#define BENCH_CHECK_VULKAN_CLIENT_H

#include "bench/check/runners.h"

// As device_open, which gives this the installed vulkan-worker. The limit is for one run, the
// driver's compile included.
struct device *device_start(const char *program, double cpu_seconds, struct error *error);

#endif
