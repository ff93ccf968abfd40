// Reads statements, regions and the module. Open regions lie on a stack in scratch memory, so
// nesting costs no recursion.
#include "compiler/ir/limits.h"
#include "compiler/ir/text.h"
#include "compiler/ir/text_parser.h"

// An open region, the function included.
struct frame {
  sn_region region;
  struct sn_enclosing enclosing;
  bool in_second_arm;
  uint32_t line;
  // The fallthroughs that wait for a switch's next case: a chain of indices, each plus one.
  uint32_t first_waiting;
  uint32_t last_waiting;
};

struct fallthrough {
  sn_block block;
  struct sn_text_operand location;
  uint32_t line;
  uint32_t next;
};

struct frames SN_VECTOR(struct frame);
struct fallthroughs SN_VECTOR(struct fallthrough);

struct reader {
  struct sn_parser parser;
  struct frames frames;
  struct fallthroughs fallthroughs;
  struct sn_span_map labels; // to regions
  struct sn_words depths;    // by value index: a region's place on the stack, plus one
  sn_block block;            // none outside functions, and between a switch's cases
  bool block_ended;
};

// What stands before `=`.
struct result {
  struct sn_span name; // empty if there is none
  bool has_type;
  struct sn_text_operand type;
  uint32_t line;
};

static struct sn_span take_identifier(struct sn_parser *p) {
  struct sn_span name = p->lexer.text;
  if (!sn_accept(&p->lexer, SN_TOKEN_IDENTIFIER))
    sn_fail_expected(&p->lexer, "an identifier, such as %x");
  return name;
}

static void parse_suffix(struct sn_parser *p, sn_value v) {
  sn_parse_notes(p, (struct sn_text_operand){.value = v});
  sn_give_location(p, v, sn_parse_location(p));
}

static void end_statement(struct sn_parser *p) {
  int kind = p->lexer.kind;
  if (kind != SN_TOKEN_NEWLINE && kind != SN_TOKEN_END && kind != '}')
    sn_fail_expected(&p->lexer, "the end of the line");
}

// ---- Regions ----

static void enter_block(struct reader *r, sn_block block) {
  r->block = block;
  r->block_ended = false;
}

static void open_region(struct reader *r, sn_region region) {
  struct sn_module *m = r->parser.m;
  struct frame frame = {.region = region, .line = r->parser.lexer.line};
  if (r->frames.count == SN_MAX_NESTING) {
    sn_fail(m->env, SINTER_ERROR_LIMIT, "line %u: control flow nests deeper than %d", frame.line,
            SN_MAX_NESTING);
  }
  if (r->frames.count)
    frame.enclosing = sn_enclose(m, sn_top(&r->frames)->enclosing, region);
  sn_push(m->env, &r->frames, frame);
  *sn_entry(m->env, &r->depths, sn_index(m, region)) = r->frames.count;
  sn_expect(&r->parser.lexer, '{');
}

// Null once the region is closed.
static struct frame *frame_of(struct reader *r, sn_region region) {
  uint32_t depth = *sn_entry(r->parser.m->env, &r->depths, sn_index(r->parser.m, region));
  return depth ? &r->frames.items[depth - 1] : NULL;
}

static void parse_opener(struct reader *r, sn_opcode op, struct sn_span label) {
  struct sn_parser *p = &r->parser;
  struct sn_form form = sn_begin_form(p, op);
  sn_advance(&p->lexer);
  sn_parse_operands(p, sn_op_name(op), sn_text_signature(op));
  struct sn_expr expr = sn_form_expr(p, &form);
  sn_region region = sn_add_region(p->m, r->block, SN_NO_VALUE, &expr);
  sn_end_instr(p, &form, region);
  parse_suffix(p, region);
  if (label.size) {
    uint32_t *labelled = sn_span_map_at(p->m->env, &r->labels, label);
    if (*labelled && frame_of(r, *labelled))
      sn_parse_fail(p, "%.*s already labels a region around this one", SN_SPAN_ARGS(label));
    *labelled = region;
  }
  open_region(r, region);
  enter_block(r, op == SN_OP_SWITCH ? SN_NO_BLOCK : sn_first_arm(p->m, region));
}

