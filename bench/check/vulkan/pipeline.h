// Pipelines, and a cache of the last few: compiling costs far more than running, and one module
// runs with many seeds.
#ifndef BENCH_CHECK_VULKAN_PIPELINE_H
#define BENCH_CHECK_VULKAN_PIPELINE_H

#include "bench/check/vulkan/interface.h"
#include "bench/check/vulkan/objects.h"

enum { MAX_SETS = 32, CACHED_PIPELINES = 4 };

struct pipeline {
  struct bytes key; // the module, and all of the workload that the pipeline depends on
  struct objects objects;
  struct interface interface;
  VkDescriptorSetLayout set_layouts[MAX_SETS];
  uint32_t set_count;
  uint32_t records_binding; // in set 0: the partner stage's buffer
  VkPipelineLayout layout;
  VkRenderPass render_pass;
  VkPipeline handle;
};

struct pipeline_cache {
  struct pipeline *newest_first[CACHED_PIPELINES];
};

// The pipeline for a job, which lasts until the next call. Null if the outcome says why not.
const struct pipeline *pipeline_for(struct pipeline_cache *cache, struct gpu *gpu,
                                    const struct job *job, struct outcome *outcome);
void pipeline_cache_free(struct pipeline_cache *cache);

static inline VkShaderStageFlagBits module_stage(const struct workload *workload) {
  return workload->stage == STAGE_COMPUTE  ? VK_SHADER_STAGE_COMPUTE_BIT
         : workload->stage == STAGE_VERTEX ? VK_SHADER_STAGE_VERTEX_BIT
                                           : VK_SHADER_STAGE_FRAGMENT_BIT;
}

// Vulkan counts push constants in whole words.
static inline uint32_t push_constant_size(const struct workload *workload) {
  return (workload->push_constants.size + 3) & ~3U;
}

#endif
