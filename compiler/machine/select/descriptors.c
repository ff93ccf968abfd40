#include "compiler/machine/select/descriptors.h"

#include <stdlib.h>

#include "compiler/machine/select/memory.h"
#include "compiler/machine/select/tables.h"

enum { IMAGE_DIM = 0, IMAGE_SAMPLED = 4, FOR_STORAGE = 2 }; // an image type's literals

struct declaration {
  struct sn_binding binding;
  sn_value variable;
};

struct declarations SN_VECTOR(struct declaration);

static bool is_array(const struct sn_module *m, sn_type type) {
  return sn_op(m, type) == SN_OP_TYPE_ARRAY || sn_op(m, type) == SN_OP_TYPE_RUNTIME_ARRAY;
}

static uint32_t kind_of(const struct sn_module *m, sn_value variable, sn_type type,
                        const char *gpu) {
  if (sn_op(m, type) == SN_OP_TYPE_STRUCT &&
      sn_class_of(m, variable) != SN_StorageClassUniformConstant) {
    bool is_uniform = sn_class_of(m, variable) == SN_StorageClassUniform &&
                      !sn_decoration(m, type, SN_DecorationBufferBlock);
    return is_uniform ? SN_VK_UNIFORM_BUFFER : SN_VK_STORAGE_BUFFER;
  }
  if (sn_op(m, type) == SN_OP_TYPE_SAMPLER)
    return SN_VK_SAMPLER;
  bool is_combined = sn_op(m, type) == SN_OP_TYPE_SAMPLED_IMAGE;
  sn_type image = is_combined ? sn_src_value(m, type, 0) : type;
  if (sn_op(m, image) != SN_OP_TYPE_IMAGE)
    sn_fail(m->env, SINTER_ERROR_UNSUPPORTED, "%s has no descriptor for %s", gpu,
            sn_op_name(sn_op(m, type)));
  bool is_storage = sn_literal(m, image, IMAGE_SAMPLED) == FOR_STORAGE;
  if (sn_literal(m, image, IMAGE_DIM) == SN_DimSubpassData)
    return SN_VK_INPUT_ATTACHMENT;
  if (sn_literal(m, image, IMAGE_DIM) == SN_DimBuffer)
    return is_storage ? SN_VK_STORAGE_TEXELS : SN_VK_UNIFORM_TEXELS;
  if (is_combined)
    return SN_VK_COMBINED_IMAGE;
  return is_storage ? SN_VK_STORAGE_IMAGE : SN_VK_SAMPLED_IMAGE;
}

static struct declaration declare(const struct sn_module *m, sn_value variable, const char *gpu) {
  const uint32_t *set = sn_decoration(m, variable, SN_DecorationDescriptorSet);
  const uint32_t *binding = sn_decoration(m, variable, SN_DecorationBinding);
  if (!set || !binding)
    sn_fail(m->env, SINTER_ERROR_UNSUPPORTED, "a resource has no DescriptorSet or no Binding");
  sn_type type = sn_pointee(m, sn_type_of(m, variable));
  uint32_t count = 1;
  for (; is_array(m, type); type = sn_element_type(m, type, 0))
    count = SN_MIN((uint64_t)count * sn_num_elements(m, type), SN_MOST_DESCRIPTORS);
  return (struct declaration){{*set, *binding, kind_of(m, variable, type, gpu), count}, variable};
}

bool sn_is_resource(const struct sn_module *m, sn_value variable) {
  uint32_t class = sn_class_of(m, variable);
  return class == SN_StorageClassUniformConstant || class == SN_StorageClassUniform ||
         class == SN_StorageClassStorageBuffer;
}

static int compare_declarations(const void *left, const void *right) {
  const struct sn_binding *a = &((const struct declaration *)left)->binding;
  const struct sn_binding *b = &((const struct declaration *)right)->binding;
  if (a->set != b->set)
    return a->set < b->set ? -1 : 1;
  if (a->binding != b->binding)
    return a->binding < b->binding ? -1 : 1;
  return (int)a->kind - (int)b->kind;
}

// Variables that alias share a binding, which is as long as the longest.
static struct sn_bindings merge_declarations(const struct sn_module *m, struct declarations *all,
                                             uint32_t *table) {
  struct sn_bindings bindings = {0};
  if (all->count > 1)
    qsort(all->items, all->count, sizeof *all->items, compare_declarations);
  for (uint32_t i = 0; i < all->count; i++) {
    const struct declaration *next = &all->items[i];
    if (!i || compare_declarations(next - 1, next))
      sn_push(m->env, &bindings, next->binding);
    uint32_t *count = &sn_top(&bindings)->count;
    *count = *count && next->binding.count ? SN_MAX(*count, next->binding.count) : 0;
    table[sn_index(m, next->variable)] = bindings.count;
  }
  return bindings;
}

struct sn_bindings sn_survey_globals(const struct sn_module *m, uint32_t *table, const char *gpu) {
  struct declarations all = {0};
  sn_for_instrs (m, v, m->globals) {
    if (sn_op(m, v) == SN_OP_TYPE_STRUCT || sn_op(m, v) == SN_OP_TYPE_ARRAY)
      sn_measure_type(m, table, v);
    else if (sn_op(m, v) == SN_OP_VARIABLE && sn_is_resource(m, v) && sn_is_accessed(m, v))
      sn_push(m->env, &all, declare(m, v, gpu));
  }
  return merge_declarations(m, &all, table);
}

sn_value sn_origin_of(const struct sn_module *m, sn_value v, bool of_sampler) {
  switch (sn_op(m, v)) {
  case SN_OP_VARIABLE:
    return SN_NO_VALUE;
  case SN_OP_SAMPLED_IMAGE:
    return sn_src_value(m, v, of_sampler);
  case SN_OP_DEREF_STRUCT:
  case SN_OP_DEREF_ARRAY:
  case SN_OP_OFFSET_POINTER:
  case SN_OP_IMAGE_TEXEL_POINTER:
  case SN_OP_IMAGE:
  case SN_OP_LOAD:
  case SN_OP_MOV:
    return sn_src_value(m, v, 0);
  default:
    sn_fail(m->env, SINTER_ERROR_UNSUPPORTED,
            "a pointer or descriptor that comes from %s is not supported", sn_op_name(sn_op(m, v)));
  }
}

uint32_t sn_descriptors_in(const struct sn_module *m, sn_value step) {
  uint32_t count = 1;
  for (sn_type type = sn_pointee(m, sn_type_of(m, step)); is_array(m, type);
       type = sn_element_type(m, type, 0))
    count *= sn_num_elements(m, type);
  return count;
}
