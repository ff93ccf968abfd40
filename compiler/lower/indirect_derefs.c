// Replaces an access through a run-time index by a binary search of ifs, with a copy of the access
// at a constant index in each leaf, and phis for what it loads. An index out of range reaches the
// last element. Several indices are searched one inside the other, so the policy's limit applies to
// the product of their ranges. Time is linear in what is built.
#include "compiler/lower/indirect_derefs.h"

#include "compiler/analysis/memory.h"
#include "compiler/lower/lanes.h"
#include "compiler/lower/passes.h"

struct chain {
  uint32_t elements;    // how many it could reach; 0 if it is not to be lowered
  sn_value first_index; // the step with a run-time index that is nearest to the variable
};

struct chains SN_VECTOR(struct chain);

struct lowering {
  struct sn_builder b;
  struct sn_indirect_policy policy;
  uint32_t storage_only;
  struct chains chains;      // by value index
  struct sn_values accesses; // still to be lowered
  struct sn_values steps;    // of the chain at hand, from the access up to its first index
};

static bool is_chosen(const struct lowering *l, sn_value variable) {
  switch (sn_literal(l->b.m, variable, 0)) {
  case SN_StorageClassFunction:
  case SN_StorageClassPrivate:
    return l->policy.locals;
  case SN_StorageClassInput:
    return l->policy.inputs;
  case SN_StorageClassOutput:
    return l->policy.outputs;
  default:
    return false;
  }
}

static struct chain chain_of(const struct lowering *l, sn_value pointer) {
  const struct sn_module *m = l->b.m;
  if (sn_op(m, pointer) == SN_OP_VARIABLE)
    return (struct chain){is_chosen(l, pointer), SN_NO_VALUE};
  uint32_t index = sn_index(m, pointer);
  return index < l->chains.capacity ? l->chains.items[index] : (struct chain){0};
}

// How many elements a step's index can choose from. 0 if that is not known now.
static uint32_t range_of(const struct sn_module *m, sn_value step) {
  uint32_t count = sn_num_elements(m, sn_pointee(m, sn_type_of(m, sn_src_value(m, step, 0))));
  uint64_t highest = sn_shape_mask(sn_shape_of(m, sn_src_value(m, step, 1)));
  return count > highest ? (uint32_t)highest + 1 : count;
}

static void record_step(struct lowering *l, sn_value step) {
  struct sn_module *m = l->b.m;
  struct chain chain = chain_of(l, sn_deref_parent(m, step));
  if (!chain.elements || sn_op(m, step) == SN_OP_DEREF_PTR_AS_ARRAY ||
      sn_flags(m, step) & SN_DECORATED)
    return;
  if (sn_op(m, step) == SN_OP_DEREF_ARRAY && !sn_is_constant(m, sn_src_value(m, step, 1))) {
    uint64_t elements = (uint64_t)chain.elements * range_of(m, step);
    chain.elements = elements <= l->policy.max_elements ? elements : 0;
    chain.first_index = chain.first_index ? chain.first_index : step;
  }
  *sn_entry(m->env, &l->chains, sn_index(m, step)) = chain;
}

// The source whose chain is to be searched next, or -1.
static int indirect_slot(const struct lowering *l, sn_value access) {
  int found = -1;
  uint32_t elements = 1;
  for (int slot = 0; slot < (int)SN_MIN(sn_num_srcs(l->b.m, access), 2); slot++) {
    struct chain chain = chain_of(l, sn_src_value(l->b.m, access, slot));
    if (chain.elements && chain.first_index) {
      found = slot;
      elements *= chain.elements;
    }
  }
  return elements <= l->policy.max_elements ? found : -1;
}

static bool is_lowered(const struct lowering *l, sn_value v) {
  const struct sn_module *m = l->b.m;
  switch (sn_op(m, v)) {
  case SN_OP_LOAD:
  case SN_OP_STORE:
  case SN_OP_COPY_MEMORY:
  case SN_OP_MODF:
  case SN_OP_FREXP:
  case SN_OP_INTERPOLATE_AT_CENTROID:
  case SN_OP_INTERPOLATE_AT_SAMPLE:
  case SN_OP_INTERPOLATE_AT_OFFSET:
    break;
  default:
    return false;
  }
  sn_type type = sn_type_of(m, v);
  return indirect_slot(l, v) >= 0 && !(sn_flags(m, v) & SN_DECORATED) &&
         (!type || sn_can_split(m, type, l->storage_only) ||
          (sn_is_pointer(m, type) && sn_is_plain_data(m, type)));
}

