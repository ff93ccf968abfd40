// The styles of seed, and the walk over the variables that an entry point uses.
#include <stdlib.h>

#include "bench/check/seeder.h"
#include "compiler/ir/cf.h"

enum {
  UNSIZED_DESCRIPTORS = 16, // in a run-time array of them
  MAX_DESCRIPTORS = 4096,   // in one binding
  DISTINCT_DESCRIPTORS = 4, // further elements of a binding repeat these
};

// The first few reach furthest into a shader, and the later ones are the likeliest to be defined.
// Equal parameters suit shaders that divide one size by another.
static const struct style styles[SEED_STYLES] = {
    {{INTEGERS_SMALL, 4}, {INTEGERS_ZEROS, 15}, FLOATS_POSITIVE, CONSTANTS_DEFAULT, 6, 2, 16},
    {{INTEGERS_SAME, 256}, {INTEGERS_ZEROS, 7}, FLOATS_SIGNED, CONSTANTS_DEFAULT, 4, 1, 1024},
    {{INTEGERS_ZEROS, 3}, {INTEGERS_WILD, 0}, FLOATS_SIGNED, CONSTANTS_VARIED, 8, 1, 16},
    {{INTEGERS_SAME, 32}, {INTEGERS_WILD, 0}, FLOATS_POSITIVE, CONSTANTS_VARIED, 3, 1, 256},
    {{INTEGERS_SAME, 1}, {INTEGERS_ZEROS, 3}, FLOATS_RISING, CONSTANTS_DEFAULT, 3, 1, 64},
    {{INTEGERS_POWERS, 16}, {INTEGERS_SMALL, 8}, FLOATS_SIGNED, CONSTANTS_VARIED, 4, 1, 256},
    {{INTEGERS_ZEROS, 1}, {INTEGERS_ZEROS, 1}, FLOATS_FALLING, CONSTANTS_DEFAULT, 3, 1, 64},
    {{INTEGERS_ZEROS, 1}, {INTEGERS_ZEROS, 3}, FLOATS_LARGE, CONSTANTS_DEFAULT, 4, 1, 64},
    {{INTEGERS_SAME, 2}, {INTEGERS_ZEROS, 1}, FLOATS_POSITIVE, CONSTANTS_VARIED, 6, 1, 64},
    {{INTEGERS_SAME, 32}, {INTEGERS_ZEROS, 3}, FLOATS_POSITIVE, CONSTANTS_NARROWED, 4, 1, 256},
    {{INTEGERS_SAME, 1}, {INTEGERS_SAME, 1}, FLOATS_FALLING, CONSTANTS_VARIED, 3, 1, 1024},
    {{INTEGERS_SAME, 0}, {INTEGERS_SAME, 0}, FLOATS_RISING, CONSTANTS_DEFAULT, 2, 1, 64},
    {{INTEGERS_SAME, 256}, {INTEGERS_ZEROS, 1}, FLOATS_POSITIVE, CONSTANTS_NARROWED, 4, 1, 1024},
    {{INTEGERS_SAME, 4}, {INTEGERS_SMALL, 3}, FLOATS_SIGNED, CONSTANTS_NARROWED, 4, 1, 256},
    {{INTEGERS_SAME, 32}, {INTEGERS_ZEROS, 3}, FLOATS_POSITIVE, CONSTANTS_WIDENED, 6, 1, 256},
    {{INTEGERS_SAME, 256}, {INTEGERS_ZEROS, 1}, FLOATS_RISING, CONSTANTS_WIDENED, 3, 1, 1024},
    {{INTEGERS_WILD, 0}, {INTEGERS_WILD, 0}, FLOATS_SIGNED, CONSTANTS_VARIED, 8, 1, 16},
};

// By value index: the functions that the entry point reaches, and all that they name.
static bool *find_used(const struct sn_module *m, sn_value entry_function) {
  bool *used = allocate(m->num_values, sizeof *used);
  sn_value *stack = allocate(m->num_values, sizeof *stack);
  size_t count = 0;
  for (stack[count++] = entry_function; count;) {
    sn_value function = stack[--count];
    sn_for_blocks (m, block, function) {
      sn_for_instrs (m, v, block) {
        for (uint32_t i = 0; i < sn_num_srcs(m, v); i++) {
          sn_value source = sn_src_value(m, v, i);
          if (sn_op(m, source) == SN_OP_FUNCTION && !used[sn_index(m, source)])
            stack[count++] = source;
          used[sn_index(m, source)] = true;
        }
      }
    }
  }
  free(stack);
  return used;
}

struct resource {
  sn_value variable;
  uint32_t storage_class;
  uint32_t set;
  uint32_t binding;
  uint32_t order;
  uint32_t count; // of descriptors
  sn_type type;   // of one
};

static struct resource describe(const struct seeder *s, sn_value variable, size_t order) {
  const struct sn_module *m = s->m;
  struct resource resource = {.variable = variable,
                              .storage_class = sn_literal(m, variable, 0),
                              .set = decoration_or(m, variable, SN_DecorationDescriptorSet, 0),
                              .binding = decoration_or(m, variable, SN_DecorationBinding, 0),
                              .order = (uint32_t)order,
                              .count = 1,
                              .type = sn_pointee(m, sn_type_of(m, variable))};
  if (resource.storage_class == SN_StorageClassPushConstant)
    resource.set = UINT32_MAX;
  sn_opcode op = sn_op(m, resource.type);
  if (op == SN_OP_TYPE_ARRAY || op == SN_OP_TYPE_RUNTIME_ARRAY) {
    resource.count = seed_length(s, resource.type, UNSIZED_DESCRIPTORS);
    resource.type = sn_element_type(m, resource.type, 0);
  }
  return resource;
}

