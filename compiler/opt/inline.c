// Inlines every call, from the entry points down.
//
// The callee's body goes into a scope at the call, and each return becomes a break of that scope,
// with a phi for the result; where no return is early the scope is dissolved again. The last call
// of a function takes its body instead of copying it, so no function is left behind, and the time
// is linear in the result.
//
// A call stays if its callee is marked DontInline, returns an image or a pointer that no phi could
// merge, or would be copied past the growth limit. That limit also ends any recursion.
#include "compiler/analysis/exits.h"
#include "compiler/ir/limits.h"
#include "compiler/opt/clone_code.h"
#include "compiler/opt/fold.h"
#include "compiler/opt/passes.h"

enum { DONT_INLINE = 2 };

struct inliner {
  struct sn_module *m;
  struct sn_cloner cloner;
  struct sn_values roots; // the functions that stay
  struct sn_words is_root;
  struct sn_refs results;
  struct sn_values scopes; // those made in the present root, outer before inner
  uint32_t value_limit;
};

static void add_root(struct inliner *in, sn_value function) {
  uint32_t index = sn_index(in->m, function);
  uint32_t *seen = sn_entry(in->m->env, &in->is_root, index);
  if (!*seen)
    sn_push(in->m->env, &in->roots, function);
  *seen = true;
}

static bool is_return(const struct sn_module *m, sn_value v) {
  return sn_op(m, v) == SN_OP_RETURN || sn_op(m, v) == SN_OP_RETURN_VALUE;
}

static bool can_inline(struct inliner *in, sn_value caller, sn_value call) {
  const struct sn_module *m = in->m;
  sn_value callee = sn_src_value(m, call, 0);
  if (callee == caller || sn_literal(m, callee, 0) & DONT_INLINE ||
      (!sn_is_used_once(m, callee) && m->num_values > in->value_limit))
    return false;
  sn_type type = sn_type_of(m, call);
  if (sn_op(m, type) == SN_OP_TYPE_VOID || sn_is_plain_data(m, type))
    return true;
  uint32_t returns = 0;
  sn_for_blocks (m, block, callee)
    returns += is_return(m, sn_last_instr(m, block));
  return returns == 1 && is_return(m, sn_last_instr(m, sn_last_block(m, callee)));
}

static void add_result(struct inliner *in, sn_block block, sn_region scope, sn_ref result) {
  sn_add_jump(in->m, block, SN_OP_BREAK, scope);
  sn_push(in->m->env, &in->results, result);
}

static void move_callee(struct inliner *in, sn_value caller, sn_value call, sn_region scope) {
  struct sn_module *m = in->m;
  sn_value callee = sn_src_value(m, call, 0);
  uint32_t slot = 1;
  sn_for_instrs (m, local, sn_locals(m, callee)) {
    if (sn_op(m, local) == SN_OP_FUNCTION_PARAMETER) {
      sn_replace_uses(m, local, sn_src(m, call, slot++));
    } else {
      sn_remove(m, local);
      sn_insert(m, local, sn_locals(m, caller), SN_NO_VALUE);
    }
  }
  sn_move_body_into(m, callee, scope);
  for (sn_block block = sn_first_arm(m, scope); block != sn_merge_block(m, scope);
       block = sn_next_block(m, block)) {
    sn_value last = sn_last_instr(m, block);
    if (is_return(m, last)) {
      sn_ref result = sn_num_srcs(m, last) ? sn_src(m, last, 0) : SN_NO_REF;
      sn_delete(m, last);
      add_result(in, block, scope, result);
    }
  }
  sn_delete_function(m, callee);
}

static void copy_callee(struct inliner *in, sn_value caller, sn_value call, sn_region scope) {
  struct sn_module *m = in->m;
  struct sn_cloner *cloner = &in->cloner;
  sn_value callee = sn_src_value(m, call, 0);
  uint32_t slot = 1;
  sn_cursor_at_end(&cloner->b, sn_locals(m, caller));
  sn_for_instrs (m, local, sn_locals(m, callee)) {
    if (sn_op(m, local) == SN_OP_FUNCTION_PARAMETER)
      sn_map_value(cloner, local, sn_src(m, call, slot++));
    else
      sn_clone_instr(cloner, local);
  }
  sn_cursor_at_end(&cloner->b, sn_first_arm(m, scope));
  sn_clone_arm(cloner, sn_entry_block(m, callee));
  for (uint32_t i = 0; i < cloner->exits.count; i++) {
    sn_value exit = cloner->exits.items[i];
    sn_ref result = sn_num_srcs(m, exit) ? sn_mapped(cloner, sn_src(m, exit, 0)) : SN_NO_REF;
    add_result(in, cloner->exit_blocks.items[i], scope, result);
  }
}

