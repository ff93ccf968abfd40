// Replaces an access through a run-time index by one for each element that it could reach. Loads
// are joined by selects, and a store writes each element either the new value or its own. An index
// out of range loads the first element, and stores nothing.
//
// A vector's components are always treated so, and inputs in the stages that get them in registers.
// An array in a Function or Private
// variable is where that is shorter than indexing registers. Needs split-aggregates first. Keeps
// control flow, and takes time linear in what it builds.
#include "compiler/analysis/memory.h"
#include "compiler/analysis/variable_uses.h"
#include "compiler/lower/expand.h"
#include "compiler/lower/passes.h"
#include "compiler/lower/stage.h"

enum { MAX_LOCAL_ELEMENTS = 4, MAX_INPUT_ELEMENTS = 256 };

struct lowering {
  struct sn_builder b;
  uint32_t input_limit;
  struct sn_values steps; // from the access up to the last one that is spelt out
};

// 1 for a step that is constant, and 0 for one whose range is not known.
static uint32_t range_of(const struct sn_module *m, sn_value step) {
  if (sn_op(m, step) == SN_OP_DEREF_STRUCT)
    return 1;
  if (sn_op(m, step) != SN_OP_DEREF_ARRAY)
    return 0;
  if (sn_is_constant(m, sn_src_value(m, step, 1)))
    return 1;
  return sn_num_elements(m, sn_pointee_of(m, sn_src_value(m, step, 0)));
}

// Fills `steps`, and returns how many elements they reach.
static uint32_t choose_steps(struct lowering *l, sn_value pointer) {
  const struct sn_module *m = l->b.m;
  uint32_t storage_class = sn_storage_class(m, sn_type_of(m, pointer));
  if (storage_class != SN_StorageClassInput && storage_class != SN_StorageClassFunction &&
      storage_class != SN_StorageClassPrivate)
    return 1;
  uint32_t limit = storage_class == SN_StorageClassInput ? l->input_limit : MAX_LOCAL_ELEMENTS;
  sn_value parent = sn_deref_parent(m, pointer);
  uint32_t lanes = parent && sn_components(m, sn_pointee_of(m, parent)) ? range_of(m, pointer) : 1;
  uint64_t elements = 1;
  l->steps.count = 0;
  for (; sn_deref_parent(m, pointer); pointer = sn_deref_parent(m, pointer)) {
    elements *= range_of(m, pointer);
    sn_push(m->env, &l->steps, pointer);
    if (!elements || elements > (uint64_t)limit * lanes) {
      l->steps.count = 1;
      return lanes;
    }
  }
  return elements;
}

// The pointer to one of those elements, and whether the indices name it.
static sn_value build_pointer(struct lowering *l, uint32_t element, sn_ref *is_named) {
  struct sn_builder *b = &l->b;
  struct sn_module *m = b->m;
  sn_value pointer = sn_deref_parent(m, *sn_top(&l->steps));
  *is_named = SN_NO_REF;
  for (uint32_t i = l->steps.count; i-- > 0;) {
    sn_value step = l->steps.items[i];
    if (sn_op(m, step) == SN_OP_DEREF_STRUCT) {
      pointer = sn_build_deref_struct(b, pointer, sn_literal(m, step, 0));
      continue;
    }
    sn_ref index = sn_src(m, step, 1);
    if (!sn_is_constant(m, index.value)) {
      uint32_t digit = element % range_of(m, step);
      element /= range_of(m, step);
      sn_ref equal = sn_test(b, SN_OP_IEQUAL, index, sn_int_like(b, index, digit));
      *is_named = is_named->value ? sn_op2(b, SN_OP_LOGICAL_AND, *is_named, equal) : equal;
      index = sn_whole(sn_scalar(m, SN_SHAPE_U32, digit));
    }
    pointer = sn_build_deref_array(b, pointer, index);
  }
  return pointer;
}

static sn_ref pick(struct sn_builder *b, sn_ref condition, sn_ref yes, sn_ref no) {
  return sn_pick(b, sn_splat(b->m, condition, sn_ref_components(b->m, yes)), yes, no);
}

static bool lower_access(struct lowering *l, sn_value v) {
  struct sn_builder *b = &l->b;
  struct sn_module *m = b->m;
  sn_value accessed = sn_src_value(m, v, 0);
  if (!sn_components(m, sn_pointee_of(m, accessed)) || sn_num_literals(m, v))
    return false;
  uint32_t elements = choose_steps(l, accessed);
  if (elements < 2)
    return false;
  sn_cursor_before(b, v);
  sn_ref result = SN_NO_REF;
  for (uint32_t element = 0; element < elements; element++) {
    sn_ref is_named;
    sn_value pointer = build_pointer(l, element, &is_named);
    if (sn_op(m, v) == SN_OP_STORE) {
      sn_build_store(b, pointer, pick(b, is_named, sn_src(m, v, 1), sn_build_load(b, pointer)));
      continue;
    }
    sn_ref srcs[2];
    struct sn_expr access = sn_expr_of(m, v, srcs);
    srcs[0] = sn_whole(pointer);
    sn_ref loaded = sn_build(b, &access);
    result = element ? pick(b, is_named, loaded, result) : loaded;
  }
  if (result.value)
    sn_replace_uses(m, v, result);
  sn_delete(m, v);
  for (uint32_t i = 0; i < l->steps.count && !sn_is_used(m, l->steps.items[i]); i++)
    sn_delete(m, l->steps.items[i]);
  return true;
}

static bool is_access(sn_opcode op) {
  return op == SN_OP_LOAD || op == SN_OP_STORE || op == SN_OP_INTERPOLATE_AT_CENTROID ||
         op == SN_OP_INTERPOLATE_AT_SAMPLE || op == SN_OP_INTERPOLATE_AT_OFFSET;
}

bool sn_pass_indices_to_selects(struct sn_module *m) {
  struct lowering l = {.b.m = m};
  bool changed = false;
  sn_for_functions (m, function) {
    l.input_limit = sn_reads_primitives(sn_stage_of(m, function)) ? 1 : MAX_INPUT_ELEMENTS;
    sn_for_blocks (m, block, function) {
      sn_for_instrs (m, v, block)
        changed |= is_access(sn_op(m, v)) && lower_access(&l, v);
    }
  }
  return changed;
}
