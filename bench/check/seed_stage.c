// The inputs and outputs of the graphics stages. Each variable is first flattened into the
// words of the locations that it takes, by Vulkan's rules of location assignment.
#include <math.h>

#include "bench/check/arrayed.h"
#include "bench/check/seeder.h"

enum { TARGET_SIDE = 4 };

struct location {
  sn_shape scalar; // 0: unused. Variables that share a location share their type's kind and width
  bool flat;
};

struct interface {
  struct location locations[MAX_LOCATIONS];
  uint32_t next;
};

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded.
static bool flatten(struct seeder *s, struct interface *interface, sn_type type, bool flat,
                    uint32_t depth) {
  const struct sn_module *m = s->m;
  sn_shape shape = sn_shape_of(m, type);
  if (sn_shape_components(shape)) {
    bool wide = sn_shape_bits(shape) == 64;
    for (uint32_t left = wide && sn_shape_components(shape) > 2 ? 2 : 1; left; left--) {
      if (interface->next >= MAX_LOCATIONS)
        return FAIL_WITH(s->error, "it needs more than %d locations", MAX_LOCATIONS);
      interface->locations[interface->next++] =
          (struct location){sn_shape_scalar(shape), flat || wide || sn_shape_is_int(shape)};
    }
    return true;
  }
  uint32_t count = seed_length(s, type, 0);
  if (!count || depth > MAX_TYPE_DEPTH)
    return FAIL_WITH(s->error, "an input or output has a type that a workload cannot hold");
  for (uint32_t i = 0; i < count; i++) {
    bool is_member = sn_op(m, type) == SN_OP_TYPE_STRUCT;
    if (is_member && sn_member_decoration(m, type, i, SN_DecorationBuiltIn))
      continue;
    const uint32_t *own =
        is_member ? sn_member_decoration(m, type, i, SN_DecorationLocation) : NULL;
    interface->next = own ? *own : interface->next;
    bool part_flat = flat || (is_member && sn_member_decoration(m, type, i, SN_DecorationFlat));
    if (!flatten(s, interface, sn_element_type(m, type, i), part_flat, depth + 1))
      return false;
  }
  return true;
}

// A patch's locations are numbered apart from its vertices'.
static bool gather(struct seeder *s, uint32_t storage_class, bool of_patch,
                   struct interface *interface) {
  const struct sn_module *m = s->m;
  for (uint32_t i = 1; i < sn_num_srcs(m, s->entry->declaration); i++) {
    sn_value variable = sn_src_value(m, s->entry->declaration, i);
    if (sn_op(m, variable) != SN_OP_VARIABLE || sn_literal(m, variable, 0) != storage_class ||
        sn_decoration(m, variable, SN_DecorationBuiltIn) ||
        variable_is_patch(m, variable) != of_patch)
      continue;
    sn_type type = sn_pointee(m, sn_type_of(m, variable));
    if (variable_is_arrayed(m, s->workload->stage, variable))
      type = sn_element_type(m, type, 0);
    interface->next = decoration_or(m, variable, SN_DecorationLocation, 0);
    if (!flatten(s, interface, type, sn_decoration(m, variable, SN_DecorationFlat), 0))
      return false;
  }
  return true;
}

static enum number_kind kind_of(sn_shape scalar) {
  if (sn_shape_is_float(scalar))
    return NUMBER_FLOAT;
  return sn_shape_base(scalar) == SN_BASE_SINT ? NUMBER_SIGNED : NUMBER_UNSIGNED;
}

static uint32_t words_of(sn_shape scalar) {
  return sn_shape_bits(scalar) == 64 ? 2 : 1;
}

static enum mark mark_of(sn_shape scalar) {
  return sn_shape_is_float(scalar) ? float_mark(32 * words_of(scalar)) : MARK_INTEGER;
}

// A component as its location holds it: widened, but with a value that its own type can hold.
static uint64_t make_component(struct seeder *s, sn_shape scalar) {
  if (!sn_shape_is_float(scalar))
    return seed_integer(s, s->style.parameters) & sn_shape_mask(scalar) >> 1;
  double value = sn_float_from_bits(sn_float_to_bits(seed_float(s), scalar), scalar);
  return sn_float_to_bits(value, words_of(scalar) == 2 ? scalar : SN_SHAPE_F32);
}

static bool add_attribute(struct seeder *s, uint32_t location, sn_shape scalar) {
  const uint32_t bytes = s->style.vertices * sizeof(uint32_t[4]);
  struct attribute attribute = {location, kind_of(scalar), 0};
  if (!seed_memory(s, bytes, &attribute.memory))
    return false;
  uint32_t size = words_of(scalar) * sizeof(uint32_t);
  for (uint32_t offset = 0; offset < bytes; offset += size)
    seed_store(s, attribute.memory, offset, size, make_component(s, scalar), mark_of(scalar));
  WORKLOAD_ADD(s->workload, attributes) = attribute;
  return true;
}

