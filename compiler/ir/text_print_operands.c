// Prints operands, notes and locations. Signatures drive all of it. Operands that an instruction
// has beyond its signature are shown too, since broken IR is what people most need to read.
#include "compiler/ir/text_printer.h"

enum { MAX_INDENT = 24, WRAP_COLUMN = 84, LATE_NOTES_COLUMN = 72 };

static void start_indented_line(struct sn_printer *p, uint32_t extra) {
  sn_put(p, "\n");
  p->line_start = sn_text_size(p->out);
  for (uint32_t i = SN_MIN(p->depth, MAX_INDENT) + extra; i > 0; i--)
    sn_put(p, "  ");
}

void sn_start_line(struct sn_printer *p) {
  start_indented_line(p, 0);
}

// Indentation does not count, or deep code would wrap at every comma.
static bool is_past(const struct sn_printer *p, size_t column) {
  return sn_text_size(p->out) - p->line_start > column + 2 * SN_MIN(p->depth, MAX_INDENT);
}

void sn_put_comma(struct sn_printer *p) {
  sn_put(p, ",");
  if (!p->nesting && is_past(p, WRAP_COLUMN))
    start_indented_line(p, 2);
  else
    sn_put(p, " ");
}

// ---- Sources ----

void sn_put_identifier(struct sn_printer *p, sn_value v) {
  const struct sn_printed *printed = sn_printed(p, v);
  if (!printed->number)
    sn_text_printf(p->out, "<stray %s>", sn_op_name(sn_op(p->m, v)));
  else if (!printed->stem)
    sn_text_printf(p->out, "%%%u", printed->number);
  else if (printed->number > 1)
    sn_text_printf(p->out, "%s'%u", printed->stem, printed->number);
  else
    sn_put(p, printed->stem);
}

void sn_put_operand(struct sn_printer *p, sn_ref ref) {
  p->nesting++;
  if (!ref.value)
    sn_put(p, "none");
  else if (sn_is_interned(p->m, ref.value) && !sn_printed(p, ref.value)->number)
    sn_put_form(p, ref.value);
  else
    sn_put_identifier(p, ref.value);
  p->nesting--;
  if (ref.swizzle)
    sn_put(p, ".");
  for (uint32_t i = 0; i < SN_MIN(ref.swizzle >> 8, SN_MAX_COMPONENTS); i++)
    sn_text_append(p->out, &"xyzw"[sn_ref_lane(ref, i)], 1);
}

static bool is_plain_scalar(const struct sn_module *m, sn_value v) {
  sn_shape shape = sn_shape_of(m, v);
  return sn_op(m, v) == SN_OP_CONSTANT && sn_is_interned(m, v) &&
         sn_holds_number(m, SN_OP_CONSTANT, sn_type_of(m, v)) &&
         sn_num_literals(m, v) == (sn_shape_bits(shape) == 64 ? 2 : 1) &&
         sn_scalar_bits(m, v) <= sn_shape_mask(shape);
}

bool sn_is_plain_constant(const struct sn_module *m, sn_value v) {
  if (sn_op(m, v) != SN_OP_CONSTANT_COMPOSITE)
    return is_plain_scalar(m, v);
  uint32_t count = sn_num_srcs(m, v);
  if (!sn_is_plain_type(m, sn_type_of(m, v)) || count < 2 || count != sn_components(m, v))
    return false;
  for (uint32_t i = 0; i < count; i++) {
    sn_value scalar = sn_src_value(m, v, i);
    if (!is_plain_scalar(m, scalar) || sn_shape_of(m, scalar) != sn_shape_scalar(sn_shape_of(m, v)))
      return false;
  }
  return true;
}

static void put_plain_constant(struct sn_printer *p, sn_value v) {
  const struct sn_module *m = p->m;
  sn_shape shape = sn_shape_of(m, v);
  uint64_t first = sn_constant_bits(m, sn_whole(v), 0);
  if (shape == SN_SHAPE_BOOL || shape == SN_SHAPE_I32 || shape == SN_SHAPE_U32 ||
      (shape == SN_SHAPE_F32 && !sn_is_unusual_nan(shape, first))) {
    sn_put_number(p->out, shape, first);
    sn_put(p, shape == SN_SHAPE_U32 ? "u" : "");
    return;
  }
  uint32_t count = 1; // a splat shows one
  for (uint32_t i = 1; i < sn_components(m, v); i++) {
    if (sn_constant_bits(m, sn_whole(v), i) != first)
      count = sn_components(m, v);
  }
  sn_put_shape(p->out, shape);
  for (uint32_t i = 0; i < count; i++) {
    sn_put(p, i ? ", " : "(");
    sn_put_number(p->out, shape, sn_constant_bits(m, sn_whole(v), i));
  }
  sn_put(p, ")");
}

