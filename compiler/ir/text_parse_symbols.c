// Identifiers and forward references.
#include "compiler/ir/text_parser.h"

struct sn_symbol {
  struct sn_span name; // empty for an interned value that waits for its sources
  sn_value value;
  sn_value function; // that defined it, if it is local
  sn_value hidden;   // an earlier function's value of this name, which serves if no other comes
  uint32_t alias;    // a `let` of a value that is still to be made: that value's symbol
  uint32_t late;     // of a value that is still to be made: its late form, plus one
  uint32_t line;     // of its definition, or until then of its first use
  bool defined;
};

enum patch_kind { PATCH_TYPE, PATCH_LOCATION, PATCH_SOURCE, PATCH_PHI };

struct sn_patch {
  enum patch_kind kind;
  sn_value target;
  uint32_t slot; // for PATCH_PHI, how many sources the text gave
  uint32_t line;
  struct sn_text_operand operand;
};

// An interned value that waits for its operands, or a name that waits for such a value.
struct sn_late_form {
  struct sn_expr expr;
  struct sn_text_operand type;
  const struct sn_text_operand *srcs;
  uint32_t symbol;
  uint32_t line;
};

static uint32_t add_symbol(struct sn_parser *p, struct sn_symbol symbol) {
  if (!p->symbols.count)
    sn_push(p->m->env, &p->symbols, (struct sn_symbol){.defined = true});
  sn_push(p->m->env, &p->symbols, symbol);
  return p->symbols.count - 1;
}

static uint32_t find_symbol(struct sn_parser *p, struct sn_span name) {
  uint32_t *entry = sn_span_map_at(p->m->env, &p->identifiers, name);
  struct sn_symbol old = *entry ? p->symbols.items[*entry] : (struct sn_symbol){0};
  if (!*entry || (old.function && old.function != p->function))
    *entry = add_symbol(p, (struct sn_symbol){name, .hidden = old.value, .line = p->lexer.line});
  return *entry;
}

struct sn_text_operand sn_use_identifier(struct sn_parser *p, struct sn_span name) {
  uint32_t index = find_symbol(p, name);
  const struct sn_symbol *symbol = &p->symbols.items[index];
  if (symbol->value)
    return (struct sn_text_operand){.value = symbol->value};
  return (struct sn_text_operand){.symbol = symbol->alias ? symbol->alias : index};
}

// `$sum'2` is named "sum".
static void add_name_note(struct sn_parser *p, struct sn_span name, struct sn_text_operand target) {
  struct sn_form note = sn_begin_form(p, SN_OP_NAME);
  sn_push(p->m->env, &p->literals, 0);
  for (size_t i = 0; i + 1 < name.size && name.start[i + 1] != '\''; i++) {
    *sn_top(&p->literals) |= (uint32_t)name.start[i + 1] << i % 4 * 8;
    if (i % 4 == 3)
      sn_push(p->m->env, &p->literals, 0);
  }
  sn_end_note(p, &note, target);
}

static void define(struct sn_parser *p, struct sn_span name, uint32_t line,
                   struct sn_text_operand operand, sn_value function) {
  uint32_t index = find_symbol(p, name);
  struct sn_symbol *symbol = &p->symbols.items[index];
  if (symbol->defined) {
    sn_fail_at(&p->lexer, line, "%.*s is already defined on line %u", SN_SPAN_ARGS(name),
               symbol->line);
  }
  *symbol = (struct sn_symbol){name,         operand.value,  function, .alias = operand.symbol,
                               .line = line, .defined = true};
  if (name.start[0] == '$')
    add_name_note(p, name, operand);
}

void sn_define_identifier(struct sn_parser *p, struct sn_span name, uint32_t line, sn_value v) {
  define(p, name, line, (struct sn_text_operand){.value = v}, p->function);
}

void sn_define_let(struct sn_parser *p, struct sn_span name, uint32_t line,
                   struct sn_text_operand operand) {
  define(p, name, line, operand, SN_NO_VALUE);
}

uint32_t sn_operand_storage_class(const struct sn_parser *p, struct sn_text_operand type) {
  uint32_t late = type.symbol ? p->symbols.items[type.symbol].late : 0;
  if (late && p->late_forms.items[late - 1].expr.op == SN_OP_TYPE_POINTER)
    return p->late_forms.items[late - 1].expr.literals[0];
  if (sn_op(p->m, type.value) != SN_OP_TYPE_POINTER)
    sn_parse_fail(p, "variable needs a pointer type, or its storage class as an operand");
  return sn_storage_class(p->m, type.value);
}

