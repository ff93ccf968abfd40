// Draws a vertex module's points or a fragment module's triangle, and turns what comes out into
// output records.
#include "bench/check/vulkan/run.h"

#include <string.h>

enum { CORNERS = 3 };

// With early fragment tests a discarded fragment has already counted in the stencil. It is then
// known by colours that still hold this finite, unlikely float.
static const uint32_t untouched = 0x6f5a3c1d;

static size_t pixel_count(const struct workload *workload) {
  return (size_t)workload->width * workload->height;
}

// `pixels` holds a plane of this size for each colour target, then the depth's and the stencil's.
static size_t plane_offset(const struct workload *workload, size_t plane) {
  return plane * pixel_count(workload) * LOCATION_SIZE;
}

// The triangle has twice the target's sides, and runs clockwise from its top left corner.
static void fill_corner(const struct workload *workload, size_t corner,
                        struct output_record *record) {
  float right = corner == 1 ? 2 : 0;
  float down = corner == 2 ? 2 : 0;
  float position[] = {2 * right - 1, 2 * down - 1, workload->depth, 1};
  memcpy(record->position, position, sizeof position);
  for (size_t i = 0; i < workload->num_varyings; i++) {
    const struct varying *varying = &workload->varyings[i];
    float values[4];
    for (size_t j = 0; j < 4; j++)
      values[j] = (float)(varying->a[j] + (double)varying->b[j] * right * workload->width +
                          (double)varying->c[j] * down * workload->height);
    memcpy(record->locations[varying->location],
           varying->flat ? (const void *)varying->bits : values, sizeof values);
  }
}

bool draw_prepare(struct run *run) {
  const struct workload *workload = run->workload;
  size_t count = workload->stage == STAGE_VERTEX ? workload->num_vertices : CORNERS;
  if (!buffer_create(run, count * sizeof(struct output_record), false, &run->records))
    return false;
  for (size_t corner = 0; workload->stage == STAGE_FRAGMENT && corner < CORNERS; corner++)
    fill_corner(workload, corner, (struct output_record *)run->records.data + corner);
  return true;
}

struct framebuffer {
  VkExtent2D extent;
  struct texture attachments[MAX_ATTACHMENTS];
  VkClearValue clears[MAX_ATTACHMENTS];
  uint32_t count;
};

static bool render(struct run *run, const struct framebuffer *target, uint32_t vertices) {
  VkImageView views[MAX_ATTACHMENTS];
  for (uint32_t i = 0; i < target->count; i++)
    views[i] = target->attachments[i].view;
  VkFramebufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                  .renderPass = run->pipeline->render_pass,
                                  .attachmentCount = target->count,
                                  .pAttachments = views,
                                  .width = target->extent.width,
                                  .height = target->extent.height,
                                  .layers = 1};
  VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                 .renderPass = run->pipeline->render_pass,
                                 .renderArea.extent = target->extent,
                                 .clearValueCount = target->count,
                                 .pClearValues = target->clears};
  if (!CREATE(&run->objects, Framebuffer, &info, &begin.framebuffer, run->error))
    return false;
  VkViewport viewport = {.width = (float)info.width, .height = (float)info.height, .maxDepth = 1};
  vkCmdBeginRenderPass(run->commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
  vkCmdSetViewport(run->commands, 0, 1, &viewport);
  vkCmdSetScissor(run->commands, 0, 1, &begin.renderArea);
  vkCmdDraw(run->commands, vertices, 1, 0, 0);
  vkCmdEndRenderPass(run->commands);
  return true;
}

static bool draw_points(struct run *run) {
  const struct workload *workload = run->workload;
  struct buffer vertices;
  if (!buffer_create(run, (size_t)workload->num_vertices * VERTEX_STRIDE, false, &vertices))
    return false;
  for (size_t i = 0; i < workload->num_attributes; i++) {
    const struct attribute *attribute = &workload->attributes[i];
    const struct memory *memory = &workload->memories[attribute->memory];
    for (size_t v = 0; v < workload->num_vertices && v < memory->size / LOCATION_SIZE; v++)
      memcpy(vertices.data + v * VERTEX_STRIDE + attribute->location * LOCATION_SIZE,
             memory->data + v * LOCATION_SIZE, LOCATION_SIZE);
  }
  vkCmdBindVertexBuffers(run->commands, 0, 1, &vertices.handle, (const VkDeviceSize[]){0});
  return render(run, &(struct framebuffer){.extent = {1, 1}}, workload->num_vertices);
}