static void put_bracketed(struct sn_printer *p, sn_value v, const char *open, const char *close) {
  if (!sn_num_srcs(p->m, v) && !sn_num_literals(p->m, v))
    return;
  sn_put(p, open);
  sn_put_operands(p, v, sn_text_signature(sn_op(p->m, v)));
  sn_put(p, close);
}

void sn_put_form(struct sn_printer *p, sn_value v) {
  const struct sn_module *m = p->m;
  if (sn_is_plain_type(m, v)) {
    sn_put_shape(p->out, sn_shape_of(m, v));
  } else if (sn_is_plain_constant(m, v)) {
    put_plain_constant(p, v);
  } else if (sn_is_type(m, v)) {
    sn_put(p, sn_type_word(sn_op(m, v)));
    put_bracketed(p, v, "<", ">");
  } else {
    sn_put(p, sn_op_name(sn_op(m, v)));
    if (sn_op_result(sn_op(m, v)) == SN_RESULT_VALUE) {
      sn_put(p, "<");
      sn_put_operand(p, sn_whole(sn_type_of(m, v)));
      sn_put(p, ">");
    }
    put_bracketed(p, v, "(", ")");
  }
}

// ---- Literals ----

// The operands of an instruction that are still to be printed.
struct cursor {
  sn_value v;
  uint32_t src;
  uint32_t literal;
};

static uint32_t literals_left(const struct sn_printer *p, const struct cursor *c) {
  return sn_num_literals(p->m, c->v) - c->literal;
}

static unsigned char byte_at(const uint32_t *words, size_t i) {
  return (unsigned char)(words[i / 4] >> i % 4 * 8);
}

// The size of the printable UTF-8 character at byte `i`, or 0.
static size_t character_size(const uint32_t *words, size_t i, size_t end) {
  unsigned char lead = byte_at(words, i);
  if (lead < 0xc2 || lead > 0xf4)
    return lead >= ' ' && lead < 0x7f;
  size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  uint32_t code = lead & 0x7fU >> size;
  for (size_t j = i + 1; j < i + size; j++) {
    if (j >= end || byte_at(words, j) >> 6 != 2)
      return 0;
    code = code << 6 | (byte_at(words, j) & 0x3f);
  }
  uint32_t least = size == 2 ? 0xa0 : size == 3 ? 0x800 : 0x10000;
  return code >= least && code <= 0x10ffff && code >> 11 != 0xd800 >> 11 ? size : 0;
}

// Padding that is not zero is kept, so the words come back as they were.
static void put_string(struct sn_printer *p, struct cursor *c) {
  static const char special[] = "\"\\\n\r\t";
  const uint32_t *words = sn_literals(p->m, c->v) + c->literal;
  uint32_t count = sn_string_words(words, literals_left(p, c));
  count = SN_MIN(count, literals_left(p, c));
  c->literal += count;
  size_t end = (size_t)count * 4;
  while (end && !byte_at(words, end - 1))
    end--;
  sn_put(p, "\"");
  for (size_t i = 0; i < end;) {
    const char *escaped = memchr(special, byte_at(words, i), sizeof special - 1);
    size_t size = escaped ? 0 : character_size(words, i, end);
    if (escaped)
      sn_text_append(p->out, (char[]){'\\', "\"\\nrt"[escaped - special]}, 2);
    else if (!size)
      sn_text_printf(p->out, "\\x%02x", byte_at(words, i));
    for (size_t j = 0; j < size; j++)
      sn_text_append(p->out, &(unsigned char){byte_at(words, i + j)}, 1);
    i += SN_MAX(size, 1);
  }
  sn_put(p, "\"");
}

static bool put_signature(struct sn_printer *p, struct cursor *c, const char *signature, bool any);

// An enumerant that the table lacks is a number. If no other operand can follow it, the remaining
// literals are its parameters.
static void put_enumerant(struct sn_printer *p, struct cursor *c, char kind, uint32_t value,
                          bool is_last) {
  const struct sn_enumerant *known = sn_text_enumerant(kind, value);
  if (known)
    sn_put(p, known->name);
  else
    sn_put_number(p->out, SN_SHAPE_U32, value);
  if (known ? known->parameters[0] != 0 : is_last && literals_left(p, c)) {
    sn_put(p, "(");
    put_signature(p, c, known ? known->parameters : "+", false);
    sn_put(p, ")");
  }
}

