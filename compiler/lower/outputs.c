// Makes the entry point return only from its last block, and store each output there, once. An
// output that is read, or written in any other way, is replaced by a local variable which is copied
// out at the end. Needs a module of one function. Stages whose invocations share their outputs, or
// emit them several times, keep their stores. Linear in the blocks and in the outputs' uses.
#include "compiler/analysis/memory.h"
#include "compiler/analysis/variable_uses.h"
#include "compiler/lower/passes.h"
#include "compiler/lower/stage.h"

static bool returns_early(const struct sn_module *m, sn_value function) {
  sn_for_blocks (m, block, function) {
    if (sn_op(m, sn_last_instr(m, block)) == SN_OP_RETURN && sn_next_block(m, block))
      return true;
  }
  return false;
}

// The body moves into a scope of a new function, and each return breaks that scope.
static sn_value merge_returns(struct sn_module *m, sn_value old) {
  sn_value function = sn_add_function(m, sn_type_of(m, old), sn_literal(m, old, 0));
  sn_copy_notes(m, function, old, SN_NAMED | SN_DECORATED);
  sn_for_instrs (m, local, sn_locals(m, old)) {
    sn_remove(m, local);
    sn_insert(m, local, sn_locals(m, function), SN_NO_VALUE);
  }
  struct sn_builder b = {.m = m, .block = sn_entry_block(m, function)};
  sn_region scope = sn_build_region(&b, SN_OP_SCOPE, SN_NO_REF);
  sn_move_body_into(m, old, scope);
  sn_for_blocks (m, block, function) {
    if (sn_op(m, sn_last_instr(m, block)) == SN_OP_RETURN) {
      sn_delete(m, sn_last_instr(m, block));
      sn_add_jump(m, block, SN_OP_BREAK, scope);
    }
  }
  sn_cursor_after_region(&b, scope);
  sn_emit(&b, &(struct sn_expr){.op = SN_OP_RETURN});
  sn_replace_uses(m, old, sn_whole(function));
  sn_delete_function(m, old);
  return function;
}

sn_value sn_return_once(struct sn_module *m, sn_value function) {
  return returns_early(m, function) ? merge_returns(m, function) : function;
}

static bool owns_its_outputs(const struct sn_module *m, sn_value function) {
  sn_for_uses (m, use, function) {
    sn_value user = sn_user(m, use);
    if (sn_op(m, user) != SN_OP_ENTRY_POINT)
      continue;
    uint32_t model = sn_literal(m, user, 0);
    if (model != SN_ExecutionModelVertex && model != SN_ExecutionModelFragment &&
        model != SN_ExecutionModelTessellationEvaluation &&
        !(model == SN_ExecutionModelGeometry && sn_makes_one_vertex(m)))
      return false;
  }
  return true;
}

// Is its one access a store in the last block, of a whole scalar or vector?
static bool is_stored_once(const struct sn_module *m, const struct sn_values *accesses,
                           sn_block last) {
  uint32_t stores = 0;
  for (uint32_t i = 0; i < accesses->count; i++) {
    sn_value v = accesses->items[i];
    if (sn_is(m, v, SN_DEREF) ? sn_components(m, sn_pointee_of(m, sn_src_value(m, v, 0))) != 0
                              : sn_op(m, v) != SN_OP_STORE || sn_block_of(m, v) != last || stores++)
      return false;
  }
  return true;
}

// Volatile accesses can follow the output into a local variable, but no other escape can.
static void refuse_escape(const struct sn_module *m, const struct sn_values *accesses) {
  for (uint32_t i = 0; i < accesses->count; i++) {
    sn_value v = accesses->items[i];
    sn_opcode op = sn_op(m, v);
    bool is_step =
        op == SN_OP_DEREF_STRUCT || op == SN_OP_DEREF_ARRAY || op == SN_OP_DEREF_WILDCARD;
    bool stores_data = op == SN_OP_STORE && !sn_is_pointer(m, sn_src_value(m, v, 1));
    if (!is_step && !stores_data && op != SN_OP_LOAD && op != SN_OP_COPY_MEMORY &&
        !sn_op_is(op, SN_WEAK))
      sn_fail(m->env, SINTER_ERROR_UNSUPPORTED, "%s cannot take an output", sn_op_name(op));
  }
}

static void redirect(struct sn_module *m, sn_value output, sn_value function,
                     const struct sn_values *accesses) {
  sn_value local = sn_add_local(m, function, sn_pointee_of(m, output));
  sn_set_flags(m, local, sn_flags(m, output) & SN_RELAXED);
  sn_for_uses (m, use, output) {
    if (!sn_is(m, sn_user(m, use), SN_WEAK))
      sn_set_use(m, use, sn_whole(local));
  }
  for (uint32_t i = 0; i < accesses->count; i++) {
    sn_value v = accesses->items[i];
    if (sn_is(m, v, SN_DEREF))
      sn_set_type(m, v, sn_pointer_type(m, SN_StorageClassFunction, sn_pointee_of(m, v)));
  }
  struct sn_builder b = {.m = m};
  if (sn_num_srcs(m, output)) {
    sn_cursor_before(&b, sn_first_instr(m, sn_entry_block(m, function)));
    sn_build_store(&b, local, sn_src(m, output, 0));
    sn_truncate_srcs(m, output, 0);
  }
  sn_value end = sn_last_instr(m, sn_last_block(m, function));
  if (sn_op(m, end) == SN_OP_RETURN) {
    sn_cursor_before(&b, end);
    sn_build_store(&b, output, sn_build_load(&b, local));
  }
}

bool sn_pass_lower_outputs(struct sn_module *m) {
  sn_value function = sn_first_instr(m, m->functions);
  if (!function || sn_next(m, function))
    return false;
  sn_value old = function;
  function = sn_return_once(m, old);
  bool changed = function != old;
  if (!owns_its_outputs(m, function))
    return changed;
  struct sn_values accesses = {0};
  sn_for_instrs (m, v, m->globals) {
    if (sn_op(m, v) != SN_OP_VARIABLE || sn_literal(m, v, 0) != SN_StorageClassOutput)
      continue;
    accesses.count = 0;
    uint32_t uses = sn_variable_uses(m, v, &accesses);
    if (uses & SN_ESCAPES)
      refuse_escape(m, &accesses);
    if (!(uses & SN_INDEXED) && !sn_num_srcs(m, v) &&
        is_stored_once(m, &accesses, sn_last_block(m, function)))
      continue;
    redirect(m, v, function, &accesses);
    changed = true;
  }
  return changed;
}
