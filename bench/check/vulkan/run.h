// One run of a workload on the device: its state, and the steps that the files beside this take.
// A step that is false has put its reason in the outcome.
#ifndef BENCH_CHECK_VULKAN_RUN_H
#define BENCH_CHECK_VULKAN_RUN_H

#include "bench/check/vulkan/graphics_state.h"

// A buffer that the host sees.
struct buffer {
  VkBuffer handle;
  uint8_t *data;
  uint64_t address; // 0 unless it is addressable
};

struct texture {
  VkImage handle;
  VkImageView view;
  VkImageUsageFlags usage; // that of its descriptors; 0: it has none, and was not created
};

struct run {
  struct gpu *gpu;
  const struct workload *workload;
  const struct pipeline *pipeline;
  struct outcome *outcome;
  struct error *error; // the outcome's reason
  struct objects objects;
  VkCommandBuffer commands;
  struct buffer *buffers;   // one for each memory
  struct texture *textures; // one for each image
  struct buffer records;    // the partner stage's
  struct buffer pixels;     // where the render targets are copied
};

// Runs a job and fills the outcome, which outcome_init has prepared.
void run_job(struct gpu *gpu, struct pipeline_cache *cache, const struct job *job,
             struct outcome *outcome);

// ---- buffers.c ----

// A zeroed buffer.
bool buffer_create(struct run *run, size_t size, bool addressable, struct buffer *buffer);

// Copy the memories to the device and back to the outcome, translating addresses.
bool buffers_upload(struct run *run);
void buffers_download(struct run *run);

// ---- images.c ----

// Creates an image with a view of all of it, and records its move to the general layout.
bool texture_create(struct run *run, const VkImageCreateInfo *info, VkImageViewType view_type,
                    struct texture *texture);

// Record the copies from the memories' buffers to the images, and those of storage images back.
bool images_upload(struct run *run);
void images_download(struct run *run);

// ---- descriptors.c ----

// Records the binding of the pipeline, its descriptor sets and its push constants.
bool descriptors_bind(struct run *run);

// ---- draw.c ----

// Before descriptors_bind: fills `records`.
bool draw_prepare(struct run *run);
bool draw_record(struct run *run);

// After the run: fills the outcome's output records.
void draw_collect(struct run *run);

#endif
