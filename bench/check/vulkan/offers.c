// Reads requirements.def: once to build the chain of features to enable, and once for each
// capability and extension that a module declares.
#include "bench/check/vulkan/offers.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/ir/enumerants.h"

enum { MOST_FEATURES = 64, HEADER_WORDS = 5, OP_EXTENSION = 10, OP_CAPABILITY = 17 };

// Every feature struct has this shape, which spares the declarations that older headers lack.
struct feature_struct {
  VkStructureType type;
  void *next;
  VkBool32 offered[MOST_FEATURES];
};

struct extension_struct {
  uint32_t type;
  const char *extension;
};

#define REQUIREMENT(name, test)
#define DEVICE_EXTENSION(name)
#define FEATURE_STRUCT(type, count, extension)                                                     \
  {(type) + 0 * sizeof(char[MOST_FEATURES - (count)]), extension},
static const struct extension_struct extension_structs[] = {
#include "bench/check/vulkan/requirements.def"
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT, "VK_EXT_robustness2"},
};
#undef FEATURE_STRUCT
#undef DEVICE_EXTENSION

#define FEATURE_STRUCT(type, count, extension)
#define DEVICE_EXTENSION(name) name,
static const char *const wanted_extensions[] = {
#include "bench/check/vulkan/requirements.def"
    "VK_EXT_robustness2",
};
#undef DEVICE_EXTENSION
#undef REQUIREMENT

static bool has_extension(const struct features *features, const char *name) {
  for (uint32_t i = 0; i < features->extension_count; i++)
    if (!strcmp(features->extensions[i], name))
      return true;
  return false;
}

static void query_extensions(struct features *features, VkPhysicalDevice physical) {
  uint32_t count = 0;
  vkEnumerateDeviceExtensionProperties(physical, NULL, &count, NULL);
  VkExtensionProperties *offered = allocate(count, sizeof *offered);
  vkEnumerateDeviceExtensionProperties(physical, NULL, &count, offered);
  features->extensions = allocate(count, sizeof *features->extensions);
  for (uint32_t i = 0; i < count; i++)
    for (size_t j = 0; j < COUNT_OF(wanted_extensions); j++)
      if (!strcmp(offered[i].extensionName, wanted_extensions[j]))
        features->extensions[features->extension_count++] = wanted_extensions[j];
  free(offered);
}

static void query_properties(struct features *features, VkPhysicalDevice physical) {
  features->properties11.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES;
  features->properties11.pNext = &features->properties12;
  features->properties12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES;
  VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                     .pNext = &features->properties11};
  vkGetPhysicalDeviceProperties2(physical, &all);
}

void features_query(struct features *features, VkPhysicalDevice physical) {
  *features = (struct features){
      .core = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &features->core11},
      .core11 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                 .pNext = &features->core12},
      .core12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                 .pNext = &features->core13},
      .core13 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES},
      .others = allocate(COUNT_OF(extension_structs), sizeof *features->others)};
  query_extensions(features, physical);
  query_properties(features, physical);
  for (size_t i = 0; i < COUNT_OF(extension_structs); i++) {
    struct feature_struct *other = &features->others[i];
    other->type = (VkStructureType)extension_structs[i].type;
    if (has_extension(features, extension_structs[i].extension)) {
      other->next = features->core13.pNext;
      features->core13.pNext = other;
    }
  }
  vkGetPhysicalDeviceFeatures2(physical, &features->core);
}

void features_free(struct features *features) {
  free(features->others);
  free(features->extensions);
}

static bool has_feature(const struct features *features, uint32_t type, size_t index) {
  const VkBaseInStructure *link = (const void *)&features->core;
  while (link && link->sType != type)
    link = link->pNext;
  return link && ((const VkBool32 *)(link + 1))[index];
}

// Whether the device accepts a SPIR-V capability or extension, given by name.
static bool features_offer(const struct features *features, const char *name) {
  bool offered = false;
#define CORE true
#define EXTENSION(extension) has_extension(features, extension)
#define FEATURE(type, index) has_feature(features, type, index)
#define PROPERTY(member) features->properties12.member
#define SUBGROUP(bit) (features->properties11.subgroupSupportedOperations & (bit))
#define DEVICE_EXTENSION(extension)
#define REQUIREMENT(declared, test) offered |= !strcmp(name, declared) && (test);
#include "bench/check/vulkan/requirements.def"
  return offered;
}

// Names what an OpCapability or OpExtension declares.
static void name_declaration(const uint32_t *instr, uint32_t length, struct error *name) {
  const struct sn_enumerant *capability = sn_enumerant_by_value('C', instr[1]);
  if ((instr[0] & 0xffff) == OP_EXTENSION)
    error_format(name, "%.*s", (int)(length - 1) * 4, (const char *)&instr[1]);
  else if (capability)
    error_format(name, "%s", capability->name);
  else
    error_format(name, "capability %u", instr[1]);
}

bool features_cover(const struct features *features, const uint32_t *words, size_t word_count,
                    struct error *missing) {
  // Capabilities and extensions come before all else.
  for (size_t at = HEADER_WORDS; at < word_count; at += words[at] >> 16) {
    uint32_t op = words[at] & 0xffff;
    uint32_t length = words[at] >> 16;
    if ((op != OP_CAPABILITY && op != OP_EXTENSION) || length < 2 || length > word_count - at)
      break;
    name_declaration(&words[at], length, missing);
    if (!features_offer(features, missing->text))
      return false;
  }
  return true;
}
