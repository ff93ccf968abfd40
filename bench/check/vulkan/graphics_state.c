// A vertex module draws points that are never rasterised. A fragment module draws a triangle, with
// no blending and with tests that always pass.
#include "bench/check/vulkan/graphics_state.h"

#include "bench/check/texels.h"

VkFormat location_format(enum number_kind kind) {
  return kind == NUMBER_FLOAT    ? VK_FORMAT_R32G32B32A32_SFLOAT
         : kind == NUMBER_SIGNED ? VK_FORMAT_R32G32B32A32_SINT
                                 : VK_FORMAT_R32G32B32A32_UINT;
}

struct references {
  VkAttachmentReference at[MAX_INPUT_ATTACHMENTS];
  uint32_t count;
};

struct attachments {
  VkAttachmentDescription at[MAX_ATTACHMENTS];
  uint32_t count;
  struct references colours, depth, inputs;
};

static void attach(struct attachments *attachments, struct references *references, uint32_t index,
                   VkFormat format, uint32_t samples) {
  VkAttachmentLoadOp load =
      references == &attachments->inputs ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_CLEAR;
  while (references->count <= index)
    references->at[references->count++] =
        (VkAttachmentReference){.attachment = VK_ATTACHMENT_UNUSED};
  references->at[index] = (VkAttachmentReference){attachments->count, VK_IMAGE_LAYOUT_GENERAL};
  attachments->at[attachments->count++] =
      (VkAttachmentDescription){.format = format,
                                .samples = (VkSampleCountFlagBits)samples,
                                .loadOp = load,
                                .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                .stencilLoadOp = load,
                                .stencilStoreOp = VK_ATTACHMENT_STORE_OP_STORE,
                                .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
}

static void describe_attachments(struct attachments *all, const struct workload *workload) {
  for (size_t i = 0; i < workload->num_colour_targets; i++) {
    const struct colour_target *target = &workload->colour_targets[i];
    attach(all, &all->colours, target->location, location_format(target->kind), 1);
  }
  attach(all, &all->depth, 0, DEPTH_STENCIL_FORMAT, 1);
  for (size_t i = 0; i < workload->num_descriptors; i++) {
    const struct descriptor *descriptor = &workload->descriptors[i];
    if (descriptor->kind != DESCRIPTOR_INPUT_ATTACHMENT)
      continue;
    const struct image *image = &workload->images[descriptor->image];
    attach(all, &all->inputs, descriptor->attachment, (VkFormat)texel_format(image->format).vulkan,
           image->samples);
  }
}

static bool create_render_pass(struct pipeline *pipeline, const struct attachments *attachments,
                               struct error *error) {
  VkSubpassDescription subpass = {.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
                                  .inputAttachmentCount = attachments->inputs.count,
                                  .pInputAttachments = attachments->inputs.at,
                                  .colorAttachmentCount = attachments->colours.count,
                                  .pColorAttachments = attachments->colours.at,
                                  .pDepthStencilAttachment =
                                      attachments->depth.count ? attachments->depth.at : NULL};
  VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                 .attachmentCount = attachments->count,
                                 .pAttachments = attachments->at,
                                 .subpassCount = 1,
                                 .pSubpasses = &subpass};
  return CREATE(&pipeline->objects, RenderPass, &info, &pipeline->render_pass, error);
}

// Vulkan numbers these from R64_UINT by the count of components, then as UINT, SINT, SFLOAT.
static VkFormat wide_format(const struct slot *slot) {
  uint32_t count = slot->count > 2 ? slot->count : 2;
  uint32_t kind = slot->kind == NUMBER_FLOAT ? 2 : slot->kind == NUMBER_SIGNED;
  return (VkFormat)(VK_FORMAT_R64_UINT + 3 * (count - 1) + kind);
}

// One attribute for each location that the module reads; slots may share one.
static bool describe_attributes(const struct pipeline *pipeline,
                                VkVertexInputAttributeDescription attributes[MAX_LOCATIONS],
                                uint32_t *count, struct outcome *outcome) {
  const struct gpu *gpu = pipeline->objects.gpu;
  const struct slots *inputs = &pipeline->interface.inputs;
  uint32_t seen = 0;
  for (const struct slot *slot = inputs->at; slot != inputs->at + inputs->count; slot++) {
    uint32_t location = slot->word / 4;
    if (slot->builtin || seen >> location & 1)
      continue;
    seen |= 1U << location;
    VkFormat format = slot->bits == 64 ? wide_format(slot) : location_format(slot->kind);
    VkFormatProperties offered;
    vkGetPhysicalDeviceFormatProperties(gpu->physical, format, &offered);
    if (!(offered.bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT) ||
        location >= gpu->properties.limits.maxVertexInputAttributes)
      return NOT_OFFERED(outcome, "a %u-bit vertex attribute at location %u", slot->bits, location);
    attributes[(*count)++] = (VkVertexInputAttributeDescription){
        .location = location, .format = format, .offset = location * LOCATION_SIZE};
  }
  return true;
}

