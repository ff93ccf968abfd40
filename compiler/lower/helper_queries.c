// Keeps "is this invocation a helper?" in a local variable that each demote sets, for machines that
// can only tell whether it began as one. One is_helper_invocation_ext remains, at the function's
// start. Needs a module of one function. One walk; keeps control flow.
#include "compiler/analysis/memory.h"
#include "compiler/lower/passes.h"

static bool is_query(const struct sn_module *m, sn_value v) {
  if (sn_op(m, v) != SN_OP_LOAD || sn_shape_of(m, v) != SN_SHAPE_BOOL)
    return sn_op(m, v) == SN_OP_IS_HELPER_INVOCATION_EXT;
  const uint32_t *built_in = sn_decoration(m, sn_src_value(m, v, 0), SN_DecorationBuiltIn);
  return built_in && *built_in == SN_BuiltInHelperInvocation;
}

bool sn_pass_lower_helper_queries(struct sn_module *m) {
  sn_value function = sn_first_instr(m, m->functions);
  if (!function || sn_next(m, function))
    return false;
  struct sn_values queries = {0};
  struct sn_values demotes = {0};
  sn_for_blocks (m, block, function) {
    sn_for_instrs (m, v, block) {
      if (is_query(m, v))
        sn_push(m->env, &queries, v);
      else if (sn_op(m, v) == SN_OP_DEMOTE_TO_HELPER_INVOCATION)
        sn_push(m->env, &demotes, v);
    }
  }
  if (!queries.count || !demotes.count)
    return false;
  sn_type type = sn_shape_type(m, SN_SHAPE_BOOL);
  sn_value is_helper = sn_add_local(m, function, type);
  struct sn_builder b = {.m = m};
  sn_cursor_before(&b, sn_first_instr(m, sn_entry_block(m, function)));
  sn_value at_start =
      sn_emit(&b, &(struct sn_expr){.op = SN_OP_IS_HELPER_INVOCATION_EXT, .type = type});
  sn_build_store(&b, is_helper, sn_whole(at_start));
  for (uint32_t i = 0; i < demotes.count; i++) {
    sn_cursor_before(&b, demotes.items[i]);
    sn_build_store(&b, is_helper, sn_whole(sn_scalar(m, SN_SHAPE_BOOL, true)));
  }
  for (uint32_t i = 0; i < queries.count; i++) {
    sn_cursor_before(&b, queries.items[i]);
    sn_replace_uses(m, queries.items[i], sn_build_load(&b, is_helper));
    sn_delete(m, queries.items[i]);
  }
  return true;
}
