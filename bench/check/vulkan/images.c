// Images are filled from, and copied back to, the buffers of their memories. They stay in the
// general layout. No copy reaches a multisampled image, so each of its texels is cleared instead.
#include "bench/check/vulkan/run.h"

#include <string.h>

#include "bench/check/texels.h"

static VkImageAspectFlags format_aspects(VkFormat format) {
  if (format == DEPTH_STENCIL_FORMAT)
    return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
  return format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

static bool is_offered(struct run *run, const VkImageCreateInfo *info) {
  VkImageFormatProperties most;
  bool offered =
      vkGetPhysicalDeviceImageFormatProperties(run->gpu->physical, info->format, info->imageType,
                                               info->tiling, info->usage, info->flags,
                                               &most) == VK_SUCCESS &&
      most.sampleCounts & info->samples && info->mipLevels <= most.maxMipLevels &&
      info->arrayLayers <= most.maxArrayLayers && info->extent.width <= most.maxExtent.width &&
      info->extent.height <= most.maxExtent.height && info->extent.depth <= most.maxExtent.depth;
  return offered || NOT_OFFERED(run->outcome, "a %uD image of VkFormat %u, usage %#x, %u samples",
                                info->imageType + 1, info->format, info->usage, info->samples);
}

bool texture_create(struct run *run, const VkImageCreateInfo *info, VkImageViewType view_type,
                    struct texture *texture) {
  if (!is_offered(run, info) || !CREATE(&run->objects, Image, info, &texture->handle, run->error))
    return false;
  VkMemoryRequirements requirements;
  vkGetImageMemoryRequirements(run->gpu->handle, texture->handle, &requirements);
  VkDeviceMemory memory = VK_NULL_HANDLE;
  VkImageViewCreateInfo view = {
      .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
      .image = texture->handle,
      .viewType = view_type,
      .format = info->format,
      .subresourceRange = {format_aspects(info->format), 0, info->mipLevels, 0, info->arrayLayers}};
  if (!objects_allocate(&run->objects, &requirements, 0, false, &memory, run->error) ||
      !VULKAN_TRY(run->error, vkBindImageMemory, run->gpu->handle, texture->handle, memory, 0) ||
      !CREATE(&run->objects, ImageView, &view, &texture->view, run->error))
    return false;
  VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                  .dstAccessMask =
                                      VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                  .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                  .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                  .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                  .image = texture->handle,
                                  .subresourceRange = view.subresourceRange};
  vkCmdPipelineBarrier(run->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
  return true;
}

static VkFormat format_of(const struct image *image) {
  return (VkFormat)texel_format(image->format).vulkan;
}

static VkImageViewType view_type_of(const struct image *image) {
  static const VkImageViewType types[][2] = {
      [IMAGE_1D] = {VK_IMAGE_VIEW_TYPE_1D, VK_IMAGE_VIEW_TYPE_1D_ARRAY},
      [IMAGE_2D] = {VK_IMAGE_VIEW_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D_ARRAY},
      [IMAGE_3D] = {VK_IMAGE_VIEW_TYPE_3D, VK_IMAGE_VIEW_TYPE_3D},
      [IMAGE_CUBE] = {VK_IMAGE_VIEW_TYPE_CUBE, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY}};
  return types[image->dim][image->arrayed];
}

static VkImageCreateInfo describe(const struct image *image, VkImageUsageFlags usage) {
  VkImageCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .flags = image->dim == IMAGE_CUBE ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
      .imageType = image->dim == IMAGE_CUBE ? VK_IMAGE_TYPE_2D : (VkImageType)image->dim,
      .format = format_of(image),
      .extent = {image->size[0], image->size[1], image->size[2]},
      .mipLevels = image->levels,
      .arrayLayers = image->layers,
      .samples = (VkSampleCountFlagBits)image->samples,
      .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  if (image->samples > 1 && image->format == FORMAT_DEPTH32F) {
    info.usage |= VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  } else if (image->samples > 1) {
    info.usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    info.flags |= VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
  }
  return info;
}

static void copy_levels(struct run *run, size_t index, bool to_image) {
  const struct image *image = &run->workload->images[index];
  VkBuffer buffer = run->buffers[image->memory].handle;
  VkImage handle = run->textures[index].handle;
  for (uint32_t level = 0; level < image->levels; level++) {
    VkBufferImageCopy region = {
        .bufferOffset = image_level_offset(image, level),
        .imageSubresource = {format_aspects(format_of(image)), level, 0, image->layers},
        .imageExtent = {image_extent(image, 0, level), image_extent(image, 1, level),
                        image_extent(image, 2, level)}};
    if (to_image)
      vkCmdCopyBufferToImage(run->commands, buffer, handle, VK_IMAGE_LAYOUT_GENERAL, 1, &region);
    else
      vkCmdCopyImageToBuffer(run->commands, handle, VK_IMAGE_LAYOUT_GENERAL, buffer, 1, &region);
  }
}

// A format of the same size whose clear value is the texel's bits.
static VkFormat raw_format(const struct image *image) {
  static const VkFormat by_size[] = {[1] = VK_FORMAT_R8_UINT,
                                     [2] = VK_FORMAT_R16_UINT,
                                     [4] = VK_FORMAT_R32_UINT,
                                     [8] = VK_FORMAT_R32G32_UINT,
                                     [16] = VK_FORMAT_R32G32B32A32_UINT};
  return image->format == FORMAT_DEPTH32F ? VK_FORMAT_D32_SFLOAT
                                          : by_size[texel_format(image->format).size];
}

static bool clear_texels(struct run *run, size_t index) {
  const struct image *image = &run->workload->images[index];
  VkImageAspectFlags aspect = format_aspects(format_of(image));
  VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                .image = run->textures[index].handle,
                                .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                .format = raw_format(image),
                                .subresourceRange = {aspect, 0, 1, 0, image->layers}};
  VkRenderingAttachmentInfo attachment = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                          .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  if (!CREATE(&run->objects, ImageView, &view, &attachment.imageView, run->error))
    return false;
  uint32_t width = image->size[0];
  uint32_t height = image->size[1];
  VkRenderingInfo rendering = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .renderArea.extent = {width, height},
                               .layerCount = image->layers,
                               .colorAttachmentCount = aspect == VK_IMAGE_ASPECT_COLOR_BIT,
                               .pColorAttachments = &attachment,
                               .pDepthAttachment =
                                   aspect == VK_IMAGE_ASPECT_DEPTH_BIT ? &attachment : NULL};
  vkCmdBeginRendering(run->commands, &rendering);
  size_t size = texel_format(image->format).size;
  for (uint32_t i = 0; i < width * height * image->layers; i++) {
    VkClearAttachment clear = {.aspectMask = aspect};
    memcpy(&clear.clearValue, run->workload->memories[image->memory].data + i * size, size);
    VkClearRect texel = {
        {{(int32_t)(i % width), (int32_t)(i / width % height)}, {1, 1}}, i / width / height, 1};
    vkCmdClearAttachments(run->commands, 1, &clear, 1, &texel);
  }
  vkCmdEndRendering(run->commands);
  return true;
}

