// Picks a physical device, opens it, and runs command buffers on its one queue.
#include "bench/check/vulkan/gpu.h"

#include <string.h>

enum { MOST_DEVICES = 32, MOST_QUEUE_FAMILIES = 32 };

static const char *describe(VkResult result) {
  switch (result) {
  case VK_ERROR_OUT_OF_HOST_MEMORY:
  case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    return "out of memory";
  case VK_ERROR_DEVICE_LOST:
    return "the device is lost";
  case VK_ERROR_INCOMPATIBLE_DRIVER:
    return "no usable driver";
  case VK_ERROR_FEATURE_NOT_PRESENT:
    return "a feature is missing";
  default:
    return "an error";
  }
}

bool vulkan_succeeded(VkResult result, const char *call, struct error *error) {
  return result == VK_SUCCESS ||
         FAIL_WITH(error, "%s gave VkResult %d (%s)", call, result, describe(result));
}

static bool create_instance(struct gpu *gpu, struct error *error) {
  VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                   .pApplicationName = "sinter-bench",
                                   .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                               .pApplicationInfo = &application};
  return VULKAN_TRY(error, vkCreateInstance, &info, NULL, &gpu->instance);
}

static bool pick_physical(struct gpu *gpu, const char *name, struct error *error) {
  VkPhysicalDevice found[MOST_DEVICES];
  uint32_t count = MOST_DEVICES;
  if (vkEnumeratePhysicalDevices(gpu->instance, &count, found) < 0)
    count = 0;
  error_format(error, "no Vulkan 1.3 device has \"%s\" in its name", name);
  for (uint32_t i = 0; i < count; i++) {
    VkPhysicalDeviceProperties *properties = &gpu->properties;
    vkGetPhysicalDeviceProperties(found[i], properties);
    if (properties->apiVersion >= VK_API_VERSION_1_3 && strcasestr(properties->deviceName, name)) {
      gpu->physical = found[i];
      return true;
    }
    error_format(error, "%s%s %s", error->text, i ? "," : "; there is", properties->deviceName);
  }
  return false;
}

static bool pick_queue_family(const struct gpu *gpu, uint32_t *family, struct error *error) {
  const VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  VkQueueFamilyProperties families[MOST_QUEUE_FAMILIES];
  uint32_t count = MOST_QUEUE_FAMILIES;
  vkGetPhysicalDeviceQueueFamilyProperties(gpu->physical, &count, families);
  for (*family = 0; *family < count; ++*family)
    if ((families[*family].queueFlags & wanted) == wanted)
      return true;
  return FAIL_WITH(error, "%s has no queue for both graphics and compute",
                   gpu->properties.deviceName);
}

bool gpu_open(struct gpu *gpu, const char *name, struct error *error) {
  *gpu = (struct gpu){0};
  uint32_t family = 0;
  if (!create_instance(gpu, error) || !pick_physical(gpu, name, error) ||
      !pick_queue_family(gpu, &family, error))
    return false;
  vkGetPhysicalDeviceMemoryProperties(gpu->physical, &gpu->memory);
  features_query(&gpu->features, gpu->physical);
  VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                   .queueFamilyIndex = family,
                                   .queueCount = 1,
                                   .pQueuePriorities = (const float[]){1}};
  VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                             .pNext = &gpu->features.core,
                             .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &queue,
                             .enabledExtensionCount = gpu->features.extension_count,
                             .ppEnabledExtensionNames = gpu->features.extensions};
  VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                  .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                  .queueFamilyIndex = family};
  if (!VULKAN_TRY(error, vkCreateDevice, gpu->physical, &info, NULL, &gpu->handle))
    return false;
  vkGetDeviceQueue(gpu->handle, family, 0, &gpu->queue);
  return VULKAN_TRY(error, vkCreateCommandPool, gpu->handle, &pool, NULL, &gpu->pool);
}

void gpu_close(struct gpu *gpu) {
  if (gpu->handle) {
    vkDestroyCommandPool(gpu->handle, gpu->pool, NULL);
    vkDestroyDevice(gpu->handle, NULL);
  }
  vkDestroyInstance(gpu->instance, NULL);
  features_free(&gpu->features);
  *gpu = (struct gpu){0};
}

bool gpu_begin(struct gpu *gpu, VkCommandBuffer *commands, struct error *error) {
  VkCommandBufferAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                      .commandPool = gpu->pool,
                                      .commandBufferCount = 1};
  VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                    .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  return VULKAN_TRY(error, vkAllocateCommandBuffers, gpu->handle, &info, commands) &&
         VULKAN_TRY(error, vkBeginCommandBuffer, *commands, &begin);
}

void gpu_barrier(VkCommandBuffer commands) {
  VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                             .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                             .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
                                              VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                       &barrier, 0, NULL, 0, NULL);
}

bool gpu_finish(struct gpu *gpu, VkCommandBuffer commands, struct error *error) {
  VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &commands};
  gpu_barrier(commands);
  return VULKAN_TRY(error, vkEndCommandBuffer, commands) &&
         VULKAN_TRY(error, vkQueueSubmit, gpu->queue, 1, &submit, VK_NULL_HANDLE) &&
         VULKAN_TRY(error, vkQueueWaitIdle, gpu->queue);
}
