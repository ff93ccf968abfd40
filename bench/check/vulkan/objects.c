// Keeps a list of Vulkan objects, so that no path out of a run has to remember what it made.
#include "bench/check/vulkan/objects.h"

#include <stdlib.h>

struct object {
  enum object_kind kind;
  uint64_t handle;
};

bool objects_keep(struct objects *objects, enum object_kind kind, uint64_t handle) {
  objects->list = grow(objects->list, objects->count, sizeof *objects->list);
  objects->list[objects->count++] = (struct object){kind, handle};
  return true;
}

// NOLINTBEGIN(performance-no-int-to-ptr): a handle is a pointer or an integer, by the host's width
static void destroy(VkDevice device, struct object object) {
  switch (object.kind) {
#define X(kind)                                                                                    \
  case OBJECT_##kind:                                                                              \
    vkDestroy##kind(device, (Vk##kind)object.handle, NULL);                                        \
    break;
    OBJECT_KINDS(X)
#undef X
  case OBJECT_DeviceMemory:
    vkFreeMemory(device, (VkDeviceMemory)object.handle, NULL);
    break;
  }
}
// NOLINTEND(performance-no-int-to-ptr)

void objects_destroy(struct objects *objects) {
  while (objects->count)
    destroy(objects->gpu->handle, objects->list[--objects->count]);
  free(objects->list);
  objects->list = NULL;
}

bool objects_allocate(struct objects *objects, const VkMemoryRequirements *requirements,
                      VkMemoryPropertyFlags properties, bool addressable, VkDeviceMemory *memory,
                      struct error *error) {
  const VkPhysicalDeviceMemoryProperties *offered = &objects->gpu->memory;
  VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                     .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                               .pNext = addressable ? &flags : NULL,
                               .allocationSize = requirements->size};
  for (; info.memoryTypeIndex < offered->memoryTypeCount; info.memoryTypeIndex++)
    if (requirements->memoryTypeBits >> info.memoryTypeIndex & 1 &&
        (offered->memoryTypes[info.memoryTypeIndex].propertyFlags & properties) == properties)
      return VULKAN_TRY(error, vkAllocateMemory, objects->gpu->handle, &info, NULL, memory) &&
             objects_keep(objects, OBJECT_DeviceMemory, (uint64_t)*memory);
  return FAIL_WITH(error, "the device has no suitable type of memory");
}
