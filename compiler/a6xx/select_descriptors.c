// Gives each binding that the shader uses its slots in one of the hardware's descriptor sets, and
// follows an image, a sampler or a buffer back to its slot.
#include <stdlib.h>

#include "compiler/a6xx/select_memory.h"
#include "compiler/analysis/divergence.h"
#include "compiler/analysis/memory.h"

enum { MAX_SLOTS = SN_MOST_DESCRIPTORS, MAX_SLOT_IMMEDIATE = 255 };

// Arrays without a size come last and take turns, so that each can grow.
static void lay_out_set(struct sn_selector *s, struct sn_a6xx_binding *bindings, uint32_t count,
                        uint32_t base) {
  uint32_t slot = 0;
  uint32_t unsized_stride = 0;
  for (struct sn_a6xx_binding *b = bindings; b < bindings + count; b++) {
    b->base = base;
    s->resources->storage_bases |= (uint32_t)(b->kind == SN_VK_STORAGE_BUFFER) << base;
    b->first_slot = b->count ? slot : unsized_stride;
    unsized_stride += b->count ? 0 : b->stride;
    slot += b->count * b->stride;
    if (slot >= MAX_SLOTS)
      sn_refuse(s, "descriptor set %u holds more than %d descriptors", b->set, MAX_SLOTS);
  }
  for (struct sn_a6xx_binding *b = bindings; b < bindings + count; b++) {
    if (!b->count) {
      b->first_slot += slot;
      b->stride = unsized_stride;
    }
  }
}

static int compare_with_key(const void *wanted, const void *entry) {
  const struct sn_a6xx_binding *a = wanted;
  const sinter_binding *b = entry;
  if (a->set != b->set)
    return a->set < b->set ? -1 : 1;
  return (a->binding > b->binding) - (a->binding < b->binding);
}

// A shader may use the image and the sampler of a combined descriptor apart.
static void place_by_key(struct sn_selector *s, struct sn_a6xx_binding *b, const sinter_key *key) {
  const sinter_binding *given =
      bsearch(b, key->bindings, key->binding_count, sizeof *given, compare_with_key);
  if (!given ||
      (given->combined ? b->kind > SN_VK_SAMPLED_IMAGE : b->kind == SN_VK_COMBINED_IMAGE)) {
    sn_fail(s->m->env, SINTER_ERROR_INPUT, "binding %u of set %u %s", b->binding, b->set,
            !given            ? "is not in the key"
            : given->combined ? "is combined in the key, but not in the shader"
                              : "is combined in the shader, but not in the key");
  }
  if (b->set >= SN_A6XX_DATA_BASE)
    sn_refuse(s, "the Adreno 630 has only descriptor sets 0 to %d", SN_A6XX_DATA_BASE - 1);
  b->base = b->set;
  b->stride = given->combined ? 2 : 1;
  if (given->first_slot + (uint64_t)b->count * b->stride >= MAX_SLOTS)
    sn_refuse(s, "descriptor set %u holds more than %d descriptors", b->set, MAX_SLOTS);
  b->first_slot = given->first_slot + (given->combined && b->kind == SN_VK_SAMPLER);
  s->resources->storage_bases |= (uint32_t)(b->kind == SN_VK_STORAGE_BUFFER) << b->base;
}

static void lay_out_sets(struct sn_selector *s) {
  struct sn_a6xx_binding *bindings = s->out->bindings.items;
  const sinter_key *key = s->m->env->key;
  if (key && key->bindings) {
    for (uint32_t i = 0; i < s->out->bindings.count; i++)
      place_by_key(s, &bindings[i], key);
    return;
  }
  for (uint32_t first = 0, end = 0, base = 0; first < s->out->bindings.count; first = end) {
    while (end < s->out->bindings.count && bindings[end].set == bindings[first].set)
      end++;
    if (base == SN_A6XX_DATA_BASE)
      sn_refuse(s, "the Adreno 630 binds at most %d descriptor sets", SN_A6XX_DATA_BASE);
    lay_out_set(s, bindings + first, end - first, base++);
  }
}

void sn_plan_resources(struct sn_selector *s) {
  const struct sn_module *m = s->m;
  s->resources = sn_scratch_zeroed(m->env, struct sn_resources, 1);
  s->resources->places = sn_scratch_zeroed(m->env, uint32_t, m->num_values);
  s->resources->type_vectors = s->resources->places; // no value is both a variable and a type
  struct sn_bindings all = sn_survey_globals(m, s->resources->places, "the Adreno 630");
  for (uint32_t i = 0; i < all.count; i++) {
    const struct sn_binding *b = &all.items[i];
    sn_marray_push(s->p, &s->out->bindings,
                   (struct sn_a6xx_binding){.set = b->set,
                                            .binding = b->binding,
                                            .kind = b->kind,
                                            .count = b->count,
                                            .stride = b->kind == SN_VK_COMBINED_IMAGE ? 2 : 1});
  }
  lay_out_sets(s);
  sn_plan_constants(s);
  sn_define_variables(s);
}

// ---- From a value to its slot ----