static sn_ref merge_results(struct inliner *in, sn_value call, sn_block merge) {
  struct sn_module *m = in->m;
  if (in->results.count == 1 && in->results.items[0].value)
    return in->results.items[0];
  if (!in->results.count || !in->results.items[0].value)
    return sn_whole(sn_undef(m, sn_type_of(m, call)));
  sn_value phi = sn_add_phi(m, merge, call, sn_type_of(m, call));
  sn_set_flags(m, phi, sn_flags(m, call) & (SN_RELAXED | SN_NON_UNIFORM));
  for (uint32_t slot = 0; slot < in->results.count; slot++)
    sn_set_src(m, phi, slot, in->results.items[slot]);
  return sn_whole(phi);
}

// Returns the scope that took the call's place.
static sn_value inline_call(struct inliner *in, sn_value caller, sn_value call) {
  struct sn_module *m = in->m;
  sn_region scope =
      sn_add_region(m, sn_block_of(m, call), call, &(struct sn_expr){.op = SN_OP_SCOPE});
  in->results.count = 0;
  sn_value callee = sn_src_value(m, call, 0);
  uint32_t index = sn_index(m, callee);
  if (sn_is_used_once(m, callee) && !*sn_entry(m->env, &in->is_root, index))
    move_callee(in, caller, call, scope);
  else
    copy_callee(in, caller, call, scope);
  sn_block merge = sn_merge_block(m, scope);
  if (sn_is_used(m, call))
    sn_replace_uses(m, call, merge_results(in, call, merge));
  sn_delete(m, call);
  sn_push(m->env, &in->scopes, scope);
  return scope;
}

// This waits until all calls are gone. Otherwise each call of a chain would split one ever longer
// block in its middle.
static void dissolve_scopes(struct inliner *in) {
  for (uint32_t i = 0; i < in->scopes.count; i++) {
    sn_region scope = in->scopes.items[i];
    if (sn_op(in->m, scope) == SN_OP_SCOPE && sn_region_has_no_join(in->m, scope))
      sn_dissolve_scope(in->m, scope);
  }
  in->scopes.count = 0;
}

static bool inline_into(struct inliner *in, sn_value function) {
  struct sn_module *m = in->m;
  bool changed = false;
  sn_value v = sn_first_instr(m, sn_entry_block(m, function));
  while (v) {
    if (sn_op(m, v) == SN_OP_FUNCTION_CALL && can_inline(in, function, v)) {
      v = inline_call(in, function, v);
      changed = true;
      continue;
    }
    // Cooperative matrices call functions too.
    for (uint32_t i = sn_op_writes(sn_op(m, v)) ? sn_num_srcs(m, v) : 0; i-- > 0;) {
      if (sn_op(m, sn_src_value(m, v, i)) == SN_OP_FUNCTION)
        add_root(in, sn_src_value(m, v, i));
    }
    if (sn_next(m, v)) {
      v = sn_next(m, v);
      continue;
    }
    // A callee that never returns takes edges away.
    sn_block block = sn_next_block(m, sn_block_of(m, v));
    if (block && !sn_num_preds(m, block))
      sn_cut_unreachable(m, block);
    v = block ? sn_first_instr(m, block) : SN_NO_VALUE;
  }
  dissolve_scopes(in);
  return changed;
}

bool sn_pass_inline(struct sn_module *m) {
  struct inliner in = {.m = m,
                       .cloner.b = {.m = m, .simplify = sn_fold},
                       .value_limit = m->num_values + SN_MAX_INLINING_GROWTH};
  sn_for_instrs (m, v, m->preamble) {
    if (sn_op(m, v) == SN_OP_ENTRY_POINT)
      add_root(&in, sn_src_value(m, v, 0));
  }
  bool changed = false;
  for (uint32_t i = 0; i < in.roots.count; i++)
    changed |= inline_into(&in, in.roots.items[i]);
  return changed;
}