static void parse_case(struct reader *r) {
  struct sn_parser *p = &r->parser;
  struct sn_module *m = p->m;
  struct frame *frame = sn_top(&r->frames);
  bool is_default = sn_accept_word(&p->lexer, "default");
  if (!is_default && !sn_accept_word(&p->lexer, "case"))
    sn_fail_expected(&p->lexer, "`case` or `default`");
  sn_shape shape = sn_shape_of(m, sn_src_value(m, frame->region, 0));
  struct case_values SN_VECTOR(uint64_t) values = {0};
  for (bool more = sn_at_operand(p); more; more = sn_accept(&p->lexer, ',')) {
    uint64_t value =
        sn_parse_number(p, sn_shape_is_int(shape) ? shape : SN_SHAPE(SN_BASE_UINT, 64, 1));
    sn_push(m->env, &values, value);
  }
  enter_block(r, sn_add_case(m, frame->region));
  sn_set_case(m, r->block, is_default, values.items, values.count);
  for (uint32_t i = frame->first_waiting; i; i = r->fallthroughs.items[i - 1].next) {
    const struct fallthrough *waiting = &r->fallthroughs.items[i - 1];
    sn_give_location(p, sn_add_jump(m, waiting->block, SN_OP_FALLTHROUGH, frame->region),
                     waiting->location);
  }
  frame->first_waiting = frame->last_waiting = 0;
  sn_expect(&p->lexer, '{');
}

static sn_value append_bare(struct sn_module *m, sn_block block, sn_opcode op) {
  sn_value v = sn_create(m, &(struct sn_expr){.op = op});
  sn_insert(m, v, block, SN_NO_VALUE);
  return v;
}

static sn_value add_plain_end(struct reader *r) {
  struct sn_module *m = r->parser.m;
  const struct frame *frame = sn_top(&r->frames);
  sn_opcode op = sn_plain_end(sn_op(m, frame->region), frame->in_second_arm);
  r->block_ended = true;
  return op == SN_OP_RETURN ? append_bare(m, r->block, op)
                            : sn_add_jump(m, r->block, op, frame->region);
}

static void end_arm(struct reader *r) {
  struct sn_module *m = r->parser.m;
  if (r->block_ended)
    return;
  if (sn_is_dead_block(m, r->block) && !sn_first_instr(m, r->block))
    append_bare(m, r->block, SN_OP_UNREACHABLE);
  else
    add_plain_end(r);
}

static void close_region(struct reader *r) {
  struct sn_parser *p = &r->parser;
  struct frame frame = sn_pop(&r->frames);
  if (frame.first_waiting) {
    sn_fail_at(&p->lexer, r->fallthroughs.items[frame.first_waiting - 1].line,
               "the last case has none to fall through to");
  }
  r->depths.items[sn_index(p->m, frame.region)] = 0;
  enter_block(r, r->frames.count ? sn_merge_block(p->m, frame.region) : SN_NO_BLOCK);
  if (!r->frames.count) {
    p->function = SN_NO_VALUE;
    r->labels = (struct sn_span_map){0};
  }
  end_statement(p);
}

static void parse_closing_brace(struct reader *r) {
  struct sn_parser *p = &r->parser;
  struct frame *frame = sn_top(&r->frames);
  sn_opcode op = sn_op(p->m, frame->region);
  sn_advance(&p->lexer);
  if (r->block)
    end_arm(r);
  if (r->block && op == SN_OP_SWITCH) {
    enter_block(r, SN_NO_BLOCK);
    return;
  }
  if ((op == SN_OP_IF || op == SN_OP_LOOP) && !frame->in_second_arm) {
    frame->in_second_arm = true;
    enter_block(r, sn_second_arm(p->m, frame->region));
    if (sn_accept_word(&p->lexer, op == SN_OP_IF ? "else" : "continue")) {
      sn_expect(&p->lexer, '{');
      return;
    }
    end_arm(r);
  }
  close_region(r);
}

// ---- Jumps ----

