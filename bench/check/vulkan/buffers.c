// Each memory of a workload is one buffer that the host sees, fit for every use.
#include "bench/check/vulkan/run.h"

#include <stdlib.h>
#include <string.h>

// Robust access may round a range up, and so reach bytes past it. These are ours, and zero.
enum { PADDING = 256 };

static const VkBufferUsageFlags every_usage =
    VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
    VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
    VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
    VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;

bool buffer_create(struct run *run, size_t size, bool addressable, struct buffer *buffer) {
  VkDevice device = run->gpu->handle;
  VkBufferCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = size + PADDING,
      .usage = every_usage | (addressable ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : 0)};
  if (!CREATE(&run->objects, Buffer, &info, &buffer->handle, run->error))
    return false;
  VkMemoryRequirements requirements;
  vkGetBufferMemoryRequirements(device, buffer->handle, &requirements);
  VkDeviceMemory memory = VK_NULL_HANDLE;
  void *data = NULL;
  if (!objects_allocate(&run->objects, &requirements,
                        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                        addressable, &memory, run->error) ||
      !VULKAN_TRY(run->error, vkBindBufferMemory, device, buffer->handle, memory, 0) ||
      !VULKAN_TRY(run->error, vkMapMemory, device, memory, 0, VK_WHOLE_SIZE, 0, &data))
    return false;
  buffer->data = memset(data, 0, info.size);
  VkBufferDeviceAddressInfo address = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                       .buffer = buffer->handle};
  buffer->address = addressable ? vkGetBufferDeviceAddress(device, &address) : 0;
  return true;
}

// By memory. The caller frees them.
static uint64_t *device_addresses(const struct run *run) {
  uint64_t *bases = allocate(run->workload->num_memories + 1, sizeof *bases);
  for (size_t i = 0; i < run->workload->num_memories; i++)
    bases[i] = run->buffers[i].address;
  return bases;
}

bool buffers_upload(struct run *run) {
  const struct workload *workload = run->workload;
  for (size_t i = 0; i < workload->num_memories; i++) {
    const struct memory *memory = &workload->memories[i];
    if (memory->addressable && !run->gpu->features.core12.bufferDeviceAddress)
      return NOT_OFFERED(run->outcome, "buffer device addresses");
    if (!buffer_create(run, memory->size, memory->addressable, &run->buffers[i]))
      return false;
    memcpy(run->buffers[i].data, memory->data, memory->size);
  }
  uint64_t *bases = device_addresses(run);
  for (uint32_t i = 0; i < workload->num_memories; i++)
    workload_place_addresses(workload, bases, i, run->buffers[i].data);
  free(bases);
  return true;
}

void buffers_download(struct run *run) {
  const struct workload *workload = run->workload;
  uint64_t *bases = device_addresses(run);
  for (uint32_t i = 0; i < workload->num_memories; i++) {
    uint8_t *after = run->outcome->results[i].data;
    memcpy(after, run->buffers[i].data, workload->memories[i].size);
    workload_recall_addresses(workload, bases, i, after);
  }
  free(bases);
}
