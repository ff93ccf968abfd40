// Each memory of a workload is one buffer that the host sees, fit for every use.
#include "bench/check/vulkan/run.h"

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

static uint64_t load_address(const uint8_t *at) {
  uint64_t address = 0;
  memcpy(&address, at, sizeof address);
  return address;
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
  for (size_t i = 0; i < workload->num_addresses; i++) {
    struct stored_address stored = workload->addresses[i];
    uint64_t address = load_address(workload->memories[stored.memory].data + stored.offset);
    uint64_t target = (address >> 32) - 1;
    if (target < workload->num_memories && run->buffers[target].address)
      address = run->buffers[target].address + (uint32_t)address;
    memcpy(run->buffers[stored.memory].data + stored.offset, &address, sizeof address);
  }
  return true;
}

// If the device's address of a memory is stored here, replaces it by the workload's.
static void translate_back(const struct run *run, uint8_t *at) {
  uint64_t address = load_address(at);
  for (uint32_t i = 0; i < run->workload->num_memories; i++) {
    uint64_t offset = address - run->buffers[i].address;
    if (run->buffers[i].address && offset <= run->workload->memories[i].size) {
      address = memory_address(i, (uint32_t)offset);
      memcpy(at, &address, sizeof address);
      return;
    }
  }
}

// The addresses that the workload lists differ from what it holds, and so do those that the shader
// stored. Both would differ from run to run.
void buffers_download(struct run *run) {
  const struct workload *workload = run->workload;
  for (size_t i = 0; i < workload->num_memories; i++) {
    const struct memory *before = &workload->memories[i];
    uint8_t *after = memcpy(run->outcome->results[i].data, run->buffers[i].data, before->size);
    for (size_t at = 0; workload->num_addresses && at + 8 <= before->size; at += 4)
      if (load_address(after + at) != load_address(before->data + at))
        translate_back(run, after + at);
  }
}
