// Images and samplers that are chosen at run time: by a phi, a select, or a load from a Function
// variable. Such a handle is two registers, the slots of its image and of its sampler; dead code
// takes whichever is not needed. An instruction names its descriptor set, so all that one handle
// may be must lie in the same. Each handle and variable is searched once for that, in linear time.
#include "compiler/a6xx/select_memory.h"
#include "compiler/analysis/divergence.h"
#include "compiler/analysis/memory.h"
#include "compiler/analysis/variable_uses.h"

enum { IN_SEARCH = 1 << 7 }; // otherwise an entry of `handle_sets` is one more than a set

bool sn_is_chosen_handle(const struct sn_module *m, sn_value v) {
  sn_opcode op = sn_op(m, v);
  if (op == SN_OP_LOAD)
    return sn_class_of(m, sn_src_value(m, v, 0)) == SN_StorageClassFunction && sn_has_slots(m, v);
  return (op == SN_OP_PHI || op == SN_OP_SELECT || op == SN_OP_UNDEF) && sn_has_slots(m, v);
}

// ---- Which set ----

struct search {
  struct sn_selector *s;
  bool of_sampler;
  struct sn_values found; // chosen handles and variables
  uint32_t sets;          // a bit for each
};

static uint8_t *entry_of(const struct search *search, sn_value v) {
  return &search->s->resources->handle_sets[2 * sn_index(search->s->m, v) + search->of_sampler];
}

static void reach(struct search *search, sn_value v) {
  struct sn_selector *s = search->s;
  sn_value root = sn_root_of(s, v, search->of_sampler);
  if (sn_op(s->m, root) == SN_OP_VARIABLE && sn_class_of(s->m, root) != SN_StorageClassFunction) {
    search->sets |= 1U << sn_binding_of(s, root).base;
    return;
  }
  if (sn_op(s->m, root) == SN_OP_UNDEF)
    return;
  uint8_t *entry = entry_of(search, root);
  if (!*entry) {
    *entry = IN_SEARCH;
    sn_push(s->m->env, &search->found, root);
  } else if (*entry != IN_SEARCH) {
    search->sets |= 1U << (*entry - 1);
  }
}

static void reach_sources(struct search *search, sn_value v) {
  const struct sn_module *m = search->s->m;
  if (sn_op(m, v) != SN_OP_VARIABLE) {
    for (uint32_t slot = sn_op(m, v) == SN_OP_SELECT; slot < sn_num_srcs(m, v); slot++)
      reach(search, sn_src_value(m, v, slot));
    return;
  }
  struct sn_values accesses = {0};
  sn_variable_uses(m, v, &accesses);
  for (uint32_t i = 0; i < accesses.count; i++)
    if (sn_op(m, accesses.items[i]) == SN_OP_STORE)
      reach(search, sn_src_value(m, accesses.items[i], 1));
}

static uint32_t set_of(struct sn_selector *s, sn_value handle, bool of_sampler) {
  if (!s->resources->handle_sets)
    s->resources->handle_sets = sn_scratch_zeroed(s->m->env, uint8_t, 2 * (size_t)s->m->num_values);
  struct search search = {.s = s, .of_sampler = of_sampler};
  reach(&search, handle);
  for (uint32_t i = 0; i < search.found.count; i++)
    reach_sources(&search, search.found.items[i]);
  if (search.sets & (search.sets - 1))
    sn_refuse(s, "the Adreno 630 cannot choose at run time between descriptors of different sets");
  uint32_t set = search.sets ? __builtin_ctz(search.sets) : 0;
  for (uint32_t i = 0; i < search.found.count; i++)
    *entry_of(&search, search.found.items[i]) = set + 1;
  return set;
}

struct sn_descriptor sn_chosen_descriptor(struct sn_selector *s, sn_value handle, bool of_sampler) {
  struct sn_operand slot = sn_get(s, sn_whole(handle), of_sampler);
  return (struct sn_descriptor){.base = set_of(s, handle, of_sampler),
                                .slot = sn_is_absent(slot) ? sn_immediate(0) : slot,
                                .is_non_uniform = sn_divergence(s->m, handle) != 0};
}

// ---- Slots ----

static bool is_a_choice(const struct sn_module *m, sn_value handle) {
  sn_for_uses (m, use, handle) {
    sn_opcode op = sn_op(m, sn_user(m, use));
    if (op == SN_OP_PHI || op == SN_OP_SELECT || op == SN_OP_STORE)
      return true;
  }
  return false;
}

static void define_slots(struct sn_selector *s, sn_value v) {
  sn_opcode type = sn_op(s->m, sn_type_of(s->m, v));
  sn_define(s, v, 0, type == SN_OP_TYPE_SAMPLER ? sn_absent() : sn_descriptor_of(s, v).slot);
  sn_define(s, v, 1, type == SN_OP_TYPE_IMAGE ? sn_absent() : sn_sampler_of(s, v).slot);
}

static void require_registers(struct sn_selector *s, sn_value pointer) {
  if (!sn_is_register_array(s, pointer))
    sn_refuse(s, "descriptors can be kept only in Function variables that fit in registers");
}

bool sn_select_handle(struct sn_selector *s, sn_value v) {
  const struct sn_module *m = s->m;
  if (sn_op(m, v) == SN_OP_STORE && sn_has_slots(m, sn_src_value(m, v, 1))) {
    require_registers(s, sn_src_value(m, v, 0));
    sn_store_array(s, v);
    return true;
  }
  if (!sn_has_slots(m, v))
    return false;
  if (sn_op(m, v) == SN_OP_SELECT) {
    for (uint32_t i = 0; i < 2; i++)
      sn_define(s, v, i,
                sn_choose(s, sn_get_src(s, v, 0), sn_get(s, sn_src(m, v, 1), i),
                          sn_get(s, sn_src(m, v, 2), i)));
  } else if (sn_op(m, v) == SN_OP_LOAD && sn_is_chosen_handle(m, v)) {
    require_registers(s, sn_src_value(m, v, 0));
    sn_load_array(s, v);
  } else if (is_a_choice(m, v)) {
    define_slots(s, v);
  }
  return true;
}