static bool add_target(struct run *run, struct framebuffer *target, VkFormat format) {
  VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                            .imageType = VK_IMAGE_TYPE_2D,
                            .format = format,
                            .extent = {target->extent.width, target->extent.height, 1},
                            .mipLevels = 1,
                            .arrayLayers = 1,
                            .samples = VK_SAMPLE_COUNT_1_BIT,
                            .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
  bool is_colour = format != DEPTH_STENCIL_FORMAT;
  info.usage |=
      is_colour ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  for (size_t i = 0; is_colour && run->pipeline->interface.early_fragment_tests && i < 4; i++)
    target->clears[target->count].color.uint32[i] = untouched;
  return texture_create(run, &info, VK_IMAGE_VIEW_TYPE_2D, &target->attachments[target->count++]);
}

static void copy_plane(struct run *run, const struct texture *texture, VkImageAspectFlags aspect,
                       size_t plane) {
  VkBufferImageCopy region = {.bufferOffset = plane_offset(run->workload, plane),
                              .imageSubresource = {.aspectMask = aspect, .layerCount = 1},
                              .imageExtent = {run->workload->width, run->workload->height, 1}};
  vkCmdCopyImageToBuffer(run->commands, texture->handle, VK_IMAGE_LAYOUT_GENERAL,
                         run->pixels.handle, 1, &region);
}

static bool draw_triangle(struct run *run) {
  const struct workload *workload = run->workload;
  size_t colours = workload->num_colour_targets;
  struct framebuffer target = {.extent = {workload->width, workload->height}};
  for (size_t i = 0; i < colours; i++)
    if (!add_target(run, &target, location_format(workload->colour_targets[i].kind)))
      return false;
  if (!add_target(run, &target, DEPTH_STENCIL_FORMAT))
    return false;
  for (size_t i = 0; i < workload->num_descriptors; i++)
    if (workload->descriptors[i].kind == DESCRIPTOR_INPUT_ATTACHMENT)
      target.attachments[target.count++] = run->textures[workload->descriptors[i].image];
  if (!render(run, &target, CORNERS) ||
      !buffer_create(run, plane_offset(workload, colours + 2), false, &run->pixels))
    return false;
  gpu_barrier(run->commands);
  for (size_t i = 0; i < colours; i++)
    copy_plane(run, &target.attachments[i], VK_IMAGE_ASPECT_COLOR_BIT, i);
  copy_plane(run, &target.attachments[colours], VK_IMAGE_ASPECT_DEPTH_BIT, colours);
  copy_plane(run, &target.attachments[colours], VK_IMAGE_ASPECT_STENCIL_BIT, colours + 1);
  return true;
}

bool draw_record(struct run *run) {
  return run->workload->stage == STAGE_VERTEX ? draw_points(run) : draw_triangle(run);
}

static void collect_pixel(const struct run *run, size_t pixel, struct output_record *record) {
  const struct workload *workload = run->workload;
  const uint8_t *planes = run->pixels.data;
  size_t colours = workload->num_colour_targets;
  bool written = !colours || !run->pipeline->interface.early_fragment_tests;
  for (size_t i = 0; i < colours; i++) {
    uint32_t *words = record->locations[workload->colour_targets[i].location];
    memcpy(words, planes + plane_offset(workload, i) + pixel * LOCATION_SIZE, LOCATION_SIZE);
    for (size_t j = 0; j < 4; j++)
      written |= words[j] != untouched;
  }
  memcpy(&record->depth, planes + plane_offset(workload, colours) + pixel * sizeof record->depth,
         sizeof record->depth);
  record->covered = written && planes[plane_offset(workload, colours + 1) + pixel];
  if (!record->covered)
    *record = (struct output_record){0};
}

void draw_collect(struct run *run) {
  struct result *outputs = outcome_outputs(run->outcome);
  if (run->workload->stage == STAGE_VERTEX)
    memcpy(outputs->data, run->records.data, outputs->size);
  else if (run->workload->stage == STAGE_FRAGMENT)
    for (size_t pixel = 0; pixel < pixel_count(run->workload); pixel++)
      collect_pixel(run, pixel, (struct output_record *)outputs->data + pixel);
}
