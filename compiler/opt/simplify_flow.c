// Tidies the region tree, which merges blocks as it goes.
//
//   a scope that nothing leaves early       is dissolved
//   a loop without a back edge              becomes a scope
//   a scope left early from a few plain ifs becomes if-else, as `if (c) return a; return b;` does
//   an if whose arms are short and pure     becomes selects (if_to_select.c)
//
// One walk. Scopes are tried on the way in, so that a nest of them is dissolved in linear time, and
// every region on the way out, after its contents.
#include "compiler/analysis/exits.h"
#include "compiler/opt/fold.h"
#include "compiler/opt/if_to_select.h"
#include "compiler/opt/passes.h"

enum { MAX_EARLY_EXITS = 4 };

// Returns the block that now holds what followed the scope, or none if it has to stay.
static sn_block dissolve(struct sn_module *m, sn_region scope) {
  return sn_region_has_no_join(m, scope) ? sn_dissolve_scope(m, scope) : SN_NO_BLOCK;
}

static void make_one_shot(struct sn_module *m, sn_region loop) {
  if (sn_num_preds(m, sn_second_arm(m, loop))) {
    sn_region body = sn_empty_continue_part(m, loop);
    dissolve(m, body);
  }
  sn_keep_only_arm(m, loop, sn_first_arm(m, loop));
}

// ---- Early exits into if-else ----

// The `if`, directly in the scope, of which the jump ends an arm; or none.
static sn_region if_ending_in(const struct sn_module *m, sn_value jump, sn_region scope) {
  sn_region region = sn_block_region(m, sn_block_of(m, jump));
  return sn_op(m, region) == SN_OP_IF && sn_parent_region(m, region) == scope ? region
                                                                              : SN_NO_VALUE;
}

static bool has_only_plain_exits(const struct sn_module *m, sn_region scope) {
  sn_block merge = sn_merge_block(m, scope);
  if (sn_num_preds(m, merge) > MAX_EARLY_EXITS + 1)
    return false;
  for (uint32_t slot = 0; slot < sn_num_preds(m, merge); slot++) {
    sn_value jump = sn_pred(m, merge, slot);
    sn_region branch = if_ending_in(m, jump, scope);
    if (sn_block_region(m, sn_block_of(m, jump)) != scope &&
        !(branch && sn_region_has_no_join(m, branch)))
      return false;
  }
  return true;
}

// Both arms of the scope's last `if` may end by breaking the scope. They break the `if` instead.
static void merge_before_exit(struct sn_module *m, sn_region branch, sn_region scope) {
  sn_block merge = sn_merge_block(m, branch);
  sn_block target = sn_merge_block(m, scope);
  sn_block ends[] = {sn_prev_block(m, sn_second_arm(m, branch)), sn_prev_block(m, merge)};
  struct sn_refs carried = {0};
  for (uint32_t i = 0; i < SN_COUNT(ends); i++) {
    sn_value jump = sn_last_instr(m, ends[i]);
    if (sn_op(m, jump) != SN_OP_BREAK || sn_jump_region(m, jump) != scope)
      continue;
    sn_for_phis (m, phi, target)
      sn_push(m->env, &carried, sn_src(m, phi, sn_jump_slot(m, jump)));
    sn_delete_jump(m, jump);
    sn_add_jump(m, ends[i], SN_OP_BREAK, branch);
  }
  sn_value exit = sn_add_jump(m, merge, SN_OP_BREAK, scope);
  uint32_t num_phis = carried.count / sn_num_preds(m, merge);
  const sn_ref *sources = carried.items;
  sn_for_phis (m, phi, target) {
    sn_value inner = sn_add_phi(m, merge, exit, sn_type_of(m, phi));
    sn_set_flags(m, inner, sn_flags(m, phi));
    for (uint32_t slot = 0; slot < sn_num_preds(m, merge); slot++)
      sn_set_src(m, inner, slot, sources[(size_t)slot * num_phis]);
    sn_set_src(m, phi, sn_jump_slot(m, exit), sn_whole(inner));
    sources++;
  }
}

// Works from the last exit to the first. Code after an exit ran without the lanes that took it
// before too, so no invocation gains or loses company.
static void turn_exits_into_else(struct sn_module *m, struct sn_flattener *flattener,
                                 sn_region scope) {
  sn_block block = sn_prev_block(m, sn_merge_block(m, scope));
  while (sn_block_role(m, block) == SN_ROLE_MERGE && !sn_region_has_no_join(m, scope)) {
    sn_region branch = sn_region_before(m, block);
    if (sn_op(m, branch) != SN_OP_IF ||
        (!sn_ends_in_break(m, sn_prev_block(m, block), scope) &&
         !sn_ends_in_break(m, sn_prev_block(m, sn_second_arm(m, branch)), scope))) {
      block = sn_block_of(m, branch);
      continue;
    }
    if (sn_num_preds(m, block))
      sn_sink_tail_into_if(m, branch);
    else
      sn_delete(m, sn_last_instr(m, block));
    merge_before_exit(m, branch, scope);
    sn_block flattened = sn_if_to_select(flattener, branch);
    block = flattened ? flattened : sn_block_of(m, branch);
  }
}

// ---- The walk ----

// Returns the block that now holds what followed the region, or none if nothing changed.
static sn_block leave_region(struct sn_module *m, struct sn_flattener *flattener,
                             sn_region region) {
  if (sn_op(m, region) == SN_OP_IF)
    return sn_if_to_select(flattener, region);
  bool changed = false;
  if (sn_op(m, region) == SN_OP_LOOP && sn_num_preds(m, sn_first_arm(m, region)) == 1) {
    make_one_shot(m, region);
    changed = true;
  }
  if (sn_op(m, region) != SN_OP_SCOPE)
    return SN_NO_BLOCK;
  if (has_only_plain_exits(m, region))
    turn_exits_into_else(m, flattener, region);
  sn_block after = dissolve(m, region);
  return after || !changed ? after : sn_merge_block(m, region);
}

static bool simplify_function(struct sn_module *m, struct sn_flattener *flattener,
                              sn_value function) {
  bool changed = false;
  sn_block block = sn_entry_block(m, function);
  while (true) {
    sn_value last = sn_last_instr(m, block);
    if (sn_op(m, last) == SN_OP_SCOPE && sn_region_has_no_join(m, last)) {
      sn_block before = sn_prev_block(m, block);
      sn_dissolve_scope(m, last);
      block = sn_next_block(m, before);
      changed = true;
      continue;
    }
    block = sn_next_block(m, block);
    if (!block)
      return changed;
    if (!sn_num_preds(m, block))
      changed |= sn_cut_unreachable(m, block);
    sn_block after = sn_block_role(m, block) == SN_ROLE_MERGE
                         ? leave_region(m, flattener, sn_region_before(m, block))
                         : SN_NO_BLOCK;
    changed |= after != SN_NO_BLOCK;
    block = after ? after : block;
  }
}

bool sn_pass_simplify_flow(struct sn_module *m) {
  struct sn_flattener flattener = {.b = {.m = m, .simplify = sn_fold_and_rewrite}};
  bool changed = false;
  sn_for_functions (m, function)
    changed |= simplify_function(m, &flattener, function);
  return changed;
}