// What a pointer or a handle is made from; none for a variable or a chosen handle.
static sn_value origin_of(struct sn_selector *s, sn_value v, bool of_sampler) {
  return sn_is_chosen_handle(s->m, v) ? SN_NO_VALUE : sn_origin_of(s->m, v, of_sampler);
}

sn_value sn_root_of(struct sn_selector *s, sn_value v, bool of_sampler) {
  for (sn_value origin; (origin = origin_of(s, v, of_sampler));)
    v = origin;
  return v;
}

sn_value sn_variable_of(struct sn_selector *s, sn_value pointer) {
  return sn_root_of(s, pointer, false);
}

struct sn_a6xx_binding sn_binding_of(struct sn_selector *s, sn_value variable) {
  if (!sn_is_resource(s->m, variable))
    sn_refuse(s, "descriptors can be kept only in Function variables that fit in registers");
  return s->out->bindings.items[s->resources->places[sn_index(s->m, variable)] - 1];
}

bool sn_is_uniform_buffer(struct sn_selector *s, sn_value pointer) {
  return sn_class_of(s->m, pointer) == SN_StorageClassUniform &&
         sn_binding_of(s, sn_variable_of(s, pointer)).kind == SN_VK_UNIFORM_BUFFER;
}

// Divergence decides what is non-uniform, since optimisation may have moved the decoration.
static struct sn_descriptor find_descriptor(struct sn_selector *s, sn_value v, bool of_sampler) {
  struct sn_module *m = s->m;
  sn_value root = sn_root_of(s, v, of_sampler);
  if (sn_op(m, root) != SN_OP_VARIABLE)
    return sn_chosen_descriptor(s, root, of_sampler);
  struct sn_a6xx_binding binding = sn_binding_of(s, root);
  struct sn_descriptor descriptor = {.base = binding.base};
  struct sn_address slot = {sn_absent(), binding.first_slot +
                                             (of_sampler && binding.kind == SN_VK_COMBINED_IMAGE)};
  for (; v; v = origin_of(s, v, of_sampler)) {
    if (sn_op(m, v) != SN_OP_DEREF_ARRAY)
      continue;
    sn_ref index = sn_src(m, v, 1);
    uint32_t stride = sn_descriptors_in(m, v) * binding.stride;
    uint64_t bits;
    if (sn_scalar_constant(m, index, &bits)) {
      slot.constant += (uint32_t)bits * stride;
      continue;
    }
    sn_add_index(s, &slot, index, stride);
    descriptor.is_non_uniform |= sn_divergence(m, index.value) != 0;
  }
  descriptor.slot = sn_sum(s, slot);
  return descriptor;
}

// An instruction names its set, so all that a variable pointer may reach must lie in one.
static struct sn_descriptor variable_descriptor(struct sn_selector *s, sn_value pointer) {
  if (__builtin_popcount(s->resources->storage_bases) != 1)
    sn_refuse(s, "variable pointers need all storage buffers to lie in one descriptor set");
  return (struct sn_descriptor){
      .base = __builtin_ctz(s->resources->storage_bases),
      .slot = sn_alu2(s, SN_A6XX_SUB_U, sn_get(s, sn_whole(pointer), 0), sn_immediate(1)),
      .is_non_uniform = sn_divergence(s->m, pointer) != 0};
}

struct sn_descriptor sn_descriptor_of(struct sn_selector *s, sn_value v) {
  if (sn_is_pointer(s->m, v) && sn_is_variable_pointer(s, v))
    return variable_descriptor(s, v);
  return find_descriptor(s, v, false);
}

struct sn_descriptor sn_sampler_of(struct sn_selector *s, sn_value v) {
  return find_descriptor(s, v, true);
}

bool sn_known_descriptor(struct sn_selector *s, sn_value v, struct sn_descriptor *descriptor) {
  for (sn_value step = v; step; step = origin_of(s, step, false)) {
    if (sn_op(s->m, step) == SN_OP_DEREF_ARRAY &&
        !sn_is_constant(s->m, sn_src_value(s->m, step, 1)))
      return false;
  }
  *descriptor = sn_descriptor_of(s, v);
  return true;
}

struct sn_minstr *sn_append_bindless(struct sn_selector *s, uint32_t op,
                                     struct sn_descriptor descriptor, const struct sn_operand *dst,
                                     struct sn_operand *srcs, uint32_t num_srcs) {
  bool fits =
      descriptor.slot.kind == SN_OPERAND_IMMEDIATE && descriptor.slot.value <= MAX_SLOT_IMMEDIATE;
  srcs[0] = fits ? descriptor.slot : sn_in_register(s, descriptor.slot);
  struct sn_minstr *instr = sn_append(s->p, op, dst, dst != NULL, srcs, num_srcs);
  sn_a6xx_set_field(instr, SN_A6XX_FIELD_TYPE, SN_A6XX_U32);
  sn_a6xx_set_field(instr, SN_A6XX_FIELD_BASE, descriptor.base);
  sn_a6xx_set_field(instr, SN_A6XX_FIELD_NON_UNIFORM, descriptor.is_non_uniform);
  return instr;
}
