// Turns each copy_memory into a load and a store. A copy through wildcards becomes one for each
// element. One with memory operands stays, as does one whose wildcards cover an array of unknown
// length, or more elements than the module has left of its budget. Linear in what it builds.
#include "compiler/analysis/memory.h"
#include "compiler/analysis/variable_uses.h"
#include "compiler/opt/passes.h"

enum { MAX_ELEMENTS = 1 << 14 }; // that wildcards may add to a module in one run

// How many elements the chain's wildcards cover; 0 if unknown or too many.
static uint64_t wildcard_elements(const struct sn_module *m, sn_value pointer) {
  uint64_t count = 1;
  for (sn_value parent; count && (parent = sn_deref_parent(m, pointer)); pointer = parent) {
    if (sn_op(m, pointer) == SN_OP_DEREF_WILDCARD)
      count *= sn_num_elements(m, sn_pointee_of(m, parent));
    count = count > MAX_ELEMENTS ? 0 : count;
  }
  return count;
}

// The chain with its wildcards set to the digits of `element`, the innermost changing fastest.
// Recurses as deep as the chain's wildcards lie, which its type bounds.
static sn_value instantiate(struct sn_builder *b, sn_value pointer, uint64_t element) {
  struct sn_module *m = b->m;
  sn_opcode op = sn_op(m, pointer);
  if (op != SN_OP_DEREF_STRUCT && op != SN_OP_DEREF_ARRAY && op != SN_OP_DEREF_WILDCARD)
    return pointer;
  sn_value parent = sn_src_value(m, pointer, 0);
  uint32_t length = op == SN_OP_DEREF_WILDCARD ? sn_num_elements(m, sn_pointee_of(m, parent)) : 1;
  sn_value chosen = instantiate(b, parent, element / length);
  b->flags = sn_flags(m, pointer) & SN_NON_UNIFORM;
  if (op == SN_OP_DEREF_WILDCARD)
    return sn_build_deref_element(b, chosen, element % length);
  if (chosen == parent)
    return pointer;
  return op == SN_OP_DEREF_STRUCT ? sn_build_deref_struct(b, chosen, sn_literal(m, pointer, 0))
                                  : sn_build_deref_array(b, chosen, sn_src(m, pointer, 1));
}

static bool lower_copy(struct sn_module *m, sn_value copy, uint64_t *budget) {
  sn_value to = sn_src_value(m, copy, 0);
  sn_value from = sn_src_value(m, copy, 1);
  uint64_t count = wildcard_elements(m, to);
  if (sn_num_literals(m, copy) || !count || count - 1 > *budget ||
      count != wildcard_elements(m, from) || !sn_pointee_of(m, to) ||
      sn_pointee_of(m, to) != sn_pointee_of(m, from))
    return false;
  *budget -= count - 1;
  struct sn_builder b = {.m = m};
  sn_cursor_before(&b, copy);
  for (uint64_t element = 0; element < count; element++) {
    sn_value source = instantiate(&b, from, element);
    b.flags = sn_flags(m, source) & SN_NON_UNIFORM;
    sn_ref value = sn_build_load(&b, source);
    sn_build_store(&b, instantiate(&b, to, element), value);
  }
  sn_delete(m, copy);
  return true;
}

bool sn_pass_lower_copies(struct sn_module *m) {
  bool changed = false;
  uint64_t budget = MAX_ELEMENTS;
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function) {
      sn_for_instrs (m, v, block) {
        if (sn_op(m, v) == SN_OP_COPY_MEMORY)
          changed |= lower_copy(m, v, &budget);
      }
    }
  }
  return changed;
}