static VkImageUsageFlags usage_for(enum descriptor_kind kind) {
  switch (kind) {
  case DESCRIPTOR_COMBINED_IMAGE_SAMPLER:
  case DESCRIPTOR_SAMPLED_IMAGE:
    return VK_IMAGE_USAGE_SAMPLED_BIT;
  case DESCRIPTOR_STORAGE_IMAGE:
    return VK_IMAGE_USAGE_STORAGE_BIT;
  case DESCRIPTOR_INPUT_ATTACHMENT:
    return VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
  default:
    return 0;
  }
}

static bool upload(struct run *run, size_t index) {
  const struct image *image = &run->workload->images[index];
  struct texture *texture = &run->textures[index];
  VkImageCreateInfo info = describe(image, texture->usage);
  if (image->samples > 1 && texture->usage & VK_IMAGE_USAGE_STORAGE_BIT)
    return FAIL_WITH(run->error, "a multisampled storage image cannot be read back");
  if (!texture_create(run, &info, view_type_of(image), texture))
    return false;
  if (image->samples > 1)
    return clear_texels(run, index);
  copy_levels(run, index, true);
  return true;
}

bool images_upload(struct run *run) {
  const struct workload *workload = run->workload;
  for (size_t i = 0; i < workload->num_descriptors; i++) {
    VkImageUsageFlags usage = usage_for(workload->descriptors[i].kind);
    if (usage)
      run->textures[workload->descriptors[i].image].usage |= usage;
  }
  for (size_t i = 0; i < workload->num_images; i++)
    if (run->textures[i].usage && !upload(run, i))
      return false;
  return true;
}

void images_download(struct run *run) {
  for (size_t i = 0; i < run->workload->num_images; i++)
    if (run->textures[i].usage & VK_IMAGE_USAGE_STORAGE_BIT)
      copy_levels(run, i, false);
}
