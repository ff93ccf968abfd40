// Turns each switch into ifs, inside a scope that takes over its breaks. Cases that fall into one
// another form a run. Each run gets an if, but for the default's, which comes last. Within a run,
// a case is entered by breaking the scope that ends where it starts:
//
//   if (a || b || c) {
//     scope C {
//       scope B { if (c) break C; if (b) break B; ...case a...; break B }
//       ...case b...; break C
//     }
//     ...case c...
//   }
//
// No code is copied, and the time is linear in the cases and their values.
#include "compiler/lower/expand.h"
#include "compiler/lower/passes.h"

struct arm {
  sn_block block;
  bool is_fallen_into;
  sn_ref matches; // none for the default
  sn_block home;  // where its code goes
};

struct arms SN_VECTOR(struct arm);

static sn_ref either(struct sn_builder *b, sn_ref x, sn_ref y) {
  return !x.value ? y : !y.value ? x : sn_op2(b, SN_OP_LOGICAL_OR, x, y);
}

static sn_ref or_false(struct sn_builder *b, sn_ref x) {
  return x.value ? x : sn_whole(sn_scalar(b->m, SN_SHAPE_BOOL, false));
}

// Returns whether any case of the run but the default matches.
static sn_ref build_tests(struct sn_builder *b, sn_ref selector, struct arm *run, uint32_t count) {
  struct sn_module *m = b->m;
  sn_ref any = SN_NO_REF;
  for (struct arm *arm = run; arm < run + count; arm++) {
    if (sn_case_is_default(m, arm->block))
      continue;
    for (uint32_t i = 0; i < sn_num_case_values(m, arm->block); i++) {
      sn_ref value = sn_int_like(b, selector, sn_case_value(m, arm->block, i));
      arm->matches = either(b, arm->matches, sn_test(b, SN_OP_IEQUAL, selector, value));
    }
    arm->matches = or_false(b, arm->matches);
    any = either(b, any, arm->matches);
  }
  return or_false(b, any);
}

// Leaves the cursor in the then arm, and returns the block that follows the if.
static sn_block open_if(struct sn_builder *b, sn_ref condition) {
  sn_region branch = sn_build_region(b, SN_OP_IF, condition);
  sn_add_jump(b->m, sn_second_arm(b->m, branch), SN_OP_BREAK, branch);
  return sn_merge_block(b->m, branch);
}

// The new edges get the slots of the old ones, so each phi's sources carry over in order.
static void enter_case(struct sn_builder *b, const struct arm *arm, sn_ref condition) {
  struct sn_module *m = b->m;
  sn_region scope = sn_region_before(m, arm->home);
  sn_block rest = open_if(b, condition);
  sn_build_jump(b, SN_OP_BREAK, scope);
  sn_cursor_at_end(b, rest);
  for (uint32_t slot = 1; slot < sn_num_preds(m, arm->block); slot++)
    sn_add_jump(m, sn_pred_block(m, arm->block, slot), SN_OP_BREAK, scope);
  sn_for_phis (m, old, arm->block) {
    sn_value phi = sn_add_phi(m, arm->home, SN_NO_VALUE, sn_type_of(m, old));
    sn_set_flags(m, phi, sn_flags(m, old));
    for (uint32_t slot = 0; slot < sn_num_srcs(m, old); slot++)
      sn_set_src(m, phi, slot, sn_src(m, old, slot));
    sn_replace_uses(m, old, sn_whole(phi));
    sn_delete(m, old);
  }
  while (sn_num_preds(m, arm->block) > 1)
    sn_delete_jump(m, sn_pred(m, arm->block, sn_num_preds(m, arm->block) - 1));
}

static void build_run(struct sn_builder *b, sn_ref selector, struct arm *run, uint32_t count,
                      bool has_default) {
  struct sn_module *m = b->m;
  sn_ref any = build_tests(b, selector, run, count);
  sn_block rest = has_default ? SN_NO_BLOCK : open_if(b, any);
  for (uint32_t i = count; --i > 0;)
    run[i].home = sn_merge_block(m, sn_build_region(b, SN_OP_SCOPE, SN_NO_REF));
  // From the last case to the first, so that each lies close to its dominator.
  for (uint32_t i = count; --i > 0;)
    enter_case(b, &run[i],
               run[i].matches.value ? run[i].matches : sn_op1(b, SN_OP_LOGICAL_NOT, any));
  run[0].home = b->block;
  sn_for_phis (m, phi, run[0].block) {
    sn_replace_uses(m, phi, sn_src(m, phi, 0));
    sn_delete(m, phi);
  }
  sn_cursor_at_end(b, rest);
}

static void lower_switch(struct sn_module *m, sn_region region, struct arms *arms) {
  arms->count = 0;
  sn_for_arms (m, block, region)
    sn_push(m->env, arms,
            (struct arm){.block = block, .is_fallen_into = sn_num_preds(m, block) > 1});
  sn_wrap_in_scope(m, region);
  struct sn_builder b = {
      .m = m, .block = sn_merge_block(m, region), .location = sn_location(m, region)};
  uint32_t last_start = 0;
  uint32_t last_count = 1;
  for (uint32_t start = 0, end = 0; start < arms->count; start = end) {
    bool has_default = false;
    do
      has_default |= sn_case_is_default(m, arms->items[end++].block);
    while (end < arms->count && arms->items[end].is_fallen_into);
    if (has_default) {
      last_start = start;
      last_count = end - start;
    } else {
      build_run(&b, sn_src(m, region, 0), &arms->items[start], end - start, false);
    }
  }
  build_run(&b, sn_src(m, region, 0), &arms->items[last_start], last_count, true);
  for (uint32_t i = 0; i < arms->count; i++)
    sn_move_case(m, arms->items[i].block, arms->items[i].home);
  sn_delete_region(m, region);
}

bool sn_pass_lower_switches(struct sn_module *m) {
  struct sn_values switches = {0};
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function) {
      if (sn_op(m, sn_last_instr(m, block)) == SN_OP_SWITCH)
        sn_push(m->env, &switches, sn_last_instr(m, block));
    }
  }
  struct arms arms = {0};
  for (uint32_t i = 0; i < switches.count; i++)
    lower_switch(m, switches.items[i], &arms);
  return switches.count;
}
