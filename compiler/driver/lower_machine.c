// Brings a module with one entry point into the form from which machine targets select
// instructions; docs/lowering.md describes it. It starts from what the reader or -O has left.
//
// Memory and control flow come first, and the optimiser's walk then runs over the scalars. Once
// arithmetic is expanded, only passes that cannot put it together again may follow. One survey of
// the module tells which passes have nothing to do.
#include "compiler/analysis/capabilities.h"
#include "compiler/driver/pass_manager.h"
#include "compiler/driver/pipeline.h"
#include "compiler/ir/limits.h"
#include "compiler/lower/stage.h"

enum { DONT_INLINE = 2 };

struct survey {
  bool has_switch;
  bool has_copy;
  bool has_demote;
  bool has_pointer_result;
  bool has_index; // a deref with one that is not constant
};

static sn_value first_function(const struct sn_module *m) {
  return sn_first_instr(m, m->functions);
}

static bool has_regions(const struct sn_module *m) {
  return sn_entry_block(m, first_function(m)) != sn_last_block(m, first_function(m));
}

static struct survey take_survey(const struct sn_module *m) {
  struct survey survey = {0};
  sn_for_blocks (m, block, first_function(m)) {
    sn_for_instrs (m, v, block) {
      sn_opcode op = sn_op(m, v);
      survey.has_switch |= op == SN_OP_SWITCH;
      survey.has_copy |= op == SN_OP_COPY_MEMORY;
      survey.has_demote |= op == SN_OP_DEMOTE_TO_HELPER_INVOCATION;
      survey.has_pointer_result |= op == SN_OP_MODF || op == SN_OP_FREXP;
      survey.has_index |= op == SN_OP_DEREF_ARRAY && !sn_is_constant(m, sn_src_value(m, v, 1));
    }
  }
  return survey;
}

static bool run_if(sinter_context *c, bool needed, enum sn_pass pass) {
  return needed && sn_run_pass(c, pass);
}

// There are no calls on these machines, so DontInline cannot be honoured.
static void inline_everything(sinter_context *c) {
  struct sn_module *m = &c->module;
  if (sn_next(m, first_function(m))) {
    sn_for_functions (m, function)
      sn_literals(m, function)[0] &= ~DONT_INLINE;
    sn_run_pass(c, SN_PASS_INLINE);
    sn_run_pass(c, SN_PASS_DEAD_FUNCTIONS);
  }
  if (!first_function(m))
    sn_fail(m->env, SINTER_ERROR_UNSUPPORTED, "machine code needs an entry point");
  if (sn_next(m, first_function(m)) && m->num_values > SN_MAX_INLINING_GROWTH) {
    sn_fail(m->env, SINTER_ERROR_LIMIT, "inlining every call adds more than %d values",
            SN_MAX_INLINING_GROWTH);
  }
  if (sn_next(m, first_function(m))) {
    sn_fail(m->env, SINTER_ERROR_UNSUPPORTED,
            "machine code needs one entry point, and calls that can all be inlined");
  }
}

static void promote_variables(sinter_context *c) {
  const struct sn_module *m = &c->module;
  sn_run_pass(c, SN_PASS_LOCALISE_PRIVATES);
  if (!sn_first_instr(m, sn_locals(m, first_function(m))))
    return;
  sn_run_pass(c, SN_PASS_SPLIT_VARIABLES);
  sn_run_pass(c, SN_PASS_VARIABLES_TO_SSA);
  run_if(c, sn_first_instr(m, sn_locals(m, first_function(m))), SN_PASS_DEAD_VARIABLES);
}

static void lower_memory_and_flow(sinter_context *c) {
  struct sn_module *m = &c->module;
  struct survey survey = take_survey(m);
  run_if(c, survey.has_pointer_result, SN_PASS_LOWER_POINTER_RESULTS);
  run_if(c, survey.has_copy, SN_PASS_LOWER_COPIES);
  run_if(c, survey.has_switch, SN_PASS_LOWER_SWITCHES);
  run_if(c, sn_stage_of(m, first_function(m)) == SN_ExecutionModelGeometry, SN_PASS_LOWER_EMITS);
  run_if(c, survey.has_demote, SN_PASS_LOWER_HELPER_QUERIES);
  sn_run_pass(c, SN_PASS_LOWER_OUTPUTS);
  promote_variables(c);
  run_if(c, c->env.key && c->env.key->robust, SN_PASS_CLAMP_INDICES);
  if (sn_run_pass(c, SN_PASS_LOWER_EXPLICIT_OFFSETS))
    run_if(c, sn_has_capability(m, SN_CapabilityPhysicalStorageBufferAddresses),
           SN_PASS_NARROW_OFFSETS);
  sn_run_pass(c, SN_PASS_SPLIT_AGGREGATES);
  if (run_if(c, survey.has_index, SN_PASS_INDICES_TO_SELECTS)) {
    promote_variables(c);
    sn_run_pass(c, SN_PASS_SPLIT_AGGREGATES);
  }
  if (run_if(c, c->env.key, SN_PASS_TRIM_INTERFACE))
    sn_run_pass(c, SN_PASS_DEAD_CODE);
}

static void lower_arithmetic(sinter_context *c, bool is_unfused) {
  const struct sn_module *m = &c->module;
  run_if(c, has_regions(m), SN_PASS_SCALARISE_PHIS);
  sn_run_pass(c, SN_PASS_SCALARISE_ALU);
  sn_run_pass(c, SN_PASS_SIMPLIFY);
  if (has_regions(m)) {
    sn_run_pass(c, SN_PASS_DEAD_CODE);
    sn_run_pass(c, SN_PASS_SIMPLIFY_FLOW);
    run_if(c, has_regions(m), SN_PASS_FLATTEN_IFS);
  }
  if (sn_run_pass(c, is_unfused ? SN_PASS_EXPAND_UNFUSED : SN_PASS_EXPAND_ARITHMETIC))
    sn_run_pass(c, SN_PASS_VALUE_NUMBERING);
  sn_run_pass(c, SN_PASS_DEAD_CODE);
  if (sn_run_pass(c, is_unfused ? SN_PASS_SCALE_INTEGERS : SN_PASS_FUSE_MULTIPLIES)) {
    sn_run_pass(c, SN_PASS_VALUE_NUMBERING);
    sn_run_pass(c, SN_PASS_DEAD_CODE);
  }
  run_if(c, has_regions(m), SN_PASS_CODE_MOTION);
}

void sn_lower_for_machine(sinter_context *c, bool is_unfused) {
  // A machine that can load a 16-bit number can also hold one in a register.
  sn_add_capability(&c->module, SN_CapabilityFloat16);
  sn_add_capability(&c->module, SN_CapabilityInt16);
  run_if(c, !c->options.optimise || c->options.passes, SN_PASS_DROP_DEBUG_VALUES);
  sn_run_pass(c, SN_PASS_DROP_NON_SEMANTIC);
  inline_everything(c);
  lower_memory_and_flow(c);
  lower_arithmetic(c, is_unfused);
}