static void put_literal(struct sn_printer *p, struct cursor *c, char kind, bool is_last) {
  uint32_t word = sn_literal(p->m, c->v, c->literal++);
  if (kind == 'l' || kind == '+') {
    sn_put_number(p->out, SN_SHAPE_U32, word);
  } else if (!word || !sn_text_kind_is_mask(kind)) {
    put_enumerant(p, c, kind, word, is_last);
  } else {
    for (uint32_t rest = word; rest; rest &= rest - 1) {
      sn_put(p, rest == word ? "" : " | ");
      put_enumerant(p, c, kind, rest & -rest, is_last && !(rest & (rest - 1)));
    }
  }
}

// `any` says that an operand stands before these. Returns the same for what comes after.
static bool put_signature(struct sn_printer *p, struct cursor *c, const char *signature, bool any) {
  while (*signature) {
    signature += *signature == '?';
    char kind = *signature;
    bool is_source = kind == 'i' || kind == '*';
    if (is_source ? c->src == sn_num_srcs(p->m, c->v) : !literals_left(p, c))
      break;
    if (any)
      sn_put_comma(p);
    any = true;
    if (is_source)
      sn_put_operand(p, sn_src(p->m, c->v, c->src++));
    else if (kind == 's')
      put_string(p, c);
    else
      put_literal(p, c, kind, !signature[1]);
    signature += kind != '*' && kind != '+';
  }
  return any;
}

static void put_rest(struct sn_printer *p, struct cursor c, const char *signature) {
  bool any = put_signature(p, &c, signature, false);
  any = put_signature(p, &c, "*", any);
  put_signature(p, &c, "+", any);
}

void sn_put_operands(struct sn_printer *p, sn_value v, const char *signature) {
  put_rest(p, (struct cursor){.v = v}, signature);
}

// ---- Suffixes ----

static void put_note(struct sn_printer *p, sn_value note) {
  const struct sn_module *m = p->m;
  sn_opcode op = sn_op(m, note);
  const char *signature = sn_text_signature(op);
  bool of_member = op == SN_OP_MEMBER_NAME || op == SN_OP_MEMBER_DECORATE;
  if (of_member && sn_num_literals(m, note)) {
    sn_text_printf(p->out, "%u: ", sn_literal(m, note, 0));
    put_rest(p, (struct cursor){.v = note, .literal = 1}, signature + 1);
  } else if (op == SN_OP_NAME || op == SN_OP_DECORATE) {
    sn_put_operands(p, note, signature);
  } else {
    sn_put(p, sn_op_name(op));
    put_bracketed(p, note, "(", ")");
  }
}

static void start_item(struct sn_printer *p, bool *any) {
  if (*any) {
    sn_put_comma(p);
    return;
  }
  *any = true;
  sn_put(p, " [");
  if (is_past(p, LATE_NOTES_COLUMN))
    start_indented_line(p, 2);
}

static void put_location(struct sn_printer *p, sn_value location) {
  const struct sn_module *m = p->m;
  sn_put(p, " @");
  bool only_line = sn_op(m, location) == SN_OP_LOCATION && !sn_src_value(m, location, 1) &&
                   !sn_src_value(m, location, 2) &&
                   sn_op(m, sn_src_value(m, location, 0)) == SN_OP_LINE;
  if (!only_line) {
    sn_put_operand(p, sn_whole(location));
    return;
  }
  sn_value line = sn_src_value(m, location, 0);
  sn_put_operand(p, sn_src(m, line, 0));
  sn_text_printf(p->out, ":%u:%u", sn_literal(m, line, 0), sn_literal(m, line, 1));
}

void sn_put_suffix(struct sn_printer *p, sn_value v) {
  const struct sn_module *m = p->m;
  bool any = false;
  for (uint32_t rest = sn_flags(m, v) & SN_SEMANTIC_FLAGS; rest; rest &= rest - 1) {
    start_item(p, &any);
    sn_put(p, sn_flag_word(rest & -rest));
  }
  const char *stem = sn_printed(p, v)->stem;
  sn_for_notes (m, note, v) {
    if (stem && stem[0] == '$' && note == sn_first_note(m, v))
      continue;
    start_item(p, &any);
    put_note(p, note);
  }
  sn_put(p, any ? "]" : "");
  if (sn_location(m, v) && !sn_is_interned(m, v))
    put_location(p, sn_location(m, v));
}
