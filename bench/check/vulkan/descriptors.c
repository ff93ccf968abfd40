// Fills descriptor sets from a workload's descriptors, with the samplers and views that they need.
#include "bench/check/vulkan/run.h"

#include "bench/check/texels.h"

static bool allocate_sets(struct run *run, VkDescriptorSet sets[]) {
  // Vulkan wants no empty entry, and the partner stage has a buffer of its own.
  VkDescriptorPoolSize sizes[DESCRIPTOR_INPUT_ATTACHMENT + 1];
  for (size_t kind = 0; kind < COUNT_OF(sizes); kind++)
    sizes[kind] = (VkDescriptorPoolSize){(VkDescriptorType)kind, 1};
  for (size_t i = 0; i < run->workload->num_descriptors; i++)
    sizes[run->workload->descriptors[i].kind].descriptorCount++;
  VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                     .maxSets = run->pipeline->set_count,
                                     .poolSizeCount = COUNT_OF(sizes),
                                     .pPoolSizes = sizes};
  VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                      .descriptorSetCount = run->pipeline->set_count,
                                      .pSetLayouts = run->pipeline->set_layouts};
  return CREATE(&run->objects, DescriptorPool, &pool, &info.descriptorPool, run->error) &&
         VULKAN_TRY(run->error, vkAllocateDescriptorSets, run->gpu->handle, &info, sets);
}

static bool create_sampler(struct run *run, const struct sampler *sampler, VkSampler *handle) {
  VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                              .magFilter = (VkFilter)sampler->mag_filter,
                              .minFilter = (VkFilter)sampler->min_filter,
                              .mipmapMode = (VkSamplerMipmapMode)sampler->mip_filter,
                              .addressModeU = (VkSamplerAddressMode)sampler->wrap[0],
                              .addressModeV = (VkSamplerAddressMode)sampler->wrap[1],
                              .addressModeW = (VkSamplerAddressMode)sampler->wrap[2],
                              .compareEnable = sampler->compares,
                              .compareOp = (VkCompareOp)sampler->compare_op,
                              .minLod = sampler->min_lod,
                              .maxLod = sampler->max_lod,
                              .borderColor = VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK};
  return CREATE(&run->objects, Sampler, &info, handle, run->error);
}

static bool create_buffer_view(struct run *run, const struct descriptor *descriptor,
                               VkBufferView *view) {
  struct texel_format format = texel_format(descriptor->format);
  VkFormatProperties offered;
  vkGetPhysicalDeviceFormatProperties(run->gpu->physical, (VkFormat)format.vulkan, &offered);
  VkFormatFeatureFlags needed = descriptor->kind == DESCRIPTOR_STORAGE_TEXEL_BUFFER
                                    ? VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT
                                    : VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT;
  if (!(offered.bufferFeatures & needed))
    return NOT_OFFERED(run->outcome, "a texel buffer of VkFormat %u", format.vulkan);
  VkBufferViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                 .buffer = run->buffers[descriptor->range.memory].handle,
                                 .format = (VkFormat)format.vulkan,
                                 .offset = descriptor->range.offset,
                                 .range = descriptor->range.size / format.size * format.size};
  return CREATE(&run->objects, BufferView, &info, view, run->error);
}

static bool write_descriptor(struct run *run, VkDescriptorSet set,
                             const struct descriptor *descriptor) {
  VkDescriptorImageInfo image = {.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  VkDescriptorBufferInfo buffer = {0};
  VkBufferView texels = VK_NULL_HANDLE;
  struct memory_range range = descriptor->range;
  enum descriptor_kind kind = descriptor->kind;
  if (kind == DESCRIPTOR_UNIFORM_BUFFER || kind == DESCRIPTOR_STORAGE_BUFFER) {
    // A range may not be empty, and one byte holds no word.
    buffer = (VkDescriptorBufferInfo){run->buffers[range.memory].handle, range.offset,
                                      range.size ? range.size : 1};
  } else if (kind == DESCRIPTOR_UNIFORM_TEXEL_BUFFER || kind == DESCRIPTOR_STORAGE_TEXEL_BUFFER) {
    if (!create_buffer_view(run, descriptor, &texels))
      return false;
  } else if (kind != DESCRIPTOR_SAMPLER) {
    image.imageView = run->textures[descriptor->image].view;
  }
  if ((kind == DESCRIPTOR_SAMPLER || kind == DESCRIPTOR_COMBINED_IMAGE_SAMPLER) &&
      !create_sampler(run, &descriptor->sampler, &image.sampler))
    return false;
  VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                .dstSet = set,
                                .dstBinding = descriptor->binding,
                                .dstArrayElement = descriptor->element,
                                .descriptorCount = 1,
                                .descriptorType = (VkDescriptorType)kind,
                                .pImageInfo = &image,
                                .pBufferInfo = &buffer,
                                .pTexelBufferView = &texels};
  vkUpdateDescriptorSets(run->gpu->handle, 1, &write, 0, NULL);
  return true;
}

static void write_records(struct run *run, VkDescriptorSet set) {
  VkDescriptorBufferInfo buffer = {.buffer = run->records.handle, .range = VK_WHOLE_SIZE};
  VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                .dstSet = set,
                                .dstBinding = run->pipeline->records_binding,
                                .descriptorCount = 1,
                                .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                .pBufferInfo = &buffer};
  vkUpdateDescriptorSets(run->gpu->handle, 1, &write, 0, NULL);
}

bool descriptors_bind(struct run *run) {
  const struct workload *workload = run->workload;
  const struct pipeline *pipeline = run->pipeline;
  VkDescriptorSet sets[MAX_SETS];
  if (!allocate_sets(run, sets))
    return false;
  for (size_t i = 0; i < workload->num_descriptors; i++)
    if (!write_descriptor(run, sets[workload->descriptors[i].set], &workload->descriptors[i]))
      return false;
  VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_COMPUTE;
  if (workload->stage != STAGE_COMPUTE) {
    point = VK_PIPELINE_BIND_POINT_GRAPHICS;
    write_records(run, sets[0]);
  }
  vkCmdBindPipeline(run->commands, point, pipeline->handle);
  vkCmdBindDescriptorSets(run->commands, point, pipeline->layout, 0, pipeline->set_count, sets, 0,
                          NULL);
  struct memory_range constants = workload->push_constants;
  if (constants.size)
    vkCmdPushConstants(run->commands, pipeline->layout, module_stage(workload), 0,
                       push_constant_size(workload),
                       run->buffers[constants.memory].data + constants.offset);
  return true;
}
