// Reads operands as the signature says, and the notes and location that follow them.
#include "compiler/ir/text_parser.h"

// Bounds the recursion. The printer nests less deeply, and `let` lines reach any depth.
enum { MAX_NESTING = 64 };

static void index_word(struct sn_parser *p, struct sn_span_map *map, const char *word,
                       sn_opcode op) {
  *sn_span_map_at(p->m->env, map, (struct sn_span){word, strlen(word)}) = op;
}

void sn_index_operations(struct sn_parser *p) {
  for (sn_opcode op = SN_OP_NONE; op < SN_OP_COUNT; op++) {
    if (sn_op_result(op) == SN_RESULT_TYPE)
      index_word(p, &p->type_words, sn_type_word(op), op);
    else if (op != SN_OP_DELETED && op != SN_OP_PHI_SOURCES && op != SN_OP_CASE)
      index_word(p, &p->operations, sn_op_name(op), op);
  }
}

static sn_opcode peek_word(struct sn_parser *p, struct sn_span_map *map) {
  struct sn_span word = p->lexer.text;
  if (p->lexer.kind != SN_TOKEN_WORD)
    return SN_OP_NONE;
  size_t i = 0;
  while (i < word.size && word.start[i] == sn_lower(word.start[i]))
    i++;
  if (i < word.size) {
    char *lower = sn_scratch(p->m->env, char, word.size);
    for (i = 0; i < word.size; i++)
      lower[i] = sn_lower(word.start[i]);
    word.start = lower;
  }
  return *sn_span_map_at(p->m->env, map, word);
}

sn_opcode sn_peek_operation(struct sn_parser *p) {
  return peek_word(p, &p->operations);
}

bool sn_at_operand(const struct sn_parser *p) {
  int kind = p->lexer.kind;
  return kind == SN_TOKEN_WORD || kind == SN_TOKEN_IDENTIFIER || kind == SN_TOKEN_STRING;
}

// ---- Numbers ----

static uint64_t take_number(struct sn_parser *p, struct sn_span digits, sn_shape shape) {
  uint64_t bits;
  if (p->lexer.kind != SN_TOKEN_WORD || !sn_read_number(digits, shape, &bits)) {
    if (sn_shape_is_bool(shape))
      sn_fail_expected(&p->lexer, "`true` or `false`");
    if (p->lexer.kind != SN_TOKEN_WORD)
      sn_fail_expected(&p->lexer, "a number");
    char base = sn_shape_is_float(shape) ? 'f' : sn_shape_base(shape) == SN_BASE_SINT ? 'i' : 'u';
    sn_parse_fail(p, "`%.*s` is not a number that %c%u holds", SN_SPAN_ARGS(p->lexer.text), base,
                  sn_shape_bits(shape));
  }
  sn_advance(&p->lexer);
  return bits;
}

uint64_t sn_parse_number(struct sn_parser *p, sn_shape shape) {
  struct sn_span digits = p->lexer.text;
  if (sn_shape_base(shape) == SN_BASE_UINT)
    sn_number_shape(&digits); // allows a `u`
  return take_number(p, digits, shape);
}

static void parse_literal(struct sn_parser *p) {
  uint32_t word = (uint32_t)sn_parse_number(p, SN_SHAPE_U32);
  sn_push(p->m->env, &p->literals, word);
}

// After `f32x3(`: one number for each component, or one for all.
static sn_value parse_components(struct sn_parser *p, sn_shape shape) {
  uint64_t bits[SN_MAX_COMPONENTS];
  bits[0] = sn_parse_number(p, shape);
  bool splat = p->lexer.kind != ',';
  for (uint32_t i = 1; i < sn_shape_components(shape); i++) {
    if (!splat)
      sn_expect(&p->lexer, ',');
    bits[i] = splat ? bits[0] : sn_parse_number(p, shape);
  }
  sn_expect(&p->lexer, ')');
  return sn_constant(p->m, shape, bits);
}

// ---- Sources ----

// Without the brackets there are no operands, which the signature must allow.
static void parse_bracketed(struct sn_parser *p, const char *owner, const char *signature,
                            const char brackets[2]) {
  if (sn_accept(&p->lexer, brackets[0])) {
    sn_parse_operands(p, owner, signature);
    sn_expect(&p->lexer, brackets[1]);
  } else if (*signature && !strchr("?*+", *signature)) {
    sn_parse_fail(p, "%s needs its operands, in %c%c", owner, brackets[0], brackets[1]);
  }
}

struct sn_form sn_parse_type_form(struct sn_parser *p) {
  struct sn_form form = sn_begin_form(p, peek_word(p, &p->type_words));
  if (!form.op)
    sn_fail_expected(&p->lexer, "a kind of type, such as `struct` or `array`");
  sn_advance(&p->lexer);
  parse_bracketed(p, sn_type_word(form.op), sn_text_signature(form.op), "<>");
  return form;
}

