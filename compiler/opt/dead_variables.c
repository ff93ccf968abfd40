// Deletes local variables that nothing reads, with their stores and deref chains. A local array
// whose only store is of a constant becomes a Private table with that initialiser, which a driver
// can keep out of each invocation's memory. Linear in the variables' uses.
#include "compiler/analysis/variable_uses.h"
#include "compiler/opt/passes.h"

struct sweep {
  struct sn_module *m;
  struct sn_values accesses;
  struct sn_values tables; // the new Private variables
};

static void delete_with_accesses(struct sweep *s, sn_value variable) {
  while (s->accesses.count)
    sn_delete(s->m, sn_pop(&s->accesses));
  sn_delete(s->m, variable);
}

// A load that the store does not dominate is undefined, so it may as well give the constant.
static sn_value sole_constant_store(const struct sweep *s, sn_value variable) {
  const struct sn_module *m = s->m;
  sn_value found = SN_NO_VALUE;
  for (uint32_t i = 0; i < s->accesses.count; i++) {
    sn_value v = s->accesses.items[i];
    if (sn_op(m, v) != SN_OP_STORE)
      continue;
    if (found || sn_src_value(m, v, 0) != variable || !sn_is(m, sn_src_value(m, v, 1), SN_CONSTANT))
      return SN_NO_VALUE;
    found = v;
  }
  return found;
}

// A table made earlier in this pass for the same constant, or a new one.
static sn_value table_of(struct sweep *s, sn_value constant, uint32_t flags) {
  struct sn_module *m = s->m;
  uint32_t index = sn_index(m, constant);
  sn_value known = *sn_entry(m->env, &s->tables, index);
  if (known && sn_flags(m, known) == flags)
    return known;
  uint32_t storage_class = SN_StorageClassPrivate;
  sn_type type = sn_pointer_type(m, storage_class, sn_type_of(m, constant));
  sn_ref initialiser = sn_whole(constant);
  return s->tables.items[index] = sn_add_global(
             m, &(struct sn_expr){SN_OP_VARIABLE, flags, type, 1, 1, &initialiser, &storage_class});
}

static void make_table(struct sweep *s, sn_value variable, sn_value store) {
  struct sn_module *m = s->m;
  sn_value table = table_of(s, sn_src_value(m, store, 1), sn_flags(m, variable) & SN_RELAXED);
  sn_delete(m, store);
  sn_replace_uses(m, variable, sn_whole(table));
  sn_delete(m, variable);
  for (uint32_t i = 0; i < s->accesses.count; i++) {
    sn_value v = s->accesses.items[i];
    if (sn_is(m, v, SN_DEREF))
      sn_set_type(m, v, sn_pointer_type(m, SN_StorageClassPrivate, sn_pointee_of(m, v)));
  }
}

// From SPIR-V 1.4 on, an entry point lists every global variable that it uses.
static void add_to_interfaces(struct sn_module *m, sn_value first_table) {
  sn_for_instrs (m, entry, m->preamble) {
    if (sn_op(m, entry) != SN_OP_ENTRY_POINT)
      continue;
    struct sn_refs srcs = {0};
    sn_reserve(m->env, &srcs, sn_num_srcs(m, entry));
    struct sn_expr expr = sn_expr_of(m, entry, srcs.items);
    srcs.count = expr.num_srcs;
    for (sn_value table = first_table; table; table = sn_next(m, table))
      sn_push(m->env, &srcs, sn_whole(table));
    expr.srcs = srcs.items;
    expr.num_srcs = srcs.count;
    sn_insert(m, sn_create(m, &expr), m->preamble, entry);
    sn_delete(m, entry);
  }
}

static bool sweep_variable(struct sweep *s, sn_value variable) {
  s->accesses.count = 0;
  uint32_t uses = sn_variable_uses(s->m, variable, &s->accesses);
  if (!(uses & (SN_LOADED | SN_ESCAPES))) {
    delete_with_accesses(s, variable);
    return true;
  }
  if (uses & (SN_ESCAPES | SN_COPIED) || !(uses & SN_INDEXED) ||
      sn_flags(s->m, variable) & SN_DECORATED)
    return false;
  sn_value store = sole_constant_store(s, variable);
  if (store)
    make_table(s, variable, store);
  return store;
}

bool sn_pass_dead_variables(struct sn_module *m) {
  struct sweep s = {.m = m};
  sn_value last_global = sn_last_instr(m, m->globals);
  bool changed = false;
  sn_for_functions (m, function) {
    sn_for_instrs (m, v, sn_locals(m, function)) {
      if (sn_op(m, v) == SN_OP_VARIABLE)
        changed |= sweep_variable(&s, v);
    }
  }
  if (s.tables.items && m->spirv_version >= SN_SPIRV_VERSION(1, 4))
    add_to_interfaces(m, last_global ? sn_next(m, last_global) : sn_first_instr(m, m->globals));
  return changed;
}
