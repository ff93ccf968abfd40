// The render pass and the fixed-function state around a vertex or fragment module.
#ifndef BENCH_CHECK_VULKAN_GRAPHICS_STATE_H
#define BENCH_CHECK_VULKAN_GRAPHICS_STATE_H

#include "bench/check/vulkan/pipeline.h"

// A fragment module's attachments are its colour targets, then one of this format, then its input
// attachments, all in the workload's order. The stencil counts the fragments that were not
// discarded. A vertex module has no attachments.
#define DEPTH_STENCIL_FORMAT VK_FORMAT_D32_SFLOAT_S8_UINT

enum { MAX_COLOUR_TARGETS = 8, MAX_INPUT_ATTACHMENTS = 32 };
enum { MAX_ATTACHMENTS = MAX_COLOUR_TARGETS + 1 + MAX_INPUT_ATTACHMENTS };

// The one vertex buffer holds all the locations of each vertex.
enum { LOCATION_SIZE = 16, VERTEX_STRIDE = MAX_LOCATIONS * LOCATION_SIZE };

// The format of four 32-bit components.
VkFormat location_format(enum number_kind kind);

// Fills the pipeline's `render_pass` and `handle`.
bool graphics_create_pipeline(struct pipeline *pipeline, const struct workload *workload,
                              const VkPipelineShaderStageCreateInfo stages[2],
                              struct outcome *outcome);

#endif
