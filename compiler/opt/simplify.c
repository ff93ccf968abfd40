// The optimiser's main walk. Each instruction is visited once, after its sources, and meets in turn
// copy propagation, folding and the rules (fold.c), value numbering and memory forwarding. A branch
// on a constant loses its other arms there and then, so the phis behind it see only live edges, and
// a condition counts as known inside the arms that it guards.
//
// What becomes unused is left for dead-code, and regions that become trivial for simplify-flow.
#include "compiler/opt/fold.h"
#include "compiler/opt/forward_memory.h"
#include "compiler/opt/passes.h"

struct simplifier {
  struct sn_module *m;
  struct sn_builder b;
  struct sn_value_table values;
  struct sn_memory_state memory;
  struct sn_values tested_by; // by a condition's index: the last `if` on it
  bool changed;
};

static void replace(struct simplifier *s, sn_value v, sn_ref by) {
  sn_replace_uses(s->m, v, by);
  sn_delete(s->m, v);
  s->changed = true;
}

static bool dominates(const struct simplifier *s, sn_block a, sn_block b) {
  return sn_dominates_so_far(s->m, &s->values.dominance, a, b);
}

// ---- Phis ----

// The one value that a phi merges, apart from itself and undefined ones; or none.
static sn_ref sole_source(struct simplifier *s, sn_value phi, bool back_edge_is_walked) {
  struct sn_module *m = s->m;
  sn_ref sole = SN_NO_REF;
  bool has_undefined = false;
  for (uint32_t slot = 0; slot < sn_num_srcs(m, phi); slot++) {
    sn_ref src = sn_forward(m, sn_src(m, phi, slot));
    if (sn_op(m, src.value) == SN_OP_UNDEF)
      has_undefined = true;
    else if (sole.value && !sn_same_ref(src, sole) && !sn_same_ref(src, sn_whole(phi)))
      return SN_NO_REF;
    else if (!sn_same_ref(src, sn_whole(phi)))
      sole = src;
  }
  if (!sole.value)
    return sn_whole(sn_undef(m, sn_type_of(m, phi)));
  if (!has_undefined || sn_is_declared(m, sole.value))
    return sole;
  sn_block block = sn_block_of(m, phi);
  sn_block home = sn_block_of(m, sole.value);
  return back_edge_is_walked && home != block && dominates(s, home, block) ? sole : SN_NO_REF;
}

static bool have_same_sources(const struct sn_module *m, sn_value a, sn_value b) {
  if (sn_type_of(m, a) != sn_type_of(m, b) || sn_flags(m, a) != sn_flags(m, b))
    return false;
  for (uint32_t slot = 0; slot < sn_num_srcs(m, a); slot++) {
    if (!sn_same_ref(sn_src(m, a, slot), sn_src(m, b, slot)))
      return false;
  }
  return true;
}

static sn_ref equal_neighbour(const struct sn_module *m, sn_value phi) {
  enum { MAX_NEIGHBOURS = 6 };
  sn_value earlier = sn_prev(m, phi);
  for (uint32_t i = 0; earlier && i < MAX_NEIGHBOURS; i++, earlier = sn_prev(m, earlier)) {
    if (have_same_sources(m, earlier, phi))
      return sn_whole(earlier);
  }
  return SN_NO_REF;
}

static void simplify_phis(struct simplifier *s, sn_block block, bool all_edges_walked) {
  struct sn_module *m = s->m;
  sn_for_phis (m, phi, block) {
    sn_forward_sources(m, phi, &s->changed);
    if (sn_flags(m, phi) & SN_DECORATED)
      continue;
    sn_ref same = sole_source(s, phi, all_edges_walked);
    same = same.value ? same : equal_neighbour(m, phi);
    // The last edge into a loop may be gone, and the values on it with it.
    if (same.value && same.value != phi && !sn_is_deleted(m, same.value))
      replace(s, phi, same);
  }
}

// ---- Branches ----

static sn_value *last_test_of(struct simplifier *s, sn_value condition) {
  uint32_t index = sn_index(s->m, condition);
  return sn_entry(s->m->env, &s->tested_by, index);
}

// Makes the condition of an `if` or a select a constant, where an earlier `if` has decided it.
static void use_known_condition(struct simplifier *s, sn_value v) {
  struct sn_module *m = s->m;
  sn_ref condition = sn_src(m, v, 0);
  if (!s->tested_by.items || sn_components(m, condition.value) != 1)
    return;
  sn_region test = *last_test_of(s, condition.value);
  if (sn_op(m, test) != SN_OP_IF || sn_src_value(m, test, 0) != condition.value)
    return;
  for (uint32_t truth = 0; truth < 2; truth++) {
    sn_block arm = truth ? sn_first_arm(m, test) : sn_second_arm(m, test);
    if (sn_has_joined(m, &s->values.dominance, arm) && dominates(s, arm, sn_block_of(m, v))) {
      sn_set_src(m, v, 0, sn_whole(sn_splat_constant(m, sn_ref_shape(m, condition), truth)));
      s->changed = true;
    }
  }
}

