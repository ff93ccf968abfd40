// The bindings that a module accesses, and the way from an image, a sampler or a pointer back to
// its variable.
#ifndef SN_MACHINE_SELECT_DESCRIPTORS_H
#define SN_MACHINE_SELECT_DESCRIPTORS_H

#include "compiler/ir/ir.h"

// VkDescriptorType.
enum {
  SN_VK_SAMPLER,
  SN_VK_COMBINED_IMAGE,
  SN_VK_SAMPLED_IMAGE,
  SN_VK_STORAGE_IMAGE,
  SN_VK_UNIFORM_TEXELS,
  SN_VK_STORAGE_TEXELS,
  SN_VK_UNIFORM_BUFFER,
  SN_VK_STORAGE_BUFFER,
  SN_VK_INPUT_ATTACHMENT = 10,
};

enum { SN_MOST_DESCRIPTORS = 1 << 24 }; // counts saturate here

struct sn_binding {
  uint32_t set;
  uint32_t binding;
  uint32_t kind;
  uint32_t count; // 0 for an array without a length
};

struct sn_bindings SN_VECTOR(struct sn_binding);

// One walk over the globals. Returns the bindings, in order, and fills a zeroed table by value
// index: for a resource, one more than its binding's index; for a type, what sn_type_vectors reads.
struct sn_bindings sn_survey_globals(const struct sn_module *m, uint32_t *table, const char *gpu);

bool sn_is_resource(const struct sn_module *m, sn_value variable);

// An image, a sampler, or both.
static inline bool sn_is_handle_type(const struct sn_module *m, sn_type type) {
  sn_opcode op = sn_op(m, type);
  return op == SN_OP_TYPE_IMAGE || op == SN_OP_TYPE_SAMPLER || op == SN_OP_TYPE_SAMPLED_IMAGE;
}

static inline bool sn_has_slots(const struct sn_module *m, sn_value v) {
  return !sn_shape_of(m, v) && sn_type_of(m, v) && sn_is_handle_type(m, sn_type_of(m, v));
}

// What a pointer or a handle is made from; none for a variable. Refuses one that is chosen.
sn_value sn_origin_of(const struct sn_module *m, sn_value v, bool of_sampler);

// The descriptors that one step of a deref_array passes over.
uint32_t sn_descriptors_in(const struct sn_module *m, sn_value step);

#endif