static int by_binding(const void *left, const void *right) {
  const struct resource *a = left;
  const struct resource *b = right;
  if (a->set != b->set)
    return a->set < b->set ? -1 : 1;
  if (a->binding != b->binding)
    return a->binding < b->binding ? -1 : 1;
  return a->order < b->order ? -1 : 1;
}

static size_t list_resources(const struct seeder *s, struct resource **resources) {
  const struct sn_module *m = s->m;
  bool *used = find_used(m, sn_src_value(m, s->entry->declaration, 0));
  size_t count = 0;
  sn_for_instrs (m, v, m->globals) {
    if (sn_op(m, v) != SN_OP_VARIABLE || !used[sn_index(m, v)])
      continue;
    if (sn_literal(m, v, 0) == SN_StorageClassPushConstant ||
        sn_decoration(m, v, SN_DecorationBinding)) {
      *resources = grow(*resources, count, sizeof **resources);
      (*resources)[count] = describe(s, v, count);
      count++;
    }
  }
  free(used);
  if (count)
    qsort(*resources, count, sizeof **resources, by_binding);
  return count;
}

static bool is_sampler(const struct seeder *s, sn_type type) {
  return sn_op(s->m, type) == SN_OP_TYPE_SAMPLER;
}

// `views` are the types of all the variables on the binding.
static bool seed_descriptor(struct seeder *s, const struct resource *resource, const sn_type *views,
                            size_t count, struct descriptor *descriptor) {
  if (resource->storage_class == SN_StorageClassUniformConstant) {
    bool has_sampler = false;
    for (size_t i = 0; i < count; i++)
      has_sampler |= is_sampler(s, views[i]);
    return seed_opaque(s, resource->variable, resource->type, has_sampler, descriptor);
  }
  bool is_storage = resource->storage_class == SN_StorageClassStorageBuffer ||
                    sn_decoration(s->m, resource->type, SN_DecorationBufferBlock);
  descriptor->kind = is_storage ? DESCRIPTOR_STORAGE_BUFFER : DESCRIPTOR_UNIFORM_BUFFER;
  return seed_buffer(s, views, count, is_storage, &descriptor->range);
}

static bool seed_binding(struct seeder *s, const struct resource *resource, const sn_type *views,
                         size_t count) {
  struct workload *workload = s->workload;
  if (resource->storage_class == SN_StorageClassPushConstant)
    return seed_buffer(s, views, count, false, &workload->push_constants);
  if (resource->count > MAX_DESCRIPTORS)
    return FAIL_WITH(s->error, "a binding has more than %d descriptors", MAX_DESCRIPTORS);
  for (uint32_t i = 0; i < resource->count; i++) {
    struct descriptor descriptor = {.set = resource->set, .binding = resource->binding};
    if (i >= DISTINCT_DESCRIPTORS)
      descriptor = workload->descriptors[workload->num_descriptors - DISTINCT_DESCRIPTORS];
    else if (!seed_descriptor(s, resource, views, count, &descriptor))
      return false;
    descriptor.element = i;
    WORKLOAD_ADD(workload, descriptors) = descriptor;
  }
  return true;
}

static bool seed_resources(struct seeder *s) {
  struct resource *resources = NULL;
  size_t count = list_resources(s, &resources);
  sn_type *views = allocate(count + 1, sizeof *views);
  bool seeded = true;
  for (size_t i = 0; seeded && i < count;) {
    struct resource first = resources[i];
    size_t num_views = 0;
    for (; i < count && resources[i].set == first.set && resources[i].binding == first.binding;
         i++) {
      views[num_views++] = resources[i].type;
      uint32_t longest = SN_MAX(first.count, resources[i].count);
      if (is_sampler(s, first.type)) // an image on the same binding says more
        first = resources[i];
      first.count = longest;
    }
    seeded = seed_binding(s, &first, views, num_views);
  }
  free(views);
  free(resources);
  return seeded;
}

bool seed_workload(const struct sn_module *module, const struct entry_point *entry, uint32_t seed,
                   uint32_t subgroup_size, struct seeded *seeded, struct error *error) {
  *seeded = (struct seeded){0};
  workload_init(&seeded->workload, entry->stage, entry->name);
  struct seeder s = {.m = module,
                     .entry = entry,
                     .style = styles[(seed - 1) % SEED_STYLES],
                     .seed = seed,
                     .random = seed,
                     .workload = &seeded->workload,
                     .declared = &seeded->declared,
                     .error = error};
  seeded->workload.groups[0] = s.style.groups;
  bool widens = s.style.constants == CONSTANTS_WIDENED && entry->stage == STAGE_COMPUTE;
  seeded->workload.subgroup_size = widens ? COMMON_SUBGROUP : subgroup_size;
  seed_specialisations(&s);
  return seed_resources(&s) && seed_stage(&s);
}

void seeded_free(struct seeded *seeded) {
  workload_free(&seeded->workload);
  outcome_free(&seeded->declared);
}
