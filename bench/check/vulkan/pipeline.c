// Derives layouts from a workload, hands the module to the driver, and caches what comes back.
#include "bench/check/vulkan/pipeline.h"

#include <stdlib.h>
#include <string.h>

#include "bench/check/vulkan/graphics_state.h"
#include "bench/check/vulkan/partner.h"

static void add_words(struct bytes *key, size_t count, const uint32_t words[]) {
  bytes_append(key, words, count * sizeof *words);
}

static struct bytes key_of(const struct job *job) {
  const struct workload *w = &job->workload;
  struct bytes key = {0};
  add_words(&key, 7,
            (uint32_t[]){w->stage, push_constant_size(w), w->num_descriptors,
                         w->num_specialisations, w->num_attributes, w->num_colour_targets,
                         job->word_count});
  for (const struct descriptor *d = w->descriptors; d != w->descriptors + w->num_descriptors; d++) {
    add_words(&key, 4, (uint32_t[]){d->set, d->binding, d->element, d->kind});
    if (d->kind == DESCRIPTOR_INPUT_ATTACHMENT)
      add_words(
          &key, 3,
          (uint32_t[]){d->attachment, w->images[d->image].format, w->images[d->image].samples});
  }
  for (size_t i = 0; i < w->num_specialisations; i++)
    bytes_append(&key, &w->specialisations[i], sizeof *w->specialisations);
  for (size_t i = 0; i < w->num_attributes; i++)
    add_words(&key, 2, (uint32_t[]){w->attributes[i].location, w->attributes[i].kind});
  for (size_t i = 0; i < w->num_colour_targets; i++)
    add_words(&key, 2, (uint32_t[]){w->colour_targets[i].location, w->colour_targets[i].kind});
  add_words(&key, job->word_count, job->words);
  bytes_append(&key, w->entry, strlen(w->entry));
  return key;
}

static VkShaderStageFlagBits partner_stage(const struct workload *workload) {
  return workload->stage == STAGE_VERTEX ? VK_SHADER_STAGE_GEOMETRY_BIT
                                         : VK_SHADER_STAGE_VERTEX_BIT;
}

static bool create_set_layout(struct pipeline *pipeline, const struct workload *workload,
                              uint32_t set, struct error *error) {
  VkDescriptorSetLayoutBinding *bindings =
      allocate(workload->num_descriptors + 1, sizeof *bindings);
  uint32_t count = 0;
  for (size_t i = 0; i < workload->num_descriptors; i++) {
    const struct descriptor *descriptor = &workload->descriptors[i];
    if (descriptor->set != set)
      continue;
    // The elements of a binding are usually neighbours, so the search runs backwards.
    uint32_t after = count;
    while (after && bindings[after - 1].binding != descriptor->binding)
      after--;
    VkDescriptorSetLayoutBinding *binding = &bindings[after ? after - 1 : count++];
    *binding = (VkDescriptorSetLayoutBinding){.binding = descriptor->binding,
                                              .descriptorType = (VkDescriptorType)descriptor->kind,
                                              .descriptorCount = binding->descriptorCount + 1,
                                              .stageFlags = module_stage(workload)};
    if (set == 0 && descriptor->binding >= pipeline->records_binding)
      pipeline->records_binding = descriptor->binding + 1;
  }
  if (set == 0 && workload->stage != STAGE_COMPUTE)
    bindings[count++] =
        (VkDescriptorSetLayoutBinding){.binding = pipeline->records_binding,
                                       .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                       .descriptorCount = 1,
                                       .stageFlags = partner_stage(workload)};
  VkDescriptorSetLayoutCreateInfo info = {.sType =
                                              VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                          .bindingCount = count,
                                          .pBindings = bindings};
  bool created =
      CREATE(&pipeline->objects, DescriptorSetLayout, &info, &pipeline->set_layouts[set], error);
  free(bindings);
  return created;
}

static bool create_layout(struct pipeline *pipeline, const struct workload *workload,
                          struct error *error) {
  pipeline->set_count = 1;
  for (size_t i = 0; i < workload->num_descriptors; i++)
    if (workload->descriptors[i].set >= pipeline->set_count)
      pipeline->set_count = workload->descriptors[i].set + 1;
  for (uint32_t set = 0; set < pipeline->set_count; set++)
    if (!create_set_layout(pipeline, workload, set, error))
      return false;
  VkPushConstantRange range = {module_stage(workload), 0, push_constant_size(workload)};
  VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                     .setLayoutCount = pipeline->set_count,
                                     .pSetLayouts = pipeline->set_layouts,
                                     .pushConstantRangeCount = range.size ? 1 : 0,
                                     .pPushConstantRanges = &range};
  return CREATE(&pipeline->objects, PipelineLayout, &info, &pipeline->layout, error);
}

