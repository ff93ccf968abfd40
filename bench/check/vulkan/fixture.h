// For tests: a device, GLSL compiled by glslang, and short ways to build and run a workload.
#ifndef BENCH_CHECK_VULKAN_FIXTURE_H
#define BENCH_CHECK_VULKAN_FIXTURE_H

#include "bench/check/vulkan/client.h"
#include "tools/testing/test.h"

#define VULKAN_WORKER "bench/check/vulkan/vulkan-worker"

// One device for all cases. Skips the case if there is none.
struct device *fixture_device(void);

// Compiles `source`, which starts after the #version line, for the workload's stage, and runs it.
// The outcome lasts until the next call.
const struct outcome *fixture_try(struct device *device, const char *source,
                                  const struct workload *workload);

// The same on fixture_device. Skips the case if a feature is not offered, and fails it on any other
// status than RUN_FINISHED.
const struct outcome *fixture_run(const char *source, const struct workload *workload);

// Returns the number of a new memory that holds these bytes, or zeros for null.
uint32_t fixture_memory(struct workload *workload, const void *data, size_t size);

// Adds such a memory, with a descriptor in set 0 for all of it.
uint32_t fixture_buffer(struct workload *workload, enum descriptor_kind kind, uint32_t binding,
                        const void *data, size_t size);

// Adds an image of these texels, with a descriptor in set 0. Counts that are 0 become 1.
struct descriptor *fixture_image(struct workload *workload, enum descriptor_kind kind,
                                 uint32_t binding, struct image image, const void *texels);

// Words and floats of a memory, or of anything else.
uint32_t word_at(const void *data, size_t index);
float float_at(const void *data, size_t index);

#endif
