// The Vulkan device on which modules run, with all that it offers to shaders switched on.
#ifndef BENCH_CHECK_VULKAN_GPU_H
#define BENCH_CHECK_VULKAN_GPU_H

#include <vulkan/vulkan.h>

#include "bench/check/vulkan/offers.h"
#include "bench/check/workload.h"

struct gpu {
  VkInstance instance;
  VkPhysicalDevice physical;
  VkDevice handle;
  VkQueue queue;
  VkCommandPool pool;
  VkPhysicalDeviceProperties properties;
  VkPhysicalDeviceMemoryProperties memory;
  struct features features;
};

// Opens the first Vulkan 1.3 device whose name contains `name`, in any letter case, among those
// that the loader finds. Close the device even after a failure.
bool gpu_open(struct gpu *gpu, const char *name, struct error *error);
void gpu_close(struct gpu *gpu);

// Is true for VK_SUCCESS; otherwise fills `error` with what failed and how.
bool vulkan_succeeded(VkResult result, const char *call, struct error *error);

// Calls a Vulkan function that returns a VkResult.
#define VULKAN_TRY(error, function, ...) vulkan_succeeded(function(__VA_ARGS__), #function, error)

// Ends a run because the device lacks what the arguments describe, and is false.
#define NOT_OFFERED(outcome, ...)                                                                  \
  OUTCOME_STOP(outcome, RUN_UNSUPPORTED, "the device does not offer " __VA_ARGS__)

// Starts the one command buffer of a run, which the caller frees.
bool gpu_begin(struct gpu *gpu, VkCommandBuffer *commands, struct error *error);

// Makes all that was recorded before visible to all that is recorded after, and to the host.
void gpu_barrier(VkCommandBuffer commands);

// Ends, submits and awaits the command buffer.
bool gpu_finish(struct gpu *gpu, VkCommandBuffer commands, struct error *error);

#endif
