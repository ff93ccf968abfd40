#include "bench/check/workload.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_STEP_LIMIT = 20 * 1000 * 1000 };

uint32_t stage_model(enum stage stage) {
  static const uint32_t models[STAGE_COUNT] = {
      [STAGE_VERTEX] = 0,   [STAGE_TESS_CONTROL] = 1, [STAGE_TESS_EVALUATION] = 2,
      [STAGE_GEOMETRY] = 3, [STAGE_FRAGMENT] = 4,     [STAGE_COMPUTE] = 5};
  return models[stage];
}

size_t record_built_in(uint32_t built_in, size_t *offset) {
#define FIELD(name)                                                                                \
  { offsetof(struct output_record, name), sizeof((struct output_record *)0)->name }
  static const struct {
    size_t offset, size;
  } fields[] = {
      [0] = FIELD(position),       [1] = FIELD(point_size),    [3] = FIELD(clip_distances),
      [4] = FIELD(cull_distances), [7] = FIELD(primitive_id),  [9] = FIELD(layer),
      [10] = FIELD(viewport),      [11] = FIELD(outer_levels), [12] = FIELD(inner_levels),
      [22] = FIELD(depth)};
#undef FIELD
  if (built_in >= COUNT_OF(fields))
    return 0;
  *offset = fields[built_in].offset;
  return fields[built_in].size;
}

void workload_init(struct workload *workload, enum stage stage, const char *entry) {
  *workload = (struct workload){.entry = format_string("%s", entry),
                                .stage = stage,
                                .subgroup_size = DEFAULT_SUBGROUP_SIZE,
                                .step_limit = DEFAULT_STEP_LIMIT,
                                .groups = {1, 1, 1},
                                .num_vertices = 1,
                                .width = 2,
                                .height = 2,
                                .depth = 0.5F,
                                .corner_w = {1, 1, 1}};
}

void workload_free(struct workload *workload) {
  for (size_t i = 0; i < workload->num_memories; i++)
    free(workload->memories[i].data);
  free(workload->entry);
  free(workload->memories);
  free(workload->addresses);
  free(workload->images);
  free(workload->descriptors);
  free(workload->specialisations);
  free(workload->attributes);
  free(workload->varyings);
  free(workload->colour_targets);
  *workload = (struct workload){0};
}

uint32_t workload_add_memory(struct workload *workload, size_t size) {
  WORKLOAD_ADD(workload, memories) = (struct memory){.data = allocate(size + 1, 1), .size = size};
  return (uint32_t)workload->num_memories - 1;
}

const struct descriptor *workload_descriptor(const struct workload *workload, uint32_t set,
                                             uint32_t binding, uint32_t element) {
  for (size_t i = 0; i < workload->num_descriptors; i++) {
    const struct descriptor *descriptor = &workload->descriptors[i];
    if (descriptor->set == set && descriptor->binding == binding && descriptor->element == element)
      return descriptor;
  }
  return NULL;
}

size_t workload_records(const struct workload *workload) {
  const struct primitives *primitives = &workload->primitives;
  size_t invocations = (size_t)primitives->count * primitives->invocations;
  switch (workload->stage) {
  case STAGE_VERTEX:
    return workload->num_vertices;
  case STAGE_FRAGMENT:
    return (size_t)workload->width * workload->height;
  case STAGE_GEOMETRY:
    return invocations * primitives->max_emitted;
  case STAGE_TESS_CONTROL:
    return invocations + primitives->count;
  case STAGE_TESS_EVALUATION:
    return invocations;
  default:
    return 0;
  }
}

static uint64_t load_address(const uint8_t *at) {
  uint64_t address = 0;
  memcpy(&address, at, sizeof address);
  return address;
}

void workload_place_addresses(const struct workload *workload, const uint64_t *bases,
                              uint32_t memory, uint8_t *data) {
  for (size_t i = 0; i < workload->num_addresses; i++) {
    struct stored_address stored = workload->addresses[i];
    if (stored.memory != memory)
      continue;
    uint64_t address = load_address(workload->memories[memory].data + stored.offset);
    uint64_t target = (address >> 32) - 1;
    if (target < workload->num_memories && bases[target])
      address = bases[target] + (uint32_t)address;
    memcpy(data + stored.offset, &address, sizeof address);
  }
}

// If the runner's address of a memory is stored here, replaces it by the workload's.
static void translate_back(const struct workload *workload, const uint64_t *bases, uint8_t *at) {
  uint64_t address = load_address(at);
  for (uint32_t i = 0; i < workload->num_memories; i++) {
    uint64_t offset = address - bases[i];
    if (bases[i] && offset <= workload->memories[i].size) {
      address = memory_address(i, (uint32_t)offset);
      memcpy(at, &address, sizeof address);
      return;
    }
  }
}

// Both kinds differ from what the workload holds there.
void workload_recall_addresses(const struct workload *workload, const uint64_t *bases,
                               uint32_t memory, uint8_t *data) {
  const struct memory *before = &workload->memories[memory];
  for (size_t at = 0; workload->num_addresses && at + 8 <= before->size; at += 4)
    if (load_address(data + at) != load_address(before->data + at))
      translate_back(workload, bases, data + at);
}

bool workload_has_perspective(const struct workload *workload) {
  return workload->corner_w[0] != 1 || workload->corner_w[1] != 1 || workload->corner_w[2] != 1;
}

double workload_inverse_w(const struct workload *workload, double x, double y) {
  const float *w = workload->corner_w;
  return 1.0 / w[0] + (1.0 / w[1] - 1.0 / w[0]) * x / (2.0 * workload->width) +
         (1.0 / w[2] - 1.0 / w[0]) * y / (2.0 * workload->height);
}

void outcome_init(struct outcome *outcome, const struct workload *workload) {
  size_t count = workload->num_memories;
  *outcome = (struct outcome){.results = allocate(count + 1, sizeof(struct result)),
                              .num_results = count + 1};
  for (size_t i = 0; i < count; i++) {
    const struct memory *memory = &workload->memories[i];
    outcome->results[i].data = memcpy(must(malloc(memory->size + 1)), memory->data, memory->size);
    outcome->results[i].size = memory->size;
  }
  size_t size = workload_records(workload) * sizeof(struct output_record);
  outcome->results[count] = (struct result){.data = allocate(size + 1, 1), .size = size};
}

void outcome_free(struct outcome *outcome) {
  for (size_t i = 0; i < outcome->num_results; i++) {
    free(outcome->results[i].data);
    free(outcome->results[i].marks);
    free(outcome->results[i].errors);
  }
  free(outcome->results);
  outcome->results = NULL;
  outcome->num_results = 0;
}

void result_mark(struct result *result, size_t offset, size_t size, unsigned mark, float error) {
  if (!result->marks)
    result->marks = allocate(result->size, 1);
  memset(result->marks + offset, (int)mark, size);
  if (!result->errors && error != 0)
    result->errors = allocate(result->size / 2 + 1, sizeof(float));
  if (result->errors)
    result->errors[offset / 2] = error;
}
