// Replaces local variables by SSA values, through the phi builder.
//
// A variable qualifies if only loads and stores reach it, by paths of constants; a vector's
// component may be picked at run time. A load of a part is an extraction, and a store an insertion.
// One that holds an image or a pointer can have no phi, so it qualifies only with a single store,
// which must dominate each load.
//
// Two walks over the function. Keeps the control flow.
#include "compiler/analysis/capabilities.h"
#include "compiler/analysis/variable_uses.h"
#include "compiler/ir/phi_builder.h"
#include "compiler/opt/fold.h"
#include "compiler/opt/passes.h"

struct promoter {
  struct sn_module *m;
  struct sn_builder b;
  struct sn_phi_builder phis;
  uint32_t *variable_of; // by index, for variables, their derefs and accesses: 1 + the number
  struct sn_values accesses;
  struct sn_values pointers; // the promoted variables and their derefs
  struct sn_values ordered;  // the loads and stores, in layout order
};

// Climbs from `v` through earlier blocks of its arm and of those around it, which all dominate it.
// Gives up after a while, and says no.
static bool is_in_rest_of_arm(const struct sn_module *m, sn_value first, sn_value v) {
  sn_block from = sn_block_of(m, first);
  sn_block block = sn_block_of(m, v);
  enum { MAX_STEPS = 256 };
  for (uint32_t steps = 0; steps < MAX_STEPS; steps++) {
    if (block == from) {
      for (sn_value before = v; before && steps++ < MAX_STEPS; before = sn_prev(m, before)) {
        if (before == first)
          return true;
      }
      return false;
    }
    bool follows_region = sn_block_role(m, block) == SN_ROLE_MERGE;
    v = follows_region ? sn_region_before(m, block) : sn_block_region(m, block);
    if (sn_op(m, v) == SN_OP_FUNCTION)
      return false;
    block = sn_block_of(m, v);
  }
  return false;
}

static bool needs_no_phi(const struct promoter *p) {
  const struct sn_module *m = p->m;
  sn_value store = SN_NO_VALUE;
  for (uint32_t i = 0; i < p->accesses.count; i++) {
    if (sn_op(m, p->accesses.items[i]) == SN_OP_STORE && store)
      return false;
    store = sn_op(m, p->accesses.items[i]) == SN_OP_STORE ? p->accesses.items[i] : store;
  }
  if (!store || sn_op(m, sn_src_value(m, store, 0)) != SN_OP_VARIABLE)
    return false;
  for (uint32_t i = 0; i < p->accesses.count; i++) {
    sn_value v = p->accesses.items[i];
    if (sn_op(m, v) == SN_OP_LOAD && !is_in_rest_of_arm(m, store, v))
      return false;
  }
  return true;
}

static void consider(struct promoter *p, sn_value variable) {
  struct sn_module *m = p->m;
  sn_type type = sn_pointee_of(m, variable);
  p->accesses.count = 0;
  if (sn_variable_uses(m, variable, &p->accesses) & (SN_ESCAPES | SN_COPIED | SN_INDEXED) ||
      sn_is_storage_only(m, sn_shape_of(m, type)) ||
      (!sn_is_plain_data(m, type) && !needs_no_phi(p)))
    return;
  uint32_t number = 1 + sn_phi_add_variable(&p->phis, type, sn_flags(m, variable) & SN_RELAXED);
  p->variable_of[sn_index(m, variable)] = number;
  sn_push(m->env, &p->pointers, variable);
  for (uint32_t i = 0; i < p->accesses.count; i++) {
    sn_value v = p->accesses.items[i];
    if (sn_is(m, v, SN_DEREF))
      sn_push(m->env, &p->pointers, v);
    else
      p->variable_of[sn_index(m, v)] = number;
  }
}

