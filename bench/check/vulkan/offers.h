// What a device offers to shaders, and whether that covers what a module declares.
#ifndef BENCH_CHECK_VULKAN_OFFERS_H
#define BENCH_CHECK_VULKAN_OFFERS_H

#include <vulkan/vulkan.h>

#include "bench/support/memory.h"

// The structs form a chain that starts at `core`, so this must not move once it is filled.
struct features {
  VkPhysicalDeviceFeatures2 core;
  VkPhysicalDeviceVulkan11Features core11;
  VkPhysicalDeviceVulkan12Features core12;
  VkPhysicalDeviceVulkan13Features core13;
  struct feature_struct *others; // those of extensions
  const char **extensions;
  uint32_t extension_count;
  VkPhysicalDeviceVulkan11Properties properties11;
  VkPhysicalDeviceVulkan12Properties properties12;
};

// Finds the features and extensions to enable: all that a module may need, and robust access.
void features_query(struct features *features, VkPhysicalDevice physical);
void features_free(struct features *features);

// False if a capability or extension of the module is not offered; `missing` is then its name.
bool features_cover(const struct features *features, const uint32_t *words, size_t word_count,
                    struct error *missing);

#endif