// Builds a copy of a step or an access, with one source replaced.
static sn_value copy_with(struct lowering *l, sn_value v, uint32_t slot, sn_value src) {
  struct sn_module *m = l->b.m;
  sn_ref *srcs = sn_scratch(m->env, sn_ref, sn_num_srcs(m, v));
  struct sn_expr expr = sn_expr_of(m, v, srcs);
  srcs[slot] = sn_whole(src);
  sn_value copy = sn_emit(&l->b, &expr);
  if (sn_is(m, copy, SN_DEREF))
    record_step(l, copy);
  else if (indirect_slot(l, copy) >= 0)
    sn_push(m->env, &l->accesses, copy);
  return copy;
}

static sn_value build_leaf(struct lowering *l, sn_value access, uint32_t slot, uint32_t element) {
  sn_value pointer = copy_with(l, *sn_top(&l->steps), 1, sn_scalar(l->b.m, SN_SHAPE_U32, element));
  for (uint32_t i = l->steps.count - 1; i-- > 0;)
    pointer = copy_with(l, l->steps.items[i], 0, pointer);
  return copy_with(l, access, slot, pointer);
}

// Searches the elements in [first, end), and recurses at most 16 deep.
static sn_value build_search(struct lowering *l, sn_value access, uint32_t slot, uint32_t first,
                             uint32_t end) {
  struct sn_builder *b = &l->b;
  struct sn_module *m = b->m;
  if (end - first == 1)
    return build_leaf(l, access, slot, first);
  uint32_t bounds[] = {first, first + (end - first) / 2, end};
  sn_ref index = sn_src(m, *sn_top(&l->steps), 1);
  sn_ref middle = sn_whole(sn_scalar(m, sn_ref_shape(m, index), bounds[1]));
  sn_ref below = sn_build2(b, SN_OP_ULESS_THAN, sn_shape_type(m, SN_SHAPE_BOOL), index, middle);
  sn_region region = sn_build_region(b, SN_OP_IF, below);
  sn_value results[2];
  for (uint32_t arm = 0; arm < 2; arm++) {
    sn_cursor_at_end(b, arm ? sn_second_arm(m, region) : sn_first_arm(m, region));
    results[arm] = build_search(l, access, slot, bounds[arm], bounds[arm + 1]);
    sn_build_jump(b, SN_OP_BREAK, region);
  }
  sn_cursor_after_region(b, region);
  if (!sn_type_of(m, access))
    return SN_NO_VALUE;
  sn_value phi = sn_add_phi(m, b->block, b->before, sn_type_of(m, access));
  sn_set_flags(m, phi, sn_flags(m, access) & SN_VALUE_FLAGS);
  sn_set_location(m, phi, b->location);
  for (uint32_t arm = 0; arm < 2; arm++)
    sn_set_src(m, phi, arm, sn_whole(results[arm]));
  return phi;
}

static void lower_access(struct lowering *l, sn_value access) {
  struct sn_module *m = l->b.m;
  uint32_t slot = indirect_slot(l, access);
  sn_value pointer = sn_src_value(m, access, slot);
  sn_value first_index = chain_of(l, pointer).first_index;
  l->steps.count = 0;
  sn_push(m->env, &l->steps, pointer);
  while (*sn_top(&l->steps) != first_index)
    sn_push(m->env, &l->steps, sn_deref_parent(m, *sn_top(&l->steps)));
  sn_cursor_before(&l->b, access);
  sn_value result = build_search(l, access, slot, 0, range_of(m, first_index));
  if (sn_type_of(m, access))
    sn_replace_uses(m, access, sn_whole(result));
  sn_delete(m, access);
  for (uint32_t i = 0; i < l->steps.count && !sn_is_used(m, l->steps.items[i]); i++)
    sn_delete(m, l->steps.items[i]);
}

bool sn_lower_indirect_derefs(struct sn_module *m, const struct sn_indirect_policy *policy) {
  struct lowering l = {.b.m = m, .policy = *policy, .storage_only = sn_storage_only_kinds(m)};
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function) {
      sn_for_instrs (m, v, block) {
        if (sn_deref_parent(m, v))
          record_step(&l, v);
        else if (is_lowered(&l, v))
          sn_push(m->env, &l.accesses, v);
      }
    }
  }
  for (uint32_t i = 0; i < l.accesses.count; i++)
    lower_access(&l, l.accesses.items[i]);
  return l.accesses.count;
}

bool sn_pass_lower_indirect_derefs(struct sn_module *m) {
  struct sn_indirect_policy policy = {.locals = true, .max_elements = SN_DEFAULT_INDIRECT_ELEMENTS};
  return sn_lower_indirect_derefs(m, &policy);
}

bool sn_pass_lower_indirect_io(struct sn_module *m) {
  struct sn_indirect_policy policy = {
      .inputs = true, .outputs = true, .max_elements = SN_DEFAULT_INDIRECT_ELEMENTS};
  return sn_lower_indirect_derefs(m, &policy);
}
