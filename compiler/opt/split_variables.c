// Splits a local struct, array or matrix into a variable for each element, and those in turn.
//
// The variable's own elements must be picked by constants; what lies deeper may be indexed freely,
// and stays together. A variable that is only ever stored whole is left for variables-to-ssa, which
// reads its elements by extraction. An element gets a variable when something first touches it, so
// the time is linear in the uses, with a bounded factor for accesses to the whole.
#include "compiler/analysis/variable_uses.h"
#include "compiler/ir/limits.h"
#include "compiler/opt/fold.h"
#include "compiler/opt/passes.h"

enum { MAX_ELEMENTS = 1 << 16, MAX_ELEMENTS_OF_WHOLE_ACCESS = 128 };

struct splitter {
  struct sn_builder b;
  sn_value function;
  sn_value variable;
  struct sn_values parts; // by element; all none between variables
  struct sn_words touched;
  uint32_t budget; // elements that accesses to a whole may still be spelt out in
};

static bool is_worth_splitting(struct splitter *s) {
  const struct sn_module *m = s->b.m;
  sn_type type = sn_pointee_of(m, s->variable);
  uint32_t count = sn_components(m, type) ? 0 : sn_num_elements(m, type);
  if (!count || count > MAX_ELEMENTS || sn_op(m, type) == SN_OP_TYPE_VECTOR ||
      sn_flags(m, s->variable) & SN_DECORATED)
    return false;
  uint64_t spelt_out = 0;
  sn_for_uses (m, use, s->variable) {
    sn_value user = sn_user(m, use);
    uint32_t index;
    if (sn_op(m, user) == SN_OP_LOAD || sn_op(m, user) == SN_OP_STORE)
      spelt_out += count;
    else if (!sn_constant_step(m, user, &index))
      return false;
  }
  if (spelt_out > s->budget || (spelt_out && count > MAX_ELEMENTS_OF_WHOLE_ACCESS))
    return false;
  uint32_t uses = sn_variable_uses(m, s->variable, NULL);
  if (uses & SN_ESCAPES ||
      (!(uses & (SN_STORED_IN_PART | SN_INDEXED)) && sn_is_plain_data(m, type)))
    return false;
  s->budget -= spelt_out;
  return true;
}

// SPIR-V asks of a variable that holds physical pointers whether they alias, but not of a member.
static void say_pointers_alias(struct sn_module *m, sn_value variable) {
  sn_type type = sn_pointee_of(m, variable);
  while (sn_op(m, type) == SN_OP_TYPE_ARRAY)
    type = sn_element_type(m, type, 0);
  if (!sn_is_pointer(m, type) || sn_storage_class(m, type) != SN_StorageClassPhysicalStorageBuffer)
    return;
  uint32_t decoration = SN_DecorationAliasedPointer;
  sn_add_note(m, variable,
              &(struct sn_expr){.op = SN_OP_DECORATE, .num_literals = 1, .literals = &decoration});
}

static sn_value part_of(struct splitter *s, uint32_t index) {
  struct sn_module *m = s->b.m;
  if (*sn_entry(m->env, &s->parts, index))
    return s->parts.items[index];
  sn_type type = sn_pointee_of(m, s->variable);
  sn_value part = sn_add_local(m, s->function, sn_element_type(m, type, index));
  sn_set_flags(m, part, sn_flags(m, s->variable) & SN_RELAXED);
  say_pointers_alias(m, part);
  sn_push(m->env, &s->touched, index);
  return s->parts.items[index] = part;
}

static void split_access(struct splitter *s, sn_value access) {
  struct sn_builder *b = &s->b;
  struct sn_module *m = b->m;
  sn_type type = sn_pointee_of(m, s->variable);
  uint32_t count = sn_num_elements(m, type);
  sn_ref elements[MAX_ELEMENTS_OF_WHOLE_ACCESS];
  sn_cursor_before(b, access);
  b->flags = sn_flags(m, access) & (SN_RELAXED | SN_NON_UNIFORM);
  for (uint32_t i = 0; i < count; i++) {
    if (sn_op(m, access) == SN_OP_LOAD)
      elements[i] = sn_build_load(b, part_of(s, i));
    else
      sn_build_store(b, part_of(s, i), sn_build_extract(b, sn_src(m, access, 1), i));
  }
  if (sn_op(m, access) == SN_OP_LOAD)
    sn_replace_uses(m, access, sn_build_n(b, SN_OP_COMPOSITE_CONSTRUCT, type, elements, count));
}

static void split(struct splitter *s) {
  struct sn_module *m = s->b.m;
  sn_for_uses (m, use, s->variable) {
    sn_value user = sn_user(m, use);
    uint32_t index;
    if (sn_constant_step(m, user, &index))
      sn_replace_uses(m, user, sn_whole(part_of(s, index)));
    else
      split_access(s, user);
    sn_delete(m, user);
  }
  while (s->touched.count)
    s->parts.items[sn_pop(&s->touched)] = SN_NO_VALUE;
}

bool sn_pass_split_variables(struct sn_module *m) {
  // Without the ceiling, each run of the pass would multiply what the last one built.
  uint32_t budget = SN_MIN(4096 + 8 * (uint64_t)m->num_values, SN_MAX_SPELT_OUT_ELEMENTS);
  struct splitter s = {.b = {.m = m, .simplify = sn_fold}, .budget = budget};
  bool changed = false;
  sn_for_functions (m, function) {
    s.function = function;
    // The parts join the end of the list, and so have their own turn.
    for (sn_value v = sn_first_instr(m, sn_locals(m, function)), next; v; v = next) {
      s.variable = v;
      bool splits = sn_op(m, v) == SN_OP_VARIABLE && is_worth_splitting(&s);
      if (splits)
        split(&s);
      next = sn_next(m, v);
      if (splits)
        sn_delete(m, v);
      changed |= splits;
    }
  }
  return changed;
}
