// Holds a job against the device's features and limits. Formats are checked where they are used.
#include "bench/check/vulkan/admission.h"

#include "bench/check/vulkan/graphics_state.h"
#include "bench/check/vulkan/matrices.h"

static bool within(uint64_t wanted, uint32_t limit, const char *what, struct outcome *outcome) {
  return wanted <= limit ||
         NOT_OFFERED(outcome, "%llu %s, only %u", (unsigned long long)wanted, what, limit);
}

static uint32_t least(uint32_t a, uint32_t b) {
  return a < b ? a : b;
}

static bool admit_range(struct memory_range range, uint32_t largest, VkDeviceSize alignment,
                        struct outcome *outcome) {
  if (range.offset % alignment)
    return NOT_OFFERED(outcome, "a buffer descriptor at offset %u", range.offset);
  return within(range.size, largest, "bytes in a buffer descriptor", outcome);
}

static bool admit_descriptor(const VkPhysicalDeviceLimits *limits,
                             const struct descriptor *descriptor, struct outcome *outcome) {
  if (!within(descriptor->set + 1ULL, least(limits->maxBoundDescriptorSets, MAX_SETS),
              "descriptor sets", outcome))
    return false;
  switch (descriptor->kind) {
  case DESCRIPTOR_UNIFORM_BUFFER:
    return admit_range(descriptor->range, limits->maxUniformBufferRange,
                       limits->minUniformBufferOffsetAlignment, outcome);
  case DESCRIPTOR_STORAGE_BUFFER:
    return admit_range(descriptor->range, limits->maxStorageBufferRange,
                       limits->minStorageBufferOffsetAlignment, outcome);
  case DESCRIPTOR_UNIFORM_TEXEL_BUFFER:
  case DESCRIPTOR_STORAGE_TEXEL_BUFFER:
    return admit_range(descriptor->range, UINT32_MAX, limits->minTexelBufferOffsetAlignment,
                       outcome);
  case DESCRIPTOR_INPUT_ATTACHMENT:
    return within(descriptor->attachment + 1ULL,
                  least(limits->maxPerStageDescriptorInputAttachments, MAX_INPUT_ATTACHMENTS),
                  "input attachments", outcome);
  default:
    return true;
  }
}

static bool admit_descriptors(const VkPhysicalDeviceLimits *limits, const struct workload *workload,
                              struct outcome *outcome) {
  uint32_t counts[DESCRIPTOR_INPUT_ATTACHMENT + 1] = {0};
  for (size_t i = 0; i < workload->num_descriptors; i++) {
    counts[workload->descriptors[i].kind]++;
    if (!admit_descriptor(limits, &workload->descriptors[i], outcome))
      return false;
  }
  uint32_t combined = counts[DESCRIPTOR_COMBINED_IMAGE_SAMPLER];
  return within(combined + counts[DESCRIPTOR_SAMPLER], limits->maxPerStageDescriptorSamplers,
                "samplers", outcome) &&
         within(combined + counts[DESCRIPTOR_SAMPLED_IMAGE] +
                    counts[DESCRIPTOR_UNIFORM_TEXEL_BUFFER],
                limits->maxPerStageDescriptorSampledImages, "sampled images", outcome) &&
         within(counts[DESCRIPTOR_STORAGE_IMAGE] + counts[DESCRIPTOR_STORAGE_TEXEL_BUFFER],
                limits->maxPerStageDescriptorStorageImages, "storage images", outcome) &&
         within(counts[DESCRIPTOR_UNIFORM_BUFFER], limits->maxPerStageDescriptorUniformBuffers,
                "uniform buffers", outcome) &&
         within(counts[DESCRIPTOR_STORAGE_BUFFER], limits->maxPerStageDescriptorStorageBuffers,
                "storage buffers", outcome) &&
         within(counts[DESCRIPTOR_INPUT_ATTACHMENT], MAX_INPUT_ATTACHMENTS, "input attachments",
                outcome);
}

static bool admit_stage(const struct gpu *gpu, const struct workload *workload,
                        struct outcome *outcome) {
  const VkPhysicalDeviceLimits *limits = &gpu->properties.limits;
  const VkPhysicalDeviceFeatures *features = &gpu->features.core.features;
  if (stage_takes_primitives(workload->stage))
    return OUTCOME_STOP(outcome, RUN_UNSUPPORTED,
                        "the judge builds no pipeline for a geometry or tessellation shader");
  if (workload->stage == STAGE_VERTEX)
    return (features->geometryShader && features->vertexPipelineStoresAndAtomics) ||
           NOT_OFFERED(outcome, "stores from a geometry shader, which capture a vertex's outputs");
  bool admitted = true;
  for (size_t i = 0; admitted && workload->stage == STAGE_COMPUTE && i < 3; i++)
    admitted = within(workload->groups[i], limits->maxComputeWorkGroupCount[i], "groups", outcome);
  uint32_t targets = least(limits->maxColorAttachments, MAX_COLOUR_TARGETS);
  for (size_t i = 0; admitted && i < workload->num_colour_targets; i++)
    admitted =
        within(workload->colour_targets[i].location + 1ULL, targets, "colour targets", outcome);
  return admitted && within(workload->num_colour_targets, targets, "colour targets", outcome);
}

static bool admit_declarations(const struct gpu *gpu, const struct job *job,
                               struct outcome *outcome) {
  struct declarations declarations;
  bool admitted = declarations_read(&declarations, job, &outcome->reason);
  if (!admitted)
    outcome->status = RUN_FAILED;
  else if (declarations.has_descriptor_heap)
    admitted = OUTCOME_STOP(outcome, RUN_FAILED, "the judge sets up no descriptor heap");
  admitted = admitted && admit_matrices(gpu, &declarations, outcome);
  declarations_free(&declarations);
  return admitted;
}

bool admit_job(const struct gpu *gpu, const struct job *job, struct outcome *outcome) {
  const VkPhysicalDeviceLimits *limits = &gpu->properties.limits;
  struct error missing;
  if (!features_cover(&gpu->features, job->words, job->word_count, &missing))
    return NOT_OFFERED(outcome, "%s", missing.text);
  return within(job->workload.push_constants.size, limits->maxPushConstantsSize,
                "bytes of push constants", outcome) &&
         admit_descriptors(limits, &job->workload, outcome) &&
         admit_stage(gpu, &job->workload, outcome) && admit_declarations(gpu, job, outcome);
}
