// Makes a Private variable local to the entry point that alone uses it, where the passes for local
// variables can reach it, and deletes one that nothing uses. An entry point runs once, so the
// initialiser becomes a store at its start. Linear in the variables' uses.
#include "compiler/analysis/variable_uses.h"
#include "compiler/opt/passes.h"

static bool is_only_an_entry_point(const struct sn_module *m, sn_value function) {
  sn_for_uses (m, use, function) {
    if (!sn_is(m, sn_user(m, use), SN_WEAK))
      return false;
  }
  return true;
}

// Without climbing the regions around each access.
static sn_value *map_blocks_to_functions(const struct sn_module *m) {
  sn_value *functions = sn_scratch_zeroed(m->env, sn_value, m->num_blocks);
  sn_for_functions (m, function) {
    sn_value owner = is_only_an_entry_point(m, function) ? function : SN_NO_VALUE;
    sn_for_blocks (m, block, function)
      functions[sn_block_index(m, block)] = owner;
  }
  return functions;
}

static sn_value sole_user(const struct sn_module *m, const sn_value *functions,
                          const struct sn_values *accesses) {
  sn_value function = functions[sn_block_index(m, sn_block_of(m, accesses->items[0]))];
  for (uint32_t i = 1; i < accesses->count; i++) {
    if (functions[sn_block_index(m, sn_block_of(m, accesses->items[i]))] != function)
      return SN_NO_VALUE;
  }
  return function;
}

static void leave_interfaces(struct sn_module *m, sn_value variable) {
  sn_for_uses (m, use, variable) {
    if (sn_op(m, sn_user(m, use)) == SN_OP_ENTRY_POINT)
      sn_set_use(m, use, SN_NO_REF);
  }
}

static void close_gaps_in_interfaces(struct sn_module *m) {
  sn_for_instrs (m, v, m->preamble) {
    if (sn_op(m, v) != SN_OP_ENTRY_POINT)
      continue;
    uint32_t kept = 1;
    for (uint32_t slot = 1; slot < sn_num_srcs(m, v); slot++) {
      if (sn_src_value(m, v, slot))
        sn_set_src(m, v, kept++, sn_src(m, v, slot));
    }
    sn_truncate_srcs(m, v, kept);
  }
}

static void localise(struct sn_module *m, sn_value variable, sn_value function,
                     const struct sn_values *accesses) {
  sn_value local = sn_add_local(m, function, sn_pointee_of(m, variable));
  sn_set_flags(m, local, sn_flags(m, variable));
  sn_copy_notes(m, local, variable, SN_NAMED | SN_DECORATED);
  sn_replace_uses(m, variable, sn_whole(local));
  for (uint32_t i = 0; i < accesses->count; i++) {
    sn_value v = accesses->items[i];
    if (sn_is(m, v, SN_DEREF))
      sn_set_type(m, v, sn_pointer_type(m, SN_StorageClassFunction, sn_pointee_of(m, v)));
  }
  if (sn_num_srcs(m, variable)) {
    struct sn_builder b = {.m = m};
    sn_cursor_before(&b, sn_first_instr(m, sn_entry_block(m, function)));
    sn_build_store(&b, local, sn_src(m, variable, 0));
  }
}

// A table of constants is best left where it is.
static bool is_lookup_table(const struct sn_module *m, sn_value variable, uint32_t uses) {
  return sn_num_srcs(m, variable) && uses & SN_INDEXED && !(uses & SN_STORED);
}

bool sn_pass_localise_privates(struct sn_module *m) {
  const sn_value *functions = NULL;
  struct sn_values accesses = {0};
  bool changed = false;
  sn_for_instrs (m, v, m->globals) {
    if (sn_op(m, v) != SN_OP_VARIABLE || sn_literal(m, v, 0) != SN_StorageClassPrivate)
      continue;
    functions = functions ? functions : map_blocks_to_functions(m);
    accesses.count = 0;
    uint32_t uses = sn_variable_uses(m, v, &accesses);
    sn_value function = accesses.count ? sole_user(m, functions, &accesses) : SN_NO_VALUE;
    if (uses & SN_ESCAPES || (accesses.count && !function) || is_lookup_table(m, v, uses))
      continue;
    leave_interfaces(m, v);
    if (function)
      localise(m, v, function, &accesses);
    sn_delete(m, v);
    changed = true;
  }
  if (changed)
    close_gaps_in_interfaces(m);
  return changed;
}