static sn_region parse_jump_region(struct reader *r, sn_opcode op) {
  struct sn_parser *p = &r->parser;
  sn_opcode needed = op == SN_OP_FALLTHROUGH ? SN_OP_SWITCH : SN_OP_LOOP;
  struct sn_span label = p->lexer.text;
  if (p->lexer.kind != SN_TOKEN_LABEL) {
    sn_region region = sn_implied_region(sn_top(&r->frames)->enclosing, op);
    if (!region) {
      sn_parse_fail(p, "%s needs a %s around it", sn_op_name(op),
                    op == SN_OP_BREAK ? "label, or a loop or switch" : sn_op_name(needed));
    }
    return region;
  }
  sn_region region = *sn_span_map_at(p->m->env, &r->labels, label);
  if (!region || (op == SN_OP_FALLTHROUGH && !frame_of(r, region)))
    sn_parse_fail(p, "%.*s labels no region around this jump", SN_SPAN_ARGS(label));
  if (op != SN_OP_BREAK && sn_op(p->m, region) != needed)
    sn_parse_fail(p, "%s must name a %s", sn_op_name(op), sn_op_name(needed));
  sn_advance(&p->lexer);
  return region;
}

static void parse_jump(struct reader *r, sn_opcode op) {
  struct sn_parser *p = &r->parser;
  uint32_t line = p->lexer.line;
  sn_advance(&p->lexer);
  sn_region region = parse_jump_region(r, op);
  r->block_ended = true;
  if (op != SN_OP_FALLTHROUGH) {
    parse_suffix(p, sn_add_jump(p->m, r->block, op, region));
    return;
  }
  struct fallthrough waiting = {r->block, sn_parse_location(p), line, 0};
  sn_push(p->m->env, &r->fallthroughs, waiting);
  struct frame *frame = frame_of(r, region);
  uint32_t last = frame->last_waiting;
  frame->last_waiting = r->fallthroughs.count;
  *(last ? &r->fallthroughs.items[last - 1].next : &frame->first_waiting) = frame->last_waiting;
}

// ---- Instructions ----

// The variables that open a function are its locals.
static sn_block list_for(const struct reader *r, sn_opcode op) {
  const struct sn_module *m = r->parser.m;
  sn_value function = r->parser.function;
  if (!function)
    return sn_op_is(op, SN_PREAMBLE) ? m->preamble : m->globals;
  bool declares =
      op == SN_OP_VARIABLE || op == SN_OP_UNTYPED_VARIABLE_KHR || op == SN_OP_FUNCTION_PARAMETER;
  bool at_start = r->block == sn_entry_block(m, function) && !sn_first_instr(m, r->block);
  return declares && at_start ? sn_locals(m, function) : r->block;
}

static void place(struct reader *r, const struct sn_form *form, const struct result *result) {
  struct sn_parser *p = &r->parser;
  struct sn_module *m = p->m;
  struct sn_expr expr = sn_form_expr(p, form);
  if (sn_op_result(form->op) == SN_RESULT_VALUE && !result->has_type) {
    expr.type = result->name.size ? sn_infer_type(m, &expr) : sn_void_type(m);
    if (!expr.type) {
      sn_fail_at(&p->lexer, form->line, "%s needs its type written out: `%.*s: TYPE =`",
                 sn_op_name(form->op), SN_SPAN_ARGS(result->name));
    }
  }
  sn_value v;
  if (form->op == SN_OP_PHI) {
    v = sn_add_phi(m, r->block, SN_NO_VALUE, expr.type);
  } else {
    v = sn_create(m, &expr);
    sn_insert(m, v, list_for(r, form->op), SN_NO_VALUE);
  }
  if (sn_is_type(m, v))
    sn_instr_node(m, v)->shape = sn_derive_shape(m, v);
  sn_end_instr(p, form, v);
  if (result->name.size)
    sn_define_identifier(p, result->name, result->line, v);
  parse_suffix(p, v);
  r->block_ended = sn_op_is(form->op, SN_TERMINATOR);
}

static void parse_instruction(struct reader *r, sn_opcode op, const struct result *result) {
  struct sn_parser *p = &r->parser;
  struct sn_form form = sn_begin_form(p, op);
  form.type = result->type;
  sn_advance(&p->lexer);
  if (sn_holds_number(p->m, op, form.type.value)) {
    sn_shape shape = sn_shape_of(p->m, form.type.value);
    uint64_t bits = sn_parse_number(p, shape);
    for (uint32_t shift = 0; shift < sn_shape_bits(shape); shift += 32)
      sn_push(p->m->env, &p->literals, (uint32_t)(bits >> shift));
  } else if (op == SN_OP_VARIABLE && !sn_at_operand(p)) {
    uint32_t storage_class = sn_operand_storage_class(p, form.type);
    sn_push(p->m->env, &p->literals, storage_class);
  } else {
    sn_parse_operands(p, sn_op_name(op), sn_text_signature(op));
  }
  place(r, &form, result);
}

