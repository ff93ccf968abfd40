// Vulkan objects that end together: those of one run, or those of one pipeline.
#ifndef BENCH_CHECK_VULKAN_OBJECTS_H
#define BENCH_CHECK_VULKAN_OBJECTS_H

#include "bench/check/vulkan/gpu.h"

struct objects {
  struct gpu *gpu;
  struct object *list;
  size_t count;
};

// Calls vkCreateKIND and keeps what it made: CREATE(objects, Sampler, &info, &sampler, error).
#define CREATE(objects, kind, info, created, error)                                                \
  (VULKAN_TRY(error, vkCreate##kind, (objects)->gpu->handle, info, NULL, created) &&               \
   objects_keep(objects, OBJECT_##kind, (uint64_t)(*(created))))

#define OBJECT_KINDS(X)                                                                            \
  X(Buffer)                                                                                        \
  X(BufferView)                                                                                    \
  X(DescriptorPool)                                                                                \
  X(DescriptorSetLayout)                                                                           \
  X(Framebuffer)                                                                                   \
  X(Image)                                                                                         \
  X(ImageView)                                                                                     \
  X(Pipeline)                                                                                      \
  X(PipelineLayout)                                                                                \
  X(RenderPass)                                                                                    \
  X(Sampler)                                                                                       \
  X(ShaderModule)

enum object_kind {
#define X(kind) OBJECT_##kind,
  OBJECT_KINDS(X)
#undef X
      OBJECT_DeviceMemory
};

// Is always true, so that it can follow a call that succeeded.
bool objects_keep(struct objects *objects, enum object_kind kind, uint64_t handle);

// Destroys the objects, the newest first.
void objects_destroy(struct objects *objects);

// Memory that meets `requirements` and has `properties`.
bool objects_allocate(struct objects *objects, const VkMemoryRequirements *requirements,
                      VkMemoryPropertyFlags properties, bool addressable, VkDeviceMemory *memory,
                      struct error *error);

#endif
