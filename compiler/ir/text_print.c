// Prints statements, regions and the module. A block's role tells which braces stand before it, so
// one walk along the layout prints any nesting.
#include "compiler/ir/text.h"
#include "compiler/ir/text_printer.h"

// Leaves a phi's sources in p->phi_srcs, in the layout order of their predecessors.
static void order_phi_srcs(struct sn_printer *p, sn_value phi) {
  const struct sn_module *m = p->m;
  sn_block block = sn_block_of(m, phi);
  uint32_t count = sn_num_srcs(m, phi);
  p->phi_srcs.count = 0;
  for (uint32_t slot = 0; slot < count; slot++)
    sn_push(m->env, &p->phi_srcs, sn_src(m, phi, slot));
  for (uint32_t slot = 0; slot < count && count == sn_num_preds(m, block); slot++) {
    uint32_t rank = sn_printed(p, sn_pred(m, block, slot))->rank;
    if (rank < count)
      p->phi_srcs.items[rank] = sn_src(m, phi, slot);
  }
}

static void print_lets_for_srcs(struct sn_printer *p, sn_value v) {
  for (uint32_t i = 0; i < sn_num_srcs(p->m, v); i++)
    sn_print_lets_for(p, sn_src_value(p->m, v, i));
}

static void print_lets_for_suffix(struct sn_printer *p, sn_value v) {
  sn_for_notes (p->m, note, v)
    print_lets_for_srcs(p, note);
  sn_print_lets_for(p, sn_location(p->m, v));
}

static void print_lets(struct sn_printer *p, sn_value v) {
  sn_print_lets_for(p, sn_type_of(p->m, v));
  if (sn_op(p->m, v) == SN_OP_PHI) {
    order_phi_srcs(p, v);
    for (uint32_t i = 0; i < p->phi_srcs.count; i++)
      sn_print_lets_for(p, p->phi_srcs.items[i].value);
  } else {
    print_lets_for_srcs(p, v);
  }
  print_lets_for_suffix(p, v);
}

// ---- Statements ----

static void put_typed_identifier(struct sn_printer *p, sn_value v) {
  sn_put_identifier(p, v);
  if (sn_op_result(sn_op(p->m, v)) == SN_RESULT_VALUE) {
    sn_put(p, ": ");
    sn_put_operand(p, sn_whole(sn_type_of(p->m, v)));
  }
}

// Does a variable's type say all that its operands do?
static bool is_plain_variable(const struct sn_module *m, sn_value v) {
  sn_type type = sn_type_of(m, v);
  return sn_op(m, v) == SN_OP_VARIABLE && !sn_num_srcs(m, v) && sn_num_literals(m, v) == 1 &&
         sn_op(m, type) == SN_OP_TYPE_POINTER && sn_is_interned(m, type) &&
         sn_storage_class(m, type) == sn_literal(m, v, 0);
}

static void put_operation(struct sn_printer *p, sn_value v) {
  const struct sn_module *m = p->m;
  sn_opcode op = sn_op(m, v);
  sn_put(p, sn_op_name(op));
  if (!(sn_num_srcs(m, v) + sn_num_literals(m, v)) || is_plain_variable(m, v))
    return;
  sn_put(p, " ");
  if (op == SN_OP_PHI) {
    for (uint32_t i = 0; i < p->phi_srcs.count; i++) {
      if (i)
        sn_put_comma(p);
      sn_put_operand(p, p->phi_srcs.items[i]);
    }
  } else if (sn_holds_number(m, op, sn_type_of(m, v)) && sn_num_literals(m, v)) {
    sn_put_number(p->out, sn_shape_of(m, v), sn_scalar_bits(m, v));
  } else {
    sn_put_operands(p, v, sn_text_signature(op));
  }
}

static void put_jump(struct sn_printer *p, sn_value jump) {
  sn_put(p, sn_is_plain_end(p->m, jump) ? "end" : sn_op_name(sn_op(p->m, jump)));
  if (sn_jump_needs_label(p, jump)) {
    sn_put(p, " ");
    sn_put_identifier(p, sn_jump_region(p->m, jump));
  }
}

static void open_brace(struct sn_printer *p) {
  sn_put(p, " {");
  p->depth++;
  p->brace_end = sn_text_size(p->out);
}

static void close_brace(struct sn_printer *p) {
  p->depth -= p->depth > 0;
  if (sn_text_size(p->out) != p->brace_end)
    sn_start_line(p);
  sn_put(p, "}");
}

static void print_statement(struct sn_printer *p, sn_value v) {
  const struct sn_module *m = p->m;
  print_lets(p, v);
  sn_start_line(p);
  sn_put(p, sn_is_type(m, v) ? "type " : "");
  if (sn_printed(p, v)->number) {
    put_typed_identifier(p, v);
    sn_put(p, sn_is(m, v, SN_OPENS_REGION) ? ": " : " = ");
  }
  if (sn_is_type(m, v))
    sn_put_form(p, v);
  else if (sn_is(m, v, SN_JUMP))
    put_jump(p, v);
  else
    put_operation(p, v);
  sn_put_suffix(p, v);
  if (sn_is(m, v, SN_OPENS_REGION))
    open_brace(p);
}

// ---- Regions ----

// Would the parser supply this instruction at the closing brace?
static bool is_implied(const struct sn_module *m, sn_value v) {
  if (!sn_is(m, v, SN_TERMINATOR) || sn_next(m, v) || sn_flags(m, v) || sn_location(m, v))
    return false;
  if (sn_is_dead_block(m, sn_block_of(m, v)) && !sn_prev(m, v))
    return sn_op(m, v) == SN_OP_UNREACHABLE;
  return sn_is_plain_end(m, v);
}