static struct result parse_result(struct sn_parser *p) {
  struct result result = {.line = p->lexer.line};
  result.name = take_identifier(p);
  result.has_type = sn_accept(&p->lexer, ':');
  if (result.has_type)
    result.type = sn_parse_type(p);
  return result;
}

static sn_opcode peek_statement(struct reader *r, const struct result *result) {
  struct sn_parser *p = &r->parser;
  sn_opcode op = sn_peek_operation(p);
  if (sn_span_is(p->lexer.text, "else"))
    sn_parse_fail(p, "`else` belongs on the line of the `}` that ends an if's first arm");
  if (!op || op == SN_OP_FUNCTION || sn_op_is(op, SN_NOTE))
    sn_fail_expected(&p->lexer, "an operation");
  if (!p->function && (op == SN_OP_PHI || sn_op_is(op, SN_TERMINATOR)))
    sn_parse_fail(p, "%s must be inside a function", sn_op_name(op));
  if (result->name.size && (sn_op_result(op) == SN_RESULT_NONE || sn_op_is(op, SN_OPENS_REGION)))
    sn_parse_fail(p, "%s has no result", sn_op_name(op));
  if (result->has_type && sn_op_result(op) != SN_RESULT_VALUE)
    sn_parse_fail(p, "%s has no type", sn_op_name(op));
  return op;
}

// Returns false if the statement opened a region.
static bool parse_operation(struct reader *r) {
  struct sn_parser *p = &r->parser;
  struct sn_span label = {0};
  struct result result = {0};
  if (p->lexer.kind == SN_TOKEN_LABEL) {
    label = p->lexer.text;
    sn_advance(&p->lexer);
    sn_expect(&p->lexer, ':');
  } else if (p->lexer.kind == SN_TOKEN_IDENTIFIER) {
    result = parse_result(p);
    sn_expect(&p->lexer, '=');
  }
  sn_opcode op = peek_statement(r, &result);
  if (sn_op_is(op, SN_OPENS_REGION))
    parse_opener(r, op, label);
  else if (label.size)
    sn_fail_expected(&p->lexer, "`if`, `loop`, `switch` or `scope` after a label");
  else if (sn_op_is(op, SN_JUMP))
    parse_jump(r, op);
  else
    parse_instruction(r, op, &result);
  return !sn_op_is(op, SN_OPENS_REGION);
}

// ---- Declarations ----

static void parse_let(struct sn_parser *p) {
  uint32_t line = p->lexer.line;
  struct sn_span name = take_identifier(p);
  sn_expect(&p->lexer, '=');
  if (p->lexer.kind != SN_TOKEN_WORD || sn_span_is(p->lexer.text, "none"))
    sn_fail_expected(&p->lexer, "a constant or a type");
  struct sn_text_operand operand = sn_parse_type(p);
  sn_define_let(p, name, line, operand);
  sn_parse_notes(p, operand);
}

static void parse_type_declaration(struct reader *r) {
  struct sn_parser *p = &r->parser;
  struct result result = {.line = p->lexer.line};
  result.name = take_identifier(p);
  sn_expect(&p->lexer, '=');
  struct sn_form form = sn_parse_type_form(p);
  place(r, &form, &result);
}

// Pushes each parameter's type.
static void parse_parameters(struct reader *r) {
  struct sn_parser *p = &r->parser;
  sn_expect(&p->lexer, '(');
  for (bool more = p->lexer.kind != ')'; more; more = sn_accept(&p->lexer, ',')) {
    struct result result = parse_result(p);
    if (!result.has_type)
      sn_fail_expected(&p->lexer, "`:` and the parameter's type");
    sn_push(p->m->env, &p->srcs, result.type);
    struct sn_form form = sn_begin_form(p, SN_OP_FUNCTION_PARAMETER);
    form.type = result.type;
    place(r, &form, &result);
  }
  sn_expect(&p->lexer, ')');
}