static void note_accesses(struct promoter *p, sn_value function) {
  struct sn_module *m = p->m;
  sn_for_blocks (m, block, function) {
    sn_phi_visit(&p->phis, block);
    sn_for_instrs (m, v, block) {
      uint32_t number = p->variable_of[sn_index(m, v)];
      if (!number)
        continue;
      bool stores = sn_op(m, v) == SN_OP_STORE;
      if (!stores || sn_op(m, sn_src_value(m, v, 0)) != SN_OP_VARIABLE)
        sn_phi_note_read(&p->phis, number - 1);
      if (stores)
        sn_phi_note_write(&p->phis, number - 1);
      sn_push(m->env, &p->ordered, v);
    }
  }
}

// Recurses as deep as the variable's type.
static sn_ref read_part(struct promoter *p, uint32_t number, sn_value pointer) {
  struct sn_module *m = p->m;
  if (sn_op(m, pointer) == SN_OP_VARIABLE)
    return sn_phi_get(&p->phis, number);
  sn_ref whole = read_part(p, number, sn_src_value(m, pointer, 0));
  uint32_t index;
  if (sn_constant_step(m, pointer, &index))
    return sn_forward(m, sn_build_extract(&p->b, whole, index));
  return sn_build2(&p->b, SN_OP_VECTOR_EXTRACT_DYNAMIC, sn_pointee_of(m, pointer), whole,
                   sn_src(m, pointer, 1));
}

static void write_part(struct promoter *p, uint32_t number, sn_value pointer, sn_ref value) {
  struct sn_module *m = p->m;
  for (; sn_op(m, pointer) != SN_OP_VARIABLE; pointer = sn_src_value(m, pointer, 0)) {
    sn_value parent = sn_src_value(m, pointer, 0);
    sn_ref whole = read_part(p, number, parent);
    uint32_t index;
    value = sn_constant_step(m, pointer, &index)
                ? sn_build_insert(&p->b, whole, index, value)
                : sn_build3(&p->b, SN_OP_VECTOR_INSERT_DYNAMIC, sn_pointee_of(m, parent), whole,
                            value, sn_src(m, pointer, 1));
  }
  sn_phi_set(&p->phis, number, value);
}

static void rewrite_access(struct promoter *p, sn_value v) {
  struct sn_module *m = p->m;
  uint32_t number = p->variable_of[sn_index(m, v)] - 1;
  sn_value pointer = sn_src_value(m, v, 0);
  sn_cursor_before(&p->b, v);
  p->b.flags = p->phis.variables.items[number].flags;
  if (sn_op(m, v) == SN_OP_STORE) {
    write_part(p, number, pointer, sn_src(m, v, 1));
  } else {
    sn_ref value = read_part(p, number, pointer);
    if (SN_UNLIKELY(sn_flags(m, v) & SN_NON_UNIFORM && sn_components(m, v))) {
      p->b.flags = SN_NON_UNIFORM;
      value = sn_build1(&p->b, SN_OP_MOV, sn_type_of(m, v), value);
    }
    sn_replace_uses(m, v, value);
  }
  sn_delete(m, v);
}

static void promote(struct promoter *p, sn_value function) {
  struct sn_module *m = p->m;
  note_accesses(p, function);
  sn_phi_plan(&p->phis);
  uint32_t next = 0;
  sn_for_blocks (m, block, function) {
    sn_phi_enter(&p->phis, block);
    for (; next < p->ordered.count && sn_block_of(m, p->ordered.items[next]) == block; next++)
      rewrite_access(p, p->ordered.items[next]);
    sn_phi_leave(&p->phis, block);
  }
  sn_phi_finish(&p->phis);
  p->ordered.count = 0;
  while (p->pointers.count)
    sn_delete(m, sn_pop(&p->pointers));
}

bool sn_pass_variables_to_ssa(struct sn_module *m) {
  struct promoter p = {.m = m,
                       .b = {.m = m, .simplify = sn_fold},
                       .phis = sn_phi_builder_for(m),
                       .variable_of = sn_scratch_zeroed(m->env, uint32_t, m->num_values)};
  bool changed = false;
  sn_for_functions (m, function) {
    sn_for_instrs (m, v, sn_locals(m, function)) {
      if (sn_op(m, v) == SN_OP_VARIABLE)
        consider(&p, v);
    }
    if (p.pointers.count) {
      promote(&p, function);
      changed = true;
    }
  }
  return changed;
}