// ---- Forms ----

struct sn_form sn_begin_form(struct sn_parser *p, sn_opcode op) {
  return (struct sn_form){.op = op,
                          .first_src = p->srcs.count,
                          .first_literal = p->literals.count,
                          .line = p->lexer.line};
}

static sn_ref ref_of(const struct sn_module *m, sn_value v, uint32_t swizzle) {
  return v ? sn_swizzled(m, sn_whole(v), swizzle) : SN_NO_REF;
}

struct sn_expr sn_form_expr(struct sn_parser *p, const struct sn_form *form) {
  uint32_t num_literals = p->literals.count - form->first_literal;
  if (SN_MAX(p->srcs.count - form->first_src, num_literals) > SN_MAX_OPERANDS) {
    sn_fail(p->m->env, SINTER_ERROR_LIMIT, "line %u: %s has more than %d operands", form->line,
            sn_op_name(form->op), SN_MAX_OPERANDS);
  }
  p->refs.count = 0;
  for (uint32_t i = form->first_src; i < p->srcs.count; i++)
    sn_push(p->m->env, &p->refs, ref_of(p->m, p->srcs.items[i].value, p->srcs.items[i].swizzle));
  return (struct sn_expr){.op = form->op,
                          .type = form->type.value,
                          .num_srcs = p->refs.count,
                          .num_literals = num_literals,
                          .srcs = p->refs.items,
                          .literals =
                              num_literals ? p->literals.items + form->first_literal : NULL};
}

static void pop_form(struct sn_parser *p, const struct sn_form *form) {
  p->srcs.count = form->first_src;
  p->literals.count = form->first_literal;
}

static void add_patch(struct sn_parser *p, enum patch_kind kind, sn_value target, uint32_t slot,
                      uint32_t line, struct sn_text_operand operand) {
  sn_push(p->m->env, &p->patches, (struct sn_patch){kind, target, slot, line, operand});
}

void sn_give_type(struct sn_parser *p, sn_value v, struct sn_text_operand type) {
  if (type.symbol)
    add_patch(p, PATCH_TYPE, v, 0, p->lexer.line, type);
  else if (type.value)
    sn_set_type(p->m, v, type.value);
}

void sn_give_location(struct sn_parser *p, sn_value v, struct sn_text_operand location) {
  if (location.symbol)
    add_patch(p, PATCH_LOCATION, v, 0, p->lexer.line, location);
  else
    sn_set_location(p->m, v, location.value);
}

// A phi gains its slots as jumps arrive, in layout order, so all its sources wait.
void sn_end_instr(struct sn_parser *p, const struct sn_form *form, sn_value v) {
  uint32_t count = p->srcs.count - form->first_src;
  sn_give_type(p, v, form->type);
  if (form->op == SN_OP_PHI)
    add_patch(p, PATCH_PHI, v, count, form->line, (struct sn_text_operand){0});
  for (uint32_t slot = 0; slot < count; slot++) {
    struct sn_text_operand src = p->srcs.items[form->first_src + slot];
    if (src.symbol || form->op == SN_OP_PHI)
      add_patch(p, PATCH_SOURCE, v, slot, form->line, src);
  }
  pop_form(p, form);
}

static void *copy_of(struct sn_env *env, const void *items, size_t bytes) {
  return bytes ? memcpy(sn_scratch_bytes(env, bytes), items, bytes) : NULL;
}

static void postpone(struct sn_parser *p, const struct sn_form *form, uint32_t symbol) {
  struct sn_env *env = p->m->env;
  struct sn_late_form late = {sn_form_expr(p, form), form->type, NULL, symbol, form->line};
  late.expr.literals = copy_of(env, late.expr.literals, late.expr.num_literals * sizeof(uint32_t));
  if (late.expr.num_srcs)
    late.srcs =
        copy_of(env, p->srcs.items + form->first_src, late.expr.num_srcs * sizeof *late.srcs);
  sn_push(env, &p->late_forms, late);
}