static void parse_function_head(struct reader *r) {
  struct sn_parser *p = &r->parser;
  struct sn_module *m = p->m;
  uint32_t line = p->lexer.line;
  sn_value function = sn_add_function(m, SN_NO_VALUE, 0);
  sn_define_identifier(p, take_identifier(p), line, function);
  p->function = function;
  enter_block(r, sn_entry_block(m, function));

  struct sn_form form = sn_begin_form(p, SN_OP_TYPE_FUNCTION);
  sn_push(m->env, &p->srcs, (struct sn_text_operand){.value = sn_void_type(m)});
  parse_parameters(r);
  if (sn_accept(&p->lexer, SN_TOKEN_ARROW)) {
    struct sn_text_operand result = sn_parse_type(p);
    p->srcs.items[form.first_src] = result;
  }
  struct sn_text_operand type = sn_end_interned(p, &form);
  sn_give_type(p, function, sn_accept(&p->lexer, ':') ? sn_parse_type(p) : type);

  if (sn_accept(&p->lexer, ',')) {
    sn_parse_operands(p, "function", (char[]){SN_KIND_FUNCTION_CONTROL, '\0'});
    sn_literals(m, function)[0] = p->literals.items[form.first_literal];
    p->literals.count = form.first_literal;
  }
  parse_suffix(p, function);
  open_region(r, function);
}

// ---- The module ----

static void parse_statement(struct reader *r) {
  struct sn_parser *p = &r->parser;
  if (sn_accept_word(&p->lexer, "let"))
    parse_let(p);
  else if (r->block_ended)
    sn_fail_expected(&p->lexer, "`}` after a terminator");
  else if (sn_accept_word(&p->lexer, "type"))
    parse_type_declaration(r);
  else if (p->function && sn_accept_word(&p->lexer, "end"))
    parse_suffix(p, add_plain_end(r));
  else if (!parse_operation(r))
    return;
  end_statement(p);
}

static void parse_header(struct sn_parser *p) {
  sn_advance(&p->lexer);
  uint64_t version;
  if (!sn_read_number(p->lexer.text, SN_SHAPE_U32, &version))
    sn_fail_expected(&p->lexer, "the format's version");
  if (version != SN_TEXT_VERSION) {
    sn_parse_fail(p, "this is version %u of the text form, and only version %d can be read",
                  (uint32_t)version, SN_TEXT_VERSION);
  }
  sn_advance(&p->lexer);
  if (!sn_accept_word(&p->lexer, "spirv"))
    sn_fail_expected(&p->lexer, "`spirv` and its version");
  for (uint32_t minor = 0; minor <= 6; minor++) {
    if (sn_accept_word(&p->lexer, (char[]){'1', '.', (char)('0' + minor), '\0'})) {
      p->m->spirv_version = SN_SPIRV_VERSION(1, minor);
      end_statement(p);
      return;
    }
  }
  sn_fail_expected(&p->lexer, "a SPIR-V version from 1.0 to 1.6");
}

void sn_parse_module(struct sn_module *m, const char *text, size_t size) {
  if (size > (size_t)SN_MAX_MODULE_MIB << 20)
    sn_fail(m->env, SINTER_ERROR_LIMIT, "the text is larger than %d MiB", SN_MAX_MODULE_MIB);
  size_t mark = m->env->scratch.top;
  struct reader r = {.parser.m = m};
  struct sn_parser *p = &r.parser;
  if (!sn_lexer_start(&p->lexer, m->env, text, size)) {
    sn_fail_at(&p->lexer, p->lexer.next_line, "expected a header, such as `%s %d spirv 1.0`",
               SN_TEXT_MAGIC, SN_TEXT_VERSION);
  }
  parse_header(p);
  sn_index_operations(p);
  while (p->lexer.kind != SN_TOKEN_END) {
    if (sn_accept(&p->lexer, SN_TOKEN_NEWLINE))
      continue;
    if (!p->function && sn_accept_word(&p->lexer, "function"))
      parse_function_head(&r);
    else if (p->function && p->lexer.kind == '}')
      parse_closing_brace(&r);
    else if (p->function && !r.block)
      parse_case(&r);
    else
      parse_statement(&r);
  }
  if (r.frames.count) {
    sn_fail_at(&p->lexer, sn_top(&r.frames)->line, "the text ends before the `}` of this %s",
               sn_op_name(sn_op(m, sn_top(&r.frames)->region)));
  }
  sn_link(p);
  sn_arena_drop_to(&m->env->scratch, mark);
}
