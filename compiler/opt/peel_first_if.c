// Takes the test for the first iteration out of a loop. Some front ends lower `for` to
//
//   loop { if (first) A else B; first = false; C }     which becomes     A; loop { C; B }
//
// The `if` must start the loop, on a phi that is one constant on entry and the other on the back
// edge. Each arm goes where that phi's value is known, and the phis that merged the arms become the
// loop's. No code is duplicated. Arms that hold a loop or leave early are left alone, which also
// keeps the pass linear.
#include "compiler/opt/clone_code.h"
#include "compiler/opt/passes.h"

enum { ENTRY, BACK_EDGE, NUM_EDGES }; // the slots of a loop's head

struct peeler {
  struct sn_cloner cloner;
  struct sn_refs merged; // for each edge in turn, what each phi behind the `if` gets
};

// Does every path through the `if` reach the end of its arm?
static bool is_self_contained(const struct sn_module *m, sn_region branch) {
  sn_block merge = sn_merge_block(m, branch);
  if (sn_num_preds(m, merge) != 2 || sn_block_region(m, sn_pred_block(m, merge, 0)) != branch ||
      sn_block_region(m, sn_pred_block(m, merge, 1)) != branch)
    return false;
  // Every jump inside names a region inside if those regions have as many uses as there are jumps.
  uint32_t unclaimed = 2;
  for (sn_block block = sn_first_arm(m, branch); block != merge; block = sn_next_block(m, block)) {
    sn_value last = sn_last_instr(m, block);
    if (sn_is(m, last, SN_JUMP)) {
      unclaimed--;
    } else if (sn_is(m, last, SN_OPENS_REGION) && sn_op(m, last) != SN_OP_LOOP) {
      sn_for_uses (m, use, last)
        unclaimed++;
    } else if (sn_num_preds(m, block)) {
      return false;
    }
  }
  sn_for_phis (m, phi, merge) {
    if (sn_flags(m, phi) & SN_DECORATED)
      return false;
  }
  return !unclaimed;
}

// The `if` that starts the loop, with the arm that each edge leads to; or none.
static sn_region find_first_if(const struct sn_module *m, sn_region loop,
                               sn_block arms[NUM_EDGES]) {
  sn_block head = sn_first_arm(m, loop);
  sn_region branch = sn_last_instr(m, head);
  if (sn_op(m, branch) != SN_OP_IF || sn_num_preds(m, head) != NUM_EDGES)
    return SN_NO_VALUE;
  sn_value before = sn_prev(m, branch);
  sn_ref test = sn_src(m, branch, 0);
  bool negated = test.value == before && sn_op(m, before) == SN_OP_LOGICAL_NOT &&
                 sn_is_used_once(m, before) && !(sn_flags(m, before) & SN_DECORATED);
  if (negated) {
    test = sn_swizzled(m, sn_src(m, before, 0), test.swizzle);
    before = sn_prev(m, before);
  }
  if (sn_op(m, before) != SN_OP_PHI || sn_op(m, test.value) != SN_OP_PHI ||
      sn_block_of(m, test.value) != head)
    return SN_NO_VALUE;
  for (uint32_t edge = 0; edge < NUM_EDGES; edge++) {
    uint64_t truth;
    if (!sn_scalar_constant(m, sn_swizzled(m, sn_src(m, test.value, edge), test.swizzle), &truth))
      return SN_NO_VALUE;
    arms[edge] = sn_arm_taken(m, branch, truth ^ negated);
  }
  return arms[ENTRY] != arms[BACK_EDGE] && is_self_contained(m, branch) ? branch : SN_NO_VALUE;
}

// Copies an arm to just before an edge into the head, whose phis have that edge's values there.
static void copy_onto_edge(struct peeler *p, sn_region loop, sn_block arm, uint32_t edge) {
  struct sn_cloner *cloner = &p->cloner;
  struct sn_module *m = cloner->b.m;
  sn_block head = sn_first_arm(m, loop);
  sn_for_phis (m, phi, head)
    sn_map_value(cloner, phi, sn_src(m, phi, edge));
  sn_value pred = sn_pred(m, head, edge);
  sn_region scope =
      sn_add_region(m, sn_block_of(m, pred), pred, &(struct sn_expr){.op = SN_OP_SCOPE});
  sn_cursor_at_end(&cloner->b, sn_first_arm(m, scope));
  sn_clone_arm(cloner, arm);
  sn_value end = cloner->exits.items[0];
  sn_add_jump(m, cloner->exit_blocks.items[0], SN_OP_BREAK, scope);
  sn_for_phis (m, phi, sn_jump_target(m, end))
    sn_push(m->env, &p->merged, sn_mapped(cloner, sn_src(m, phi, sn_jump_slot(m, end))));
  sn_for_phis (m, phi, head)
    sn_map_value(cloner, phi, SN_NO_REF);
  sn_dissolve_scope(m, scope);
}

static void move_phis_to_head(struct peeler *p, sn_region branch) {
  struct sn_module *m = p->cloner.b.m;
  sn_block head = sn_block_of(m, branch);
  sn_value last_old = sn_prev(m, sn_first_after_phis(m, head));
  sn_value before = sn_next(m, last_old);
  const sn_ref *sources = p->merged.items;
  sn_for_phis (m, phi, sn_merge_block(m, branch)) {
    sn_value moved = sn_add_phi(m, head, before, sn_type_of(m, phi));
    sn_set_flags(m, moved, sn_flags(m, phi));
    sn_set_location(m, moved, sn_location(m, phi));
    sn_set_src(m, moved, ENTRY, sources[0]);
    sn_set_src(m, moved, BACK_EDGE, sources[p->merged.count / NUM_EDGES]);
    sources++;
  }
  // Only now, since those sources may be the old phis.
  sn_value moved = last_old;
  sn_for_phis (m, phi, sn_merge_block(m, branch)) {
    moved = sn_next(m, moved);
    sn_replace_uses(m, phi, sn_whole(moved));
  }
}

static bool peel(struct peeler *p, sn_region loop) {
  struct sn_module *m = p->cloner.b.m;
  sn_block arms[NUM_EDGES];
  sn_region branch = find_first_if(m, loop, arms);
  if (!branch)
    return false;
  p->merged.count = 0;
  for (uint32_t edge = 0; edge < NUM_EDGES; edge++)
    copy_onto_edge(p, loop, arms[edge], edge);
  move_phis_to_head(p, branch);
  sn_value test = sn_src_value(m, branch, 0);
  sn_delete_region(m, branch);
  if (sn_op(m, test) == SN_OP_LOGICAL_NOT)
    sn_delete(m, test);
  return true;
}

bool sn_pass_peel_first_if(struct sn_module *m) {
  struct peeler p = {.cloner.b = {.m = m}};
  bool changed = false;
  sn_for_functions (m, function) {
    for (sn_block block = sn_entry_block(m, function); block; block = sn_next_block(m, block)) {
      sn_value last = sn_last_instr(m, block);
      if (sn_op(m, last) == SN_OP_LOOP && peel(&p, last)) {
        block = sn_block_of(m, last);
        changed = true;
      }
    }
  }
  return changed;
}