static void print_case_label(struct sn_printer *p, sn_block block) {
  const struct sn_module *m = p->m;
  sn_shape shape = sn_shape_of(m, sn_src_value(m, sn_block_region(m, block), 0));
  sn_start_line(p);
  sn_put(p, sn_case_label(m, block) && sn_case_is_default(m, block) ? "default" : "case");
  for (uint32_t i = 0; i < sn_num_case_values(m, block); i++) {
    if (i)
      sn_put_comma(p);
    else
      sn_put(p, " ");
    sn_put_number(p->out, sn_shape_is_int(shape) ? shape : SN_SHAPE(SN_BASE_UINT, 64, 1),
                  sn_case_value(m, block, i));
  }
  open_brace(p);
}

static void print_braces_before(struct sn_printer *p, sn_block block) {
  const struct sn_module *m = p->m;
  sn_block prev = sn_prev_block(m, block);
  bool follows_opener = sn_is(m, sn_last_instr(m, prev), SN_OPENS_REGION);
  switch (sn_block_role(m, block)) {
  case SN_ROLE_SECOND:
    if (is_implied(m, sn_first_instr(m, block)))
      break;
    close_brace(p);
    sn_put(p, sn_op(m, sn_block_region(m, block)) == SN_OP_IF ? " else" : " continue");
    open_brace(p);
    break;
  case SN_ROLE_CASE:
    if (!follows_opener)
      close_brace(p);
    print_case_label(p, block);
    break;
  case SN_ROLE_MERGE:
    if (!follows_opener && sn_op(m, sn_region_before(m, block)) == SN_OP_SWITCH)
      close_brace(p);
    close_brace(p);
    break;
  default:
    break;
  }
}

// ---- Functions ----

#define for_parameters(m, v, function)                                                             \
  for (sn_value v = sn_first_instr(m, sn_locals(m, function));                                     \
       sn_op(m, v) == SN_OP_FUNCTION_PARAMETER; (v) = sn_next(m, v))

// Do the parameters and a result say all that the function's type does?
static bool has_plain_type(const struct sn_module *m, sn_value function) {
  sn_type type = sn_type_of(m, function);
  if (sn_op(m, type) != SN_OP_TYPE_FUNCTION || !sn_is_interned(m, type) || sn_first_note(m, type))
    return false;
  uint32_t slot = 1;
  for_parameters(m, v, function) {
    if (slot >= sn_num_srcs(m, type) || sn_src_value(m, type, slot++) != sn_type_of(m, v))
      return false;
  }
  return slot == sn_num_srcs(m, type);
}

static void print_function_head(struct sn_printer *p, sn_value function) {
  const struct sn_module *m = p->m;
  bool plain = has_plain_type(m, function);
  sn_type shown = plain ? sn_src_value(m, sn_type_of(m, function), 0) : sn_type_of(m, function);
  sn_print_lets_for(p, shown);
  print_lets_for_suffix(p, function);
  for_parameters(m, v, function) {
    print_lets(p, v);
  }
  sn_start_line(p);
  sn_put(p, "function ");
  sn_put_identifier(p, function);
  sn_put(p, "(");
  for_parameters(m, v, function) {
    if (sn_prev(m, v))
      sn_put_comma(p);
    put_typed_identifier(p, v);
    sn_put_suffix(p, v);
  }
  sn_put(p, ")");
  if (!plain || sn_op(m, shown) != SN_OP_TYPE_VOID || !sn_is_interned(m, shown)) {
    sn_put(p, plain ? " -> " : ": ");
    sn_put_operand(p, sn_whole(shown));
  }
  if (sn_literal(m, function, 0)) {
    sn_put(p, ", ");
    sn_put_operands(p, function, (char[]){SN_KIND_FUNCTION_CONTROL, '\0'});
  }
  sn_put_suffix(p, function);
  open_brace(p);
}

static void print_function(struct sn_printer *p, sn_value function) {
  const struct sn_module *m = p->m;
  sn_put(p, "\n");
  print_function_head(p, function);
  bool in_head = true;
  sn_for_instrs (m, v, sn_locals(m, function)) {
    in_head &= sn_op(m, v) == SN_OP_FUNCTION_PARAMETER;
    if (!in_head)
      print_statement(p, v);
  }
  sn_for_blocks (m, block, function) {
    print_braces_before(p, block);
    sn_for_instrs (m, v, block) {
      if (!is_implied(m, v))
        print_statement(p, v);
    }
  }
  p->depth = 1;
  close_brace(p);
}

static void print_list(struct sn_printer *p, sn_block list) {
  sn_put(p, sn_first_instr(p->m, list) ? "\n" : "");
  sn_for_instrs (p->m, v, list)
    print_statement(p, v);
}

void sn_print_module(struct sn_module *m, struct sn_text *out) {
  size_t mark = m->env->scratch.top;
  struct sn_printer p = {.m = m, .out = out};
  p.values = sn_scratch_zeroed(m->env, struct sn_printed, m->num_values);
  sn_name_values(&p);
  sn_text_printf(out, SN_TEXT_MAGIC " %d spirv %u.%u", SN_TEXT_VERSION,
                 m->spirv_version >> 16 & 0xff, m->spirv_version >> 8 & 0xff);
  print_list(&p, m->preamble);
  print_list(&p, m->globals);
  sn_for_functions (m, function)
    print_function(&p, function);
  sn_put(&p, "\n");
  sn_arena_drop_to(&m->env->scratch, mark);
}
