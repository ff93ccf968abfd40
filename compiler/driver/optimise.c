// The optimiser's pipeline. The reader has already folded what it could, and left out the functions
// that nothing calls.
//
// The order is fixed, and nothing runs to a fixed point: a group runs again only where a pass has
// reported the kind of change that gives it new work.
#include "compiler/driver/pass_manager.h"
#include "compiler/driver/pipeline.h"
#include "compiler/ir/copy.h"

enum { MAX_ROUNDS = 4 };

static bool has_several_functions(const struct sn_module *m) {
  return sn_first_instr(m, m->functions) != sn_last_instr(m, m->functions);
}

static bool has_locals(const struct sn_module *m) {
  sn_for_functions (m, function) {
    if (sn_first_instr(m, sn_locals(m, function)))
      return true;
  }
  return false;
}

static bool has_regions(const struct sn_module *m) {
  sn_for_functions (m, function) {
    if (sn_entry_block(m, function) != sn_last_block(m, function))
      return true;
  }
  return false;
}

static bool has_loops(const struct sn_module *m) {
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function) {
      if (sn_op(m, sn_block_region(m, block)) == SN_OP_LOOP)
        return true;
    }
  }
  return false;
}

static bool promote_variables(sinter_context *c) {
  if (!has_locals(&c->module))
    return false;
  bool changed = sn_run_pass(c, SN_PASS_SPLIT_VARIABLES);
  changed |= sn_run_pass(c, SN_PASS_VARIABLES_TO_SSA);
  return (has_locals(&c->module) && sn_run_pass(c, SN_PASS_DEAD_VARIABLES)) || changed;
}

// Returns whether it left new work for itself: a variable that folding freed, or a changed loop.
static bool simplify_once(sinter_context *c, bool may_reshape_loops) {
  const struct sn_module *m = &c->module;
  if (c->options.compaction == SINTER_COMPACTION_DEFAULT && sn_worth_compacting(m))
    sn_run_pass(c, SN_PASS_COMPACT);
  sn_run_pass(c, SN_PASS_SIMPLIFY);
  bool again = promote_variables(c);
  may_reshape_loops = may_reshape_loops && has_loops(m);
  again |= may_reshape_loops && sn_run_pass(c, SN_PASS_PEEL_FIRST_IF);
  if (has_regions(m))
    sn_run_pass(c, SN_PASS_SIMPLIFY_FLOW);
  sn_run_pass(c, SN_PASS_DEAD_CODE);
  again |= may_reshape_loops && sn_run_pass(c, SN_PASS_PROPAGATE_CONSTANTS);
  if (!may_reshape_loops || !sn_run_pass(c, SN_PASS_UNROLL))
    return again;
  promote_variables(c);
  return true;
}

void sn_optimise(sinter_context *c) {
  const struct sn_module *m = &c->module;
  sn_run_pass(c, SN_PASS_DROP_DEBUG_VALUES);
  if (has_several_functions(m)) {
    sn_run_pass(c, SN_PASS_VARIABLES_TO_SSA); // so that there is less to copy
    sn_run_pass(c, SN_PASS_INLINE);
    sn_run_pass(c, SN_PASS_DEAD_FUNCTIONS);
  }
  sn_run_pass(c, SN_PASS_LOCALISE_PRIVATES);
  sn_run_pass(c, SN_PASS_LOWER_COPIES);
  promote_variables(c);

  for (uint32_t round = 1; simplify_once(c, round < MAX_ROUNDS) && round < MAX_ROUNDS; round++)
    continue;

  if (sn_run_pass(c, SN_PASS_DEAD_COMPONENTS))
    sn_run_pass(c, SN_PASS_DEAD_CODE);
  sn_run_pass(c, SN_PASS_LATE_RULES);
  if (has_regions(m))
    sn_run_pass(c, SN_PASS_CODE_MOTION);
}
