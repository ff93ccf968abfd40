#include "bench/check/workload.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_STEP_LIMIT = 20 * 1000 * 1000 };

void workload_init(struct workload *workload, enum stage stage, const char *entry) {
  *workload = (struct workload){.entry = format_string("%s", entry),
                                .stage = stage,
                                .subgroup_size = DEFAULT_SUBGROUP_SIZE,
                                .step_limit = DEFAULT_STEP_LIMIT,
                                .groups = {1, 1, 1},
                                .num_vertices = 1,
                                .width = 2,
                                .height = 2,
                                .depth = 0.5F};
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
  if (workload->stage == STAGE_FRAGMENT)
    return (size_t)workload->width * workload->height;
  return workload->stage == STAGE_VERTEX ? workload->num_vertices : 0;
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
