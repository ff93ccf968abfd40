// Finds the live nodes, and checks the lists that hold them and what each list may hold. No index
// may be met twice, so a list that has been tied into a ring ends the walk too.
#include "compiler/analysis/validate_internal.h"

static bool is_spec_constant(sn_opcode op) {
  return op == SN_OP_SPEC_CONSTANT || op == SN_OP_SPEC_CONSTANT_COMPOSITE ||
         op == SN_OP_SPEC_CONSTANT_COMPOSITE_REPLICATE_EXT;
}

static bool is_variable(sn_opcode op) {
  return op == SN_OP_VARIABLE || op == SN_OP_UNTYPED_VARIABLE_KHR;
}

// Those that only ever lie in the globals or in code.
static bool is_ordinary(sn_opcode op) {
  return !sn_op_is(op, SN_NOTE | SN_PREAMBLE) && op != SN_OP_FUNCTION &&
         op != SN_OP_FUNCTION_PARAMETER && op != SN_OP_CASE && op != SN_OP_LOCATION &&
         op != SN_OP_DEBUG_MARKER && op != SN_OP_LINE;
}

static bool may_hold(const struct sn_module *m, sn_block block, sn_opcode op) {
  if (block == m->preamble)
    return sn_op_is(op, SN_PREAMBLE);
  if (block == m->interned)
    return sn_op_is_interned(op);
  if (block == m->functions)
    return op == SN_OP_FUNCTION;
  if (block == m->globals) {
    return is_ordinary(op) && sn_op_result(op) != SN_RESULT_NONE && op != SN_OP_PHI &&
           op != SN_OP_FUNCTION_CALL && !sn_op_is(op, SN_TERMINATOR);
  }
  if (sn_block_role(m, block) == SN_ROLE_LIST)
    return op == SN_OP_FUNCTION_PARAMETER || is_variable(op);
  return is_ordinary(op) && sn_op_result(op) != SN_RESULT_TYPE && !sn_op_is_interned(op) &&
         !is_variable(op) && !is_spec_constant(op) && op != SN_OP_STRING &&
         op != SN_OP_EXT_INST_IMPORT;
}

static void add_value(struct sn_validator *c, sn_value v) {
  const struct sn_module *m = c->m;
  c->value = v;
  sn_opcode op = sn_op(m, v);
  sn_expect(c, op > SN_OP_PHI_SOURCES && op < SN_OP_COUNT, "a list holds what is no instruction");
  sn_expect(c, !sn_op_is(op, SN_NOT_IN_IR), "this operation has another form in the IR");
  uint32_t index = sn_index(m, v);
  sn_expect(c, index && index < m->num_values, "its index is out of range");
  sn_expect(c, !c->values[index].value, "its index is met twice");
  c->values[index] = (struct sn_live_value){v, c->block, c->walk.count, 0};
  sn_push(m->env, &c->walk, v);
}

static void add_unlisted(struct sn_validator *c, sn_value v) {
  add_value(c, v);
  sn_expect(c, !sn_block_of(c->m, v), "a note or a label claims a block");
  sn_expect(c, !sn_flags(c->m, v), "a note or a label has flags");
}

static void add_notes(struct sn_validator *c, sn_value v) {
  const struct sn_module *m = c->m;
  uint32_t claimed = sn_flags(m, v) & (SN_NAMED | SN_DECORATED);
  if (!claimed)
    return;
  c->rule = "notes";
  sn_expect(c, sn_index(m, v) < m->notes.capacity, "its flags claim notes that it lacks");
  uint32_t found = 0;
  sn_value last = SN_NO_VALUE;
  sn_for_notes (m, note, v) {
    add_unlisted(c, note);
    sn_expect(c, sn_is(m, note, SN_NOTE), "a chain of notes holds what is no note");
    bool is_name = sn_op(m, note) == SN_OP_NAME || sn_op(m, note) == SN_OP_MEMBER_NAME;
    found |= is_name ? SN_NAMED : SN_DECORATED;
    last = note;
  }
  c->value = v;
  sn_expect(c, found == claimed, "its flags and its notes differ");
  sn_expect(c, sn_prev(m, sn_first_note(m, v)) == last, "its first note does not name its last");
  sn_expect(c, sn_op_result(sn_op(m, v)) != SN_RESULT_NONE || sn_is(m, v, SN_OPENS_REGION),
            "it has notes but no result");
  c->rule = "lists";
}

static void add_block(struct sn_validator *c, sn_block block, sn_value function) {
  const struct sn_module *m = c->m;
  uint32_t index = sn_block_index(m, block);
  c->value = SN_NO_VALUE;
  sn_expect(c, index && index < m->num_blocks, "a block's index is out of range");
  sn_expect(c, !c->blocks[index].block, "a block's index is met twice");
  c->blocks[index] = (struct sn_live_block){block, function};
  c->block = block;
  if (sn_case_label(m, block)) {
    add_unlisted(c, sn_case_label(m, block));
    sn_expect(c, sn_op(m, c->value) == SN_OP_CASE, "a block's label is no case");
  }
  sn_value prev = SN_NO_VALUE;
  for (sn_value v = sn_first_instr(m, block); v; prev = v, v = sn_next(m, v)) {
    add_value(c, v);
    sn_expect(c, sn_prev(m, v) == prev, "its link to the previous instruction is wrong");
    sn_expect(c, sn_block_of(m, v) == block, "it claims another block");
    sn_expect(c, may_hold(m, block, sn_op(m, v)), "this operation does not belong in this list");
    add_notes(c, v);
  }
  sn_expect(c, sn_last_instr(m, block) == prev,
            "the block's link to its last instruction is wrong");
}

static void add_function(struct sn_validator *c, sn_value function) {
  const struct sn_module *m = c->m;
  sn_block prev = SN_NO_BLOCK;
  for (sn_block block = sn_locals(m, function); block; block = sn_next_block(m, block)) {
    add_block(c, block, function);
    c->value = SN_NO_VALUE;
    sn_expect(c, sn_prev_block(m, block) == prev, "its link to the previous block is wrong");
    prev = block;
  }
  c->value = function;
  sn_expect(c, prev && prev != sn_locals(m, function), "it has no body");
  sn_expect(c, sn_last_block(m, function) == prev, "its link to its last block is wrong");
}

void sn_validate_lists(struct sn_validator *c) {
  const struct sn_module *m = c->m;
  c->rule = "lists";
  sn_reserve(m->env, &c->walk, m->num_values);
  const sn_block lists[] = {m->preamble, m->interned, m->globals, m->functions};
  for (size_t i = 0; i < SN_COUNT(lists); i++) {
    add_block(c, lists[i], SN_NO_VALUE);
    sn_expect(c, !sn_next_block(m, lists[i]) && !sn_block_region(m, lists[i]),
              "one of the module's lists lies in a function");
  }
  sn_for_functions (m, function)
    add_function(c, function);
}