static void simplify_if(struct simplifier *s, sn_region branch) {
  struct sn_module *m = s->m;
  for (sn_ref test = sn_src(m, branch, 0); sn_op(m, test.value) == SN_OP_LOGICAL_NOT;
       test = sn_src(m, branch, 0)) {
    sn_set_src(m, branch, 0, sn_swizzled(m, sn_src(m, test.value, 0), test.swizzle));
    sn_swap_arms(m, branch);
    s->changed = true;
  }
  use_known_condition(s, branch);
  sn_ref condition = sn_src(m, branch, 0);
  uint64_t truth;
  if (sn_scalar_constant(m, condition, &truth)) {
    sn_keep_only_arm(m, branch, truth ? sn_first_arm(m, branch) : sn_second_arm(m, branch));
    s->changed = true;
  } else if (!condition.swizzle) {
    *last_test_of(s, condition.value) = branch;
  }
}

static void simplify_switch(struct simplifier *s, sn_region region) {
  struct sn_module *m = s->m;
  sn_block taken = sn_first_arm(m, region);
  uint64_t selector;
  if (sn_scalar_constant(m, sn_src(m, region, 0), &selector))
    taken = sn_arm_taken(m, region, selector);
  else if (sn_next_block(m, sn_arm_end(m, taken)) != sn_merge_block(m, region))
    return;
  sn_block next = sn_next_block(m, sn_arm_end(m, taken));
  if (next != sn_merge_block(m, region) && sn_num_preds(m, next) > 1)
    return; // it falls through
  sn_keep_only_arm(m, region, taken);
  s->changed = true;
}

static void simplify_terminator(struct simplifier *s, sn_value v) {
  struct sn_module *m = s->m;
  sn_opcode op = sn_op(m, v);
  if (!sn_op_is(op, SN_JUMP))
    sn_forward_sources(m, v, &s->changed);
  if (op == SN_OP_IF)
    simplify_if(s, v);
  else if (op == SN_OP_SWITCH)
    simplify_switch(s, v);
  else if (op == SN_OP_LOOP)
    sn_enter_loop(&s->memory, v);
  else if (op == SN_OP_REPEAT)
    simplify_phis(s, sn_jump_target(m, v), true);
}

// ---- The walk ----

// Returns the instruction to visit next: what a rule built has its own turn.
static sn_value simplify_instr(struct simplifier *s, sn_value v) {
  struct sn_module *m = s->m;
  sn_value before = sn_prev(m, v);
  sn_value next = sn_next(m, v);
  sn_block block = sn_block_of(m, v);
  if (!sn_is_used(m, v) && !sn_is(m, v, SN_SIDE_EFFECT | SN_READS_POINTERS) &&
      !sn_op_reads(sn_op(m, v))) {
    sn_delete(m, v);
    s->changed = true;
    return next;
  }
  if (sn_op(m, v) == SN_OP_SELECT)
    use_known_condition(s, v);
  sn_ref simpler = sn_refold(&s->b, v, &s->changed);
  if (simpler.value) {
    replace(s, v, simpler);
    return before ? sn_next(m, before) : sn_first_instr(m, block);
  }
  if (sn_touches_memory(m, v)) {
    s->changed |= sn_forward_memory(&s->memory, &s->b, v);
    return next;
  }
  sn_value earlier = sn_number_value(&s->values, v);
  if (earlier)
    replace(s, v, sn_whole(earlier));
  return next;
}

static void simplify_block(struct simplifier *s, sn_block block, bool is_entry) {
  struct sn_module *m = s->m;
  if (!is_entry && !sn_num_preds(m, block)) {
    s->changed |= sn_cut_unreachable(m, block);
    return;
  }
  sn_join_dominance(m, &s->values.dominance, block);
  simplify_phis(s, block, sn_block_role(m, block) != SN_ROLE_FIRST);
  sn_value v = sn_first_after_phis(m, block);
  while (sn_next(m, v))
    v = simplify_instr(s, v);
  simplify_terminator(s, v);
}

bool sn_pass_simplify(struct sn_module *m) {
  struct simplifier s = {
      .m = m, .b = {.m = m, .simplify = sn_fold_and_rewrite}, .values = {.m = m}};
  s.memory.values = &s.values;
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function)
      simplify_block(&s, block, block == sn_entry_block(m, function));
  }
  return s.changed;
}
