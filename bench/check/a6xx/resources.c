// The driver's part before a draw: the bindless sets, the constant file, and buffers.
#include <stdlib.h>

#include "bench/check/a6xx/draw.h"

enum { MAX_SLOTS = 1 << 22 }; // of one set

// ---- Descriptors ----

static bool fill_slot(struct draw *draw, uint32_t base, uint64_t index, struct slot slot,
                      struct error *error) {
  if (index >= MAX_SLOTS)
    return FAIL_WITH(error, "hardware set %u is too large", base);
  struct slot **slots = &draw->sets[base].slots;
  for (size_t *count = &draw->sets[base].count; *count <= index; ++*count) {
    *slots = grow(*slots, *count, sizeof slot);
    (*slots)[*count] = (struct slot){0};
  }
  struct slot *old = &(*slots)[index];
  if (old->is_data || (old->descriptor && old->descriptor != slot.descriptor))
    return FAIL_WITH(error, "two bindings share slot %u of hardware set %u", (uint32_t)index, base);
  *old = slot;
  return true;
}

static bool bind(struct draw *draw, const struct sn_a6xx_binding *binding, struct error *error) {
  if (binding->set == SN_A6XX_DATA_SET)
    return fill_slot(draw, binding->base, binding->first_slot,
                     (struct slot){NULL, DESCRIPTOR_UNIFORM_BUFFER, true}, error);
  bool combined = binding->kind == DESCRIPTOR_COMBINED_IMAGE_SAMPLER;
  for (size_t i = 0; i < draw->workload->num_descriptors; i++) {
    const struct descriptor *descriptor = &draw->workload->descriptors[i];
    if (descriptor->set != binding->set || descriptor->binding != binding->binding ||
        (binding->count && descriptor->element >= binding->count))
      continue;
    uint64_t index = binding->first_slot + (uint64_t)descriptor->element * binding->stride;
    struct slot first = {descriptor, combined ? DESCRIPTOR_SAMPLED_IMAGE : binding->kind, false};
    struct slot second = {descriptor, DESCRIPTOR_SAMPLER, false};
    if (!fill_slot(draw, binding->base, index, first, error) ||
        (combined && !fill_slot(draw, binding->base, index + 1, second, error)))
      return false;
  }
  return true;
}

const struct slot *draw_slot(const struct draw *draw, struct wave_descriptor descriptor,
                             struct error *error) {
  if (descriptor.base >= NUM_BASES) {
    error_format(error, "the descriptor lies in none of the bindless sets");
    return NULL;
  }
  const struct slot *slots = draw->sets[descriptor.base].slots;
  if (descriptor.slot < draw->sets[descriptor.base].count &&
      (slots[descriptor.slot].descriptor || slots[descriptor.slot].is_data))
    return &slots[descriptor.slot];
  error_format(error, "nothing is bound to slot %u of hardware set %u", descriptor.slot,
               descriptor.base);
  return NULL;
}

// ---- Buffers ----

static struct wave_bytes bytes_of_range(const struct draw *draw, struct memory_range range) {
  struct wave_bytes bytes;
  bytes.data = range_bytes(draw->outcome, range, &bytes.size);
  return bytes;
}

// Only read, as a uniform buffer.
static struct wave_bytes program_data(const struct sn_a6xx_program *program) {
  return (struct wave_bytes){(uint8_t *)sn_a6xx_section(program, SN_A6XX_DATA),
                             sizeof(uint32_t) * program->sections[SN_A6XX_DATA].count};
}

static bool find_buffer(void *user, struct wave_descriptor descriptor, enum wave_buffer_use use,
                        struct wave_bytes *bytes, struct error *error) {
  struct draw *draw = user;
  const struct slot *slot = draw_slot(draw, descriptor, error);
  if (!slot)
    return false;
  bool uniform = use == WAVE_UNIFORM_READ;
  if (slot->kind != (uniform ? DESCRIPTOR_UNIFORM_BUFFER : DESCRIPTOR_STORAGE_BUFFER))
    return FAIL_WITH(error, "slot %u of hardware set %u holds no %s buffer", descriptor.slot,
                     descriptor.base, uniform ? "uniform" : "storage");
  draw->wrote_memory |= use == WAVE_STORAGE_WRITE;
  *bytes =
      slot->is_data ? program_data(draw->program) : bytes_of_range(draw, slot->descriptor->range);
  return true;
}

static uint8_t *find_address(void *user, uint64_t address, uint32_t size, bool writes) {
  struct draw *draw = user;
  uint64_t memory = (address >> 32) - 1;
  uint64_t offset = (uint32_t)address;
  if (memory >= draw->workload->num_memories)
    return draw_patch_memory(draw, address, size, writes);
  if (!draw->workload->memories[memory].addressable ||
      offset + size > draw->outcome->results[memory].size)
    return NULL;
  draw->wrote_memory |= writes;
  return draw->outcome->results[memory].data + offset;
}

// ---- The constant file ----

// draw_link has set the others.
static void set_parameters(struct draw *draw) {
  const struct workload *workload = draw->workload;
  uint32_t *parameters = draw->parameters;
  memcpy(&parameters[SN_A6XX_NUM_WORKGROUPS], workload->groups, sizeof workload->groups);
  memcpy(&parameters[SN_A6XX_BASE_WORKGROUP], workload->base_group, sizeof workload->base_group);
  parameters[SN_A6XX_BASE_VERTEX] = workload->base_vertex;
  parameters[SN_A6XX_BASE_INSTANCE] = workload->base_instance;
  parameters[SN_A6XX_DRAW_INDEX] = workload->draw_index;
  parameters[SN_A6XX_SUBGROUP_SIZE] = draw->program->wave_size;
  parameters[SN_A6XX_SUBGROUP_SHIFT] = (uint32_t)__builtin_ctz(draw->program->wave_size);
}

static void load_constants(struct draw *draw, const struct sn_a6xx_constants *range) {
  struct wave_bytes source = {0};
  struct error unbound; // which is no fault, as long as the shader has no use for the words
  if (range->source == SN_A6XX_FROM_PUSH_CONSTANTS)
    source = bytes_of_range(draw, draw->workload->push_constants);
  else if (range->source == SN_A6XX_FROM_DATA)
    source = program_data(draw->program);
  else if (range->source == SN_A6XX_FROM_DRIVER)
    source = (struct wave_bytes){(uint8_t *)draw->parameters, sizeof draw->parameters};
  else if (!find_buffer(draw, (struct wave_descriptor){range->base, range->slot}, WAVE_UNIFORM_READ,
                        &source, &unbound))
    return;
  uint32_t *words = &draw->common.constants[range->first_word];
  size_t size = sizeof *words * range->num_words;
  memset(words, 0, size);
  if (range->offset < source.size)
    memcpy(words, source.data + range->offset,
           size < source.size - range->offset ? size : source.size - range->offset);
}

bool draw_bind(struct draw *draw, struct error *error) {
  FOR_EACH_ROW (sn_a6xx_binding, binding, draw->program, SN_A6XX_BINDINGS)
    if (!bind(draw, binding, error))
      return false;
  for (uint32_t i = 0; i < WAVE_CONSTANT_WORDS; i++)
    draw->common.constants[i] = GARBAGE;
  set_parameters(draw);
  FOR_EACH_ROW (sn_a6xx_constants, range, draw->program, SN_A6XX_CONSTANTS)
    load_constants(draw, range);
  draw->common.hooks.buffer = find_buffer;
  draw->common.hooks.global = find_address;
  return true;
}
