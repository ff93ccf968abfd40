#include "bench/check/emulator/stage.h"

#include <math.h>

uint8_t *range_bytes(const struct outcome *outcome, struct memory_range range, size_t *size) {
  *size = 0;
  if (!range.size)
    return NULL;
  const struct result *memory = &outcome->results[range.memory];
  size_t offset = range.offset < memory->size ? range.offset : memory->size;
  size_t room = memory->size - offset;
  *size = range.size < room ? range.size : room;
  return memory->data + offset;
}

void split_index(uint64_t index, const uint32_t size[3], uint32_t place[3]) {
  for (uint32_t axis = 0; axis < 3; axis++) {
    place[axis] = (uint32_t)(index % size[axis]);
    index /= size[axis];
  }
}

const struct attribute *fetch_attribute(const struct workload *workload, uint32_t location,
                                        uint32_t component, size_t vertex, uint32_t *word) {
  size_t offset = sizeof *word * (4 * vertex + component);
  for (size_t i = 0; i < workload->num_attributes; i++) {
    const struct attribute *attribute = &workload->attributes[i];
    const struct memory *memory = &workload->memories[attribute->memory];
    if (attribute->location == location && offset + sizeof *word <= memory->size) {
      memcpy(word, memory->data + offset, sizeof *word);
      return attribute;
    }
  }
  return NULL;
}

// ---- Pixels ----

bool check_render_target(const struct workload *workload, struct outcome *outcome) {
  return (workload->width | workload->height) % 2 == 0 ||
         OUTCOME_STOP(outcome, RUN_UNSUPPORTED, "a render target with an odd side");
}

void pixel_of(const struct workload *workload, size_t number, uint32_t pixel[2]) {
  size_t quad = number / 4;
  uint32_t quads_a_row = workload->width / 2;
  pixel[0] = (uint32_t)(quad % quads_a_row * 2 + number % 2);
  pixel[1] = (uint32_t)(quad / quads_a_row * 2 + number / 2 % 2);
}

void pixel_barycentrics(const struct workload *workload, const uint32_t pixel[2], bool linear,
                        double ij[2]) {
  double inverse_w = workload_inverse_w(workload, pixel[0] + 0.5, pixel[1] + 0.5);
  for (uint32_t axis = 0; axis < 2; axis++) {
    double weight = (pixel[axis] + 0.5) / (2.0 * (axis ? workload->height : workload->width));
    ij[axis] = linear ? weight : weight / workload->corner_w[1 + axis] / inverse_w;
  }
}

const struct varying *find_varying(const struct workload *workload, uint32_t location) {
  for (size_t i = 0; i < workload->num_varyings; i++)
    if (workload->varyings[i].location == location)
      return &workload->varyings[i];
  return NULL;
}

double varying_rise(const struct workload *workload, const struct varying *varying,
                    uint32_t component, double i, double j) {
  return 2.0 * workload->width * varying->b[component] * i +
         2.0 * workload->height * varying->c[component] * j;
}

// ---- Outputs ----

uint32_t *built_in_word(struct output_record *record, uint32_t built_in, uint32_t component) {
  size_t offset = 0;
  if (component >= record_built_in(built_in, &offset) / sizeof(uint32_t))
    return NULL;
  return (uint32_t *)(void *)((char *)record + offset) + component;
}

uint32_t clamped_depth(uint32_t word) {
  return word == GARBAGE ? word : bits_of(fminf(fmaxf(float_of(word), 0), 1));
}

const struct colour_target *find_colour_target(const struct workload *workload, uint32_t location) {
  for (size_t i = 0; i < workload->num_colour_targets; i++)
    if (workload->colour_targets[i].location == location)
      return &workload->colour_targets[i];
  return NULL;
}