static struct sn_text_operand parse_interned(struct sn_parser *p) {
  sn_opcode type_op = peek_word(p, &p->type_words);
  if (type_op && !sn_op_is_interned(type_op))
    sn_parse_fail(p, "each %s is a type of its own: give it a `type` line", sn_type_word(type_op));
  if (type_op) {
    struct sn_form form = sn_parse_type_form(p);
    return sn_end_interned(p, &form);
  }
  struct sn_form form = sn_begin_form(p, sn_peek_operation(p));
  if (!sn_op_is_interned(form.op))
    sn_fail_expected(&p->lexer, "a value, a constant or a type");
  sn_advance(&p->lexer);
  if (sn_op_result(form.op) == SN_RESULT_VALUE) {
    sn_expect(&p->lexer, '<');
    form.type = sn_parse_type(p);
    sn_expect(&p->lexer, '>');
  }
  parse_bracketed(p, sn_op_name(form.op), sn_text_signature(form.op), "()");
  return sn_end_interned(p, &form);
}

static struct sn_text_operand parse_whole(struct sn_parser *p) {
  struct sn_span word = p->lexer.text;
  if (p->lexer.kind == SN_TOKEN_IDENTIFIER) {
    struct sn_text_operand operand = sn_use_identifier(p, word);
    sn_advance(&p->lexer);
    return operand;
  }
  if (sn_accept_word(&p->lexer, "none"))
    return (struct sn_text_operand){0};
  sn_shape shape = sn_number_shape(&word);
  if (shape)
    return (struct sn_text_operand){.value = sn_scalar(p->m, shape, take_number(p, word, shape))};
  shape = sn_shape_named(word);
  if (!shape)
    return parse_interned(p);
  sn_advance(&p->lexer);
  bool is_constant = sn_accept(&p->lexer, '(');
  return (struct sn_text_operand){.value = is_constant ? parse_components(p, shape)
                                                       : sn_shape_type(p->m, shape)};
}

static uint32_t parse_swizzle(struct sn_parser *p) {
  static const char letters[] = "xyzw";
  struct sn_span word = p->lexer.text;
  uint32_t lanes = 0;
  bool valid = p->lexer.kind == SN_TOKEN_WORD && word.size <= SN_MAX_COMPONENTS;
  for (size_t i = 0; valid && i < word.size; i++) {
    const char *letter = strchr(letters, sn_lower(word.start[i]));
    valid = letter;
    lanes |= letter ? (uint32_t)(letter - letters) << 2 * i : 0;
  }
  if (!valid)
    sn_fail_expected(&p->lexer, "a swizzle of up to four of x, y, z and w");
  sn_advance(&p->lexer);
  return sn_make_swizzle(lanes, word.size);
}

static struct sn_text_operand parse_nested(struct sn_parser *p) {
  if (++p->nesting > MAX_NESTING) {
    sn_fail(p->m->env, SINTER_ERROR_LIMIT, "line %u: operands nest more than %d deep; use `let`",
            p->lexer.line, MAX_NESTING);
  }
  struct sn_text_operand operand = parse_whole(p);
  p->nesting--;
  return operand;
}

struct sn_text_operand sn_parse_operand(struct sn_parser *p) {
  struct sn_text_operand operand = parse_nested(p);
  if (sn_accept(&p->lexer, '.'))
    operand.swizzle = parse_swizzle(p);
  return operand;
}

struct sn_text_operand sn_parse_type(struct sn_parser *p) {
  return parse_nested(p);
}

// ---- Enumerants ----

static const char *describe_kind(char kind) {
  if (kind == 'D')
    return "a flag, a name or a decoration";
  return kind == 'S' ? "a storage class" : "one of this operand's enumerants";
}

static uint32_t parse_enumerant(struct sn_parser *p, char kind) {
  const struct sn_enumerant *known = sn_text_enumerant_named(kind, p->lexer.text);
  uint64_t value = known ? known->value : 0;
  if (!known && !sn_read_number(p->lexer.text, SN_SHAPE_U32, &value))
    sn_fail_expected(&p->lexer, describe_kind(kind));
  if (!known && sn_text_kind_is_mask(kind) && value & (value - 1))
    sn_parse_fail(p, "write each bit of a mask by itself, with `|` between them");
  known = sn_text_enumerant(kind, (uint32_t)value);
  sn_advance(&p->lexer);
  parse_bracketed(p, known ? known->name : "the enumerant", known ? known->parameters : "+", "()");
  return (uint32_t)value;
}