static const VkPipelineViewportStateCreateInfo viewport_state = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
    .viewportCount = 1,
    .scissorCount = 1};

static const VkPipelineMultisampleStateCreateInfo multisample_state = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};

// Counting, unlike replacing, does not depend on a reference that the shader may export.
static const VkPipelineDepthStencilStateCreateInfo depth_stencil_state = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
    .depthTestEnable = VK_TRUE,
    .depthWriteEnable = VK_TRUE,
    .depthCompareOp = VK_COMPARE_OP_ALWAYS,
    .stencilTestEnable = VK_TRUE,
    .front = {.passOp = VK_STENCIL_OP_INCREMENT_AND_CLAMP,
              .compareOp = VK_COMPARE_OP_ALWAYS,
              .writeMask = 0xff}};

static const VkPipelineDynamicStateCreateInfo dynamic_state = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
    .dynamicStateCount = 2,
    .pDynamicStates =
        (const VkDynamicState[]){VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR}};

static bool create(struct pipeline *pipeline, bool rasterises,
                   const VkPipelineShaderStageCreateInfo stages[2],
                   const VkPipelineVertexInputStateCreateInfo *vertex_input,
                   const VkPipelineColorBlendStateCreateInfo *blend, struct error *error) {
  const struct gpu *gpu = pipeline->objects.gpu;
  VkPipelineInputAssemblyStateCreateInfo assembly = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology =
          rasterises ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST : VK_PRIMITIVE_TOPOLOGY_POINT_LIST};
  VkPipelineRasterizationStateCreateInfo rasterisation = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .depthClampEnable = gpu->features.core.features.depthClamp,
      .rasterizerDiscardEnable = !rasterises,
      .frontFace = VK_FRONT_FACE_CLOCKWISE,
      .lineWidth = 1};
  VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                       .stageCount = 2,
                                       .pStages = stages,
                                       .pVertexInputState = vertex_input,
                                       .pInputAssemblyState = &assembly,
                                       .pViewportState = &viewport_state,
                                       .pRasterizationState = &rasterisation,
                                       .pMultisampleState = &multisample_state,
                                       .pDepthStencilState = &depth_stencil_state,
                                       .pColorBlendState = blend,
                                       .pDynamicState = &dynamic_state,
                                       .layout = pipeline->layout,
                                       .renderPass = pipeline->render_pass};
  return VULKAN_TRY(error, vkCreateGraphicsPipelines, gpu->handle, VK_NULL_HANDLE, 1, &info, NULL,
                    &pipeline->handle);
}

bool graphics_create_pipeline(struct pipeline *pipeline, const struct workload *workload,
                              const VkPipelineShaderStageCreateInfo stages[2],
                              struct outcome *outcome) {
  bool rasterises = workload->stage == STAGE_FRAGMENT;
  struct attachments attachments = {0};
  VkVertexInputAttributeDescription attributes[MAX_LOCATIONS];
  VkVertexInputBindingDescription binding = {.stride = VERTEX_STRIDE};
  VkPipelineVertexInputStateCreateInfo vertex_input = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = !rasterises,
      .pVertexBindingDescriptions = &binding,
      .pVertexAttributeDescriptions = attributes};
  if (rasterises)
    describe_attachments(&attachments, workload);
  else if (!describe_attributes(pipeline, attributes, &vertex_input.vertexAttributeDescriptionCount,
                                outcome))
    return false;
  VkPipelineColorBlendAttachmentState writes[MAX_COLOUR_TARGETS];
  for (size_t i = 0; i < MAX_COLOUR_TARGETS; i++)
    writes[i] = (VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf};
  VkPipelineColorBlendStateCreateInfo blend = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = attachments.colours.count,
      .pAttachments = writes};
  return create_render_pass(pipeline, &attachments, &outcome->reason) &&
         create(pipeline, rasterises, stages, &vertex_input, &blend, &outcome->reason);
}