static bool create_shader(struct pipeline *pipeline, const void *spirv, size_t size,
                          VkPipelineShaderStageCreateInfo *stage, struct error *error) {
  VkShaderModuleCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = spirv};
  stage->sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
  return CREATE(&pipeline->objects, ShaderModule, &info, &stage->module, error);
}

static bool create_compute(struct pipeline *pipeline, const VkPipelineShaderStageCreateInfo *stage,
                           struct error *error) {
  VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                      .stage = *stage,
                                      .layout = pipeline->layout};
  return VULKAN_TRY(error, vkCreateComputePipelines, pipeline->objects.gpu->handle, VK_NULL_HANDLE,
                    1, &info, NULL, &pipeline->handle);
}

static bool create_graphics(struct pipeline *pipeline, const struct workload *workload,
                            const VkPipelineShaderStageCreateInfo *stage, struct outcome *outcome) {
  struct error *error = &outcome->reason;
  const struct interface *interface = &pipeline->interface;
  VkPipelineShaderStageCreateInfo stages[] = {*stage,
                                              {.stage = partner_stage(workload), .pName = "main"}};
  struct bytes spirv = {0};
  bool created =
      (workload->stage == STAGE_VERTEX
           ? partner_capture(&interface->outputs, pipeline->records_binding, &spirv, error)
           : partner_feed(&interface->inputs, pipeline->records_binding, &spirv, error)) &&
      create_shader(pipeline, spirv.data, spirv.size, &stages[1], error) &&
      graphics_create_pipeline(pipeline, workload, stages, outcome);
  bytes_free(&spirv);
  return created;
}

static bool inspect(struct pipeline *pipeline, const struct job *job, struct outcome *outcome) {
  struct declarations declarations;
  bool usable = declarations_read(&declarations, job, &outcome->reason) &&
                interface_read(&pipeline->interface, &declarations, &outcome->reason);
  declarations_free(&declarations);
  return usable;
}

static bool build(struct pipeline *pipeline, const struct job *job, struct outcome *outcome) {
  const struct workload *workload = &job->workload;
  struct error *error = &outcome->reason;
  VkSpecializationMapEntry *entries = allocate(workload->num_specialisations + 1, sizeof *entries);
  for (size_t i = 0; i < workload->num_specialisations; i++)
    entries[i] = (VkSpecializationMapEntry){.constantID = workload->specialisations[i].id,
                                            .offset = i * sizeof(struct specialisation) +
                                                      offsetof(struct specialisation, bits),
                                            .size = workload->specialisations[i].size};
  VkSpecializationInfo specialisation = {.mapEntryCount = workload->num_specialisations,
                                         .pMapEntries = entries,
                                         .dataSize = workload->num_specialisations *
                                                     sizeof(struct specialisation),
                                         .pData = workload->specialisations};
  VkPipelineShaderStageCreateInfo stage = {.stage = module_stage(workload),
                                           .pName = workload->entry,
                                           .pSpecializationInfo = &specialisation};
  bool built =
      inspect(pipeline, job, outcome) && create_layout(pipeline, workload, error) &&
      create_shader(pipeline, job->words, job->word_count * sizeof *job->words, &stage, error) &&
      (workload->stage == STAGE_COMPUTE ? create_compute(pipeline, &stage, error)
                                        : create_graphics(pipeline, workload, &stage, outcome)) &&
      objects_keep(&pipeline->objects, OBJECT_Pipeline, (uint64_t)pipeline->handle);
  free(entries);
  return built;
}

static void destroy(struct pipeline *pipeline) {
  if (!pipeline)
    return;
  objects_destroy(&pipeline->objects);
  bytes_free(&pipeline->key);
  free(pipeline);
}

static bool has_key(const struct pipeline *pipeline, const struct bytes *key) {
  return pipeline && pipeline->key.size == key->size &&
         !memcmp(pipeline->key.data, key->data, key->size);
}

const struct pipeline *pipeline_for(struct pipeline_cache *cache, struct gpu *gpu,
                                    const struct job *job, struct outcome *outcome) {
  struct bytes key = key_of(job);
  size_t at = 0;
  while (at < CACHED_PIPELINES - 1 && !has_key(cache->newest_first[at], &key))
    at++;
  struct pipeline *pipeline = cache->newest_first[at];
  if (has_key(pipeline, &key)) {
    bytes_free(&key);
  } else {
    pipeline = allocate(1, sizeof *pipeline);
    pipeline->key = key;
    pipeline->objects.gpu = gpu;
    if (!build(pipeline, job, outcome)) {
      destroy(pipeline);
      return NULL;
    }
    destroy(cache->newest_first[at]);
  }
  for (; at; at--)
    cache->newest_first[at] = cache->newest_first[at - 1];
  cache->newest_first[0] = pipeline;
  return pipeline;
}

void pipeline_cache_free(struct pipeline_cache *cache) {
  for (size_t i = 0; i < CACHED_PIPELINES; i++)
    destroy(cache->newest_first[i]);
  *cache = (struct pipeline_cache){0};
}