static void add_varying(struct seeder *s, uint32_t number, struct location location) {
  struct varying varying = {.location = number, kind_of(location.scalar), location.flat};
  uint32_t words = words_of(location.scalar);
  for (uint32_t i = 0; i < 4; i += words) {
    uint64_t bits = make_component(s, location.scalar);
    memcpy(&varying.bits[i], &bits, words * sizeof(uint32_t));
    // Over the target, a plane keeps the sign of its start.
    varying.a[i] = (float)seed_float(s);
    double slope = fabsf(varying.a[i]) / (seeds_level_images(s) ? 30.0 : 3.0) / TARGET_SIDE;
    varying.b[i] = (float)seed_between(s, -slope, slope);
    varying.c[i] = (float)seed_between(s, -slope, slope);
  }
  WORKLOAD_ADD(s->workload, varyings) = varying;
}

static void fill_record(struct seeder *s, size_t start, const struct interface *inputs) {
  uint32_t memory = s->workload->primitives.memory;
  for (uint32_t i = 0; i < MAX_LOCATIONS; i++) {
    sn_shape scalar = inputs->locations[i].scalar;
    for (uint32_t word = 0; scalar && word < 4; word += words_of(scalar))
      seed_store(s, memory, start + sizeof(uint32_t) * (4 * i + word),
                 sizeof(uint32_t) * words_of(scalar), make_component(s, scalar), mark_of(scalar));
  }
  for (size_t at = offsetof(struct output_record, position);
       at < offsetof(struct output_record, layer); at += sizeof(float)) {
    bool is_level = at >= offsetof(struct output_record, outer_levels);
    double value = is_level ? seed_between(s, 1, 8) : seed_float(s);
    seed_store(s, memory, start + at, sizeof(float), sn_float_to_bits(value, SN_SHAPE_F32),
               MARK_FLOAT32);
  }
}

static bool add_primitives(struct seeder *s, const struct interface *vertex) {
  struct primitives *primitives = &s->workload->primitives;
  struct interface patch = {0};
  if (!gather(s, SN_StorageClassInput, true, &patch) || !seed_primitives(s) ||
      !seed_memory(s, primitive_record(primitives, primitives->count, 0), &primitives->memory))
    return false;
  for (uint32_t i = 0; i < primitives->count; i++)
    for (uint32_t v = 0; v <= primitives->vertices; v++)
      fill_record(s, primitive_record(primitives, i, v),
                  v < primitives->vertices ? vertex : &patch);
  return true;
}

static void declare_outputs(struct seeder *s, const struct interface *outputs) {
  struct output_record marks = {0};
  for (uint32_t i = 0; i < MAX_LOCATIONS; i++)
    if (outputs->locations[i].scalar)
      memset(marks.locations[i], (int)mark_of(outputs->locations[i].scalar), sizeof(uint32_t[4]));
  size_t built_ins = offsetof(struct output_record, position);
  memset((uint8_t *)&marks + built_ins, MARK_FLOAT32,
         offsetof(struct output_record, outer_levels) - built_ins);
  size_t size = workload_records(s->workload) * sizeof marks;
  struct result result = {.size = size, .marks = allocate(size + 1, 1)};
  for (size_t offset = 0; offset < size; offset += sizeof marks)
    memcpy(result.marks + offset, &marks, sizeof marks);
  WORKLOAD_ADD(s->declared, results) = result;
}

bool seed_stage(struct seeder *s) {
  struct workload *workload = s->workload;
  struct interface inputs = {0};
  struct interface outputs = {0};
  if (!gather(s, SN_StorageClassInput, false, &inputs) ||
      !gather(s, SN_StorageClassOutput, false, &outputs) ||
      (stage_takes_primitives(workload->stage) && !add_primitives(s, &inputs)))
    return false;
  workload->num_vertices = s->style.vertices;
  workload->width = workload->height = TARGET_SIDE;
  workload->depth = (float)seed_between(s, 0.1, 0.9);
  for (uint32_t i = 0; i < MAX_LOCATIONS; i++) {
    sn_shape input = inputs.locations[i].scalar;
    sn_shape output = outputs.locations[i].scalar;
    if (workload->stage == STAGE_VERTEX && input && !add_attribute(s, i, input))
      return false;
    if (workload->stage == STAGE_FRAGMENT && input)
      add_varying(s, i, inputs.locations[i]);
    if (workload->stage == STAGE_FRAGMENT && output)
      WORKLOAD_ADD(workload, colour_targets) = (struct colour_target){i, kind_of(output)};
  }
  declare_outputs(s, &outputs);
  return true;
}