struct sn_text_operand sn_end_interned(struct sn_parser *p, const struct sn_form *form) {
  bool waits = form->type.symbol;
  for (uint32_t i = form->first_src; i < p->srcs.count; i++) {
    waits |= p->srcs.items[i].symbol != 0;
    if (p->srcs.items[i].swizzle)
      sn_fail_at(&p->lexer, form->line, "a source of %s cannot be swizzled", sn_op_name(form->op));
  }
  struct sn_text_operand result = {0};
  if (waits) {
    result.symbol =
        add_symbol(p, (struct sn_symbol){.late = p->late_forms.count + 1, .defined = true});
    postpone(p, form, result.symbol);
  } else {
    struct sn_expr expr = sn_form_expr(p, form);
    result.value = sn_intern(p->m, &expr);
  }
  pop_form(p, form);
  return result;
}

void sn_end_note(struct sn_parser *p, const struct sn_form *form, struct sn_text_operand target) {
  if (target.symbol) {
    postpone(p, form, target.symbol);
    pop_form(p, form);
  } else {
    struct sn_expr expr = sn_form_expr(p, form);
    sn_end_instr(p, form, sn_add_note(p->m, target.value, &expr));
  }
}

// ---- Linking ----

// Late forms are made in the order of the text, so one can use only the `let`s above it. That rules
// out cycles of interned values.
static sn_value resolve(const struct sn_parser *p, struct sn_text_operand operand, uint32_t line) {
  if (!operand.symbol)
    return operand.value;
  const struct sn_symbol *symbol = &p->symbols.items[operand.symbol];
  sn_value value = symbol->alias ? p->symbols.items[symbol->alias].value : symbol->value;
  if (!value) {
    sn_fail_at(&p->lexer, line, "%.*s is needed here, before its `let` on line %u",
               SN_SPAN_ARGS(symbol->name), symbol->line);
  }
  return value;
}

static void make_late_form(struct sn_parser *p, struct sn_late_form *late) {
  sn_value *value = &p->symbols.items[late->symbol].value;
  p->refs.count = 0;
  for (uint32_t i = 0; i < late->expr.num_srcs; i++)
    sn_push(p->m->env, &p->refs, sn_whole(resolve(p, late->srcs[i], late->line)));
  late->expr.srcs = p->refs.items;
  late->expr.type = resolve(p, late->type, late->line);
  if (sn_op_is(late->expr.op, SN_NOTE))
    sn_add_note(p->m, *value, &late->expr);
  else
    *value = sn_intern(p->m, &late->expr);
}

static void apply_patch(struct sn_parser *p, const struct sn_patch *patch) {
  struct sn_module *m = p->m;
  sn_value value = resolve(p, patch->operand, patch->line);
  switch (patch->kind) {
  case PATCH_TYPE:
    sn_set_type(m, patch->target, value);
    break;
  case PATCH_LOCATION:
    sn_set_location(m, patch->target, value);
    break;
  case PATCH_SOURCE:
    sn_set_src(m, patch->target, patch->slot, ref_of(m, value, patch->operand.swizzle));
    if (sn_op(m, patch->target) == SN_OP_TYPE_VECTOR)
      sn_instr_node(m, patch->target)->shape = sn_derive_shape(m, patch->target);
    break;
  case PATCH_PHI:
    if (patch->slot != sn_num_srcs(m, patch->target)) {
      sn_fail_at(&p->lexer, patch->line, "phi needs a source for each predecessor: %u, not %u",
                 sn_num_srcs(m, patch->target), patch->slot);
    }
    break;
  }
}

void sn_link(struct sn_parser *p) {
  for (uint32_t i = 0; i < p->symbols.count; i++) {
    struct sn_symbol *symbol = &p->symbols.items[i];
    if (!symbol->defined && !symbol->hidden)
      sn_fail_at(&p->lexer, symbol->line, "%.*s is not defined", SN_SPAN_ARGS(symbol->name));
    if (!symbol->defined)
      symbol->value = symbol->hidden;
  }
  for (uint32_t i = 0; i < p->late_forms.count; i++)
    make_late_form(p, &p->late_forms.items[i]);
  // Types come first, since whether a swizzle is the whole value depends on them.
  for (int types = 1; types >= 0; types--) {
    for (uint32_t i = 0; i < p->patches.count; i++) {
      if ((p->patches.items[i].kind == PATCH_TYPE) == types)
        apply_patch(p, &p->patches.items[i]);
    }
  }
}