// The word stands before the parameters, so its place is kept while they are read.
static void parse_enumerants(struct sn_parser *p, char kind) {
  uint32_t place = p->literals.count;
  sn_push(p->m->env, &p->literals, 0);
  uint32_t word = parse_enumerant(p, kind);
  while (sn_text_kind_is_mask(kind) && sn_accept(&p->lexer, '|')) {
    uint32_t bit = parse_enumerant(p, kind);
    if (bit <= word)
      sn_parse_fail(p, "a mask lists each bit once, from the lowest up");
    word |= bit;
  }
  p->literals.items[place] = word;
}

static void parse_one(struct sn_parser *p, char kind) {
  if (kind == 'i' || kind == '*') {
    struct sn_text_operand src = sn_parse_operand(p);
    sn_push(p->m->env, &p->srcs, src);
  } else if (kind == 'l' || kind == '+') {
    parse_literal(p);
  } else if (kind == 's') {
    sn_take_string(&p->lexer, &p->literals);
  } else {
    parse_enumerants(p, kind);
  }
}

void sn_parse_operands(struct sn_parser *p, const char *owner, const char *signature) {
  bool optional = false;
  bool more = sn_at_operand(p);
  while (*signature) {
    optional |= *signature == '?';
    signature += *signature == '?';
    bool repeats = *signature == '*' || *signature == '+';
    if (!more && (optional || repeats))
      return;
    if (!more && sn_at_operand(p))
      sn_fail_expected(&p->lexer, "`,`");
    if (!more)
      sn_parse_fail(p, "%s has too few operands", owner);
    parse_one(p, *signature);
    more = sn_accept(&p->lexer, ',');
    signature += !repeats;
  }
  if (more)
    sn_parse_fail(p, "%s has too many operands", owner);
}

// ---- Suffixes ----

static uint32_t accept_flag(struct sn_parser *p) {
  for (uint32_t flag = 1; flag & SN_SEMANTIC_FLAGS; flag <<= 1) {
    if (sn_accept_word(&p->lexer, sn_flag_word(flag)))
      return flag;
  }
  return 0;
}

// `"name"`, `Decoration(1)`, either of them after `member:`, or `operation(operands)`.
static struct sn_form parse_note(struct sn_parser *p) {
  struct sn_form form = sn_begin_form(p, sn_peek_operation(p));
  if (sn_op_is(form.op, SN_NOTE)) {
    sn_advance(&p->lexer);
    parse_bracketed(p, sn_op_name(form.op), sn_text_signature(form.op), "()");
    return form;
  }
  struct sn_lexer ahead = p->lexer;
  bool of_member = sn_accept(&ahead, SN_TOKEN_WORD) && ahead.kind == ':';
  if (of_member) {
    parse_literal(p);
    sn_advance(&p->lexer);
  }
  bool is_name = p->lexer.kind == SN_TOKEN_STRING;
  if (is_name)
    form.op = of_member ? SN_OP_MEMBER_NAME : SN_OP_NAME;
  else
    form.op = of_member ? SN_OP_MEMBER_DECORATE : SN_OP_DECORATE;
  parse_one(p, is_name ? 's' : 'D');
  return form;
}

void sn_parse_notes(struct sn_parser *p, struct sn_text_operand target) {
  struct sn_module *m = p->m;
  if (!sn_accept(&p->lexer, '['))
    return;
  bool interned = target.symbol || sn_is_interned(m, target.value);
  do {
    uint32_t flag = accept_flag(p);
    struct sn_form note = flag ? sn_begin_form(p, SN_OP_NONE) : parse_note(p);
    if (interned && note.op != SN_OP_NAME && note.op != SN_OP_MEMBER_NAME)
      sn_parse_fail(p, "a `let` takes only names; a decorated value needs a statement of its own");
    if (flag)
      sn_set_flags(m, target.value, sn_flags(m, target.value) | flag);
    else
      sn_end_note(p, &note, target);
  } while (sn_accept(&p->lexer, ','));
  sn_expect(&p->lexer, ']');
}

struct sn_text_operand sn_parse_location(struct sn_parser *p) {
  if (!sn_accept(&p->lexer, '@'))
    return (struct sn_text_operand){0};
  struct sn_text_operand first = parse_nested(p);
  if (!sn_accept(&p->lexer, ':'))
    return first;
  struct sn_form form = sn_begin_form(p, SN_OP_LINE);
  sn_push(p->m->env, &p->srcs, first);
  parse_literal(p);
  sn_expect(&p->lexer, ':');
  parse_literal(p);
  struct sn_text_operand line = sn_end_interned(p, &form);
  form = sn_begin_form(p, SN_OP_LOCATION);
  for (int i = 0; i < 3; i++)
    sn_push(p->m->env, &p->srcs, i ? (struct sn_text_operand){0} : line);
  return sn_end_interned(p, &form);
}
