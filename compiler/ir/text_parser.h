// What the parser's files share. It builds the IR in one pass over the text. An operand that is not
// defined yet starts as none and is patched at the end; an interned value, whose sources may never
// change, is not made until then.
//
//   text_parse_symbols.c    identifiers, and all that waits for a definition
//   text_parse_operands.c   operands by signature, notes and locations
//   text_parse_types.c      result types that the text leaves out
//   text_parse.c            statements, regions and the module
#ifndef SN_IR_TEXT_PARSER_H
#define SN_IR_TEXT_PARSER_H

#include "compiler/ir/text_lexer.h"
#include "compiler/ir/text_number.h"

// A value, or else the symbol that will have one. With neither, none.
struct sn_text_operand {
  sn_value value;
  uint32_t symbol;
  uint32_t swizzle;
};

// An instruction being read. Its operands are the tops of the parser's two stacks.
struct sn_form {
  sn_opcode op;
  struct sn_text_operand type;
  uint32_t first_src;
  uint32_t first_literal;
  uint32_t line;
};

struct sn_operands SN_VECTOR(struct sn_text_operand);
struct sn_symbols SN_VECTOR(struct sn_symbol);
struct sn_patches SN_VECTOR(struct sn_patch);
struct sn_late_forms SN_VECTOR(struct sn_late_form);

struct sn_parser {
  struct sn_module *m;
  struct sn_lexer lexer;
  struct sn_span_map operations; // by name
  struct sn_span_map type_words;
  sn_value function; // the one being read
  uint32_t nesting;  // of the operand being read

  struct sn_operands srcs;
  struct sn_words literals;
  struct sn_refs refs; // the sources of the latest sn_form_expr

  struct sn_span_map identifiers; // to symbols; symbol 0 is none
  struct sn_symbols symbols;
  struct sn_patches patches;
  struct sn_late_forms late_forms;
};

#define sn_parse_fail(p, ...) sn_fail_at(&(p)->lexer, (p)->lexer.line, __VA_ARGS__)

// ---- text_parse_symbols.c ----

struct sn_text_operand sn_use_identifier(struct sn_parser *p, struct sn_span name);

// Inside a function, the name is free again for later functions. `$name` also adds a name note.
void sn_define_identifier(struct sn_parser *p, struct sn_span name, uint32_t line, sn_value v);
void sn_define_let(struct sn_parser *p, struct sn_span name, uint32_t line,
                   struct sn_text_operand operand);

// The storage class of a pointer type, even of one that waits for its pointee.
uint32_t sn_operand_storage_class(const struct sn_parser *p, struct sn_text_operand type);

struct sn_form sn_begin_form(struct sn_parser *p, sn_opcode op);

// The form, with none for what is not defined yet. Lasts until the next form is read.
struct sn_expr sn_form_expr(struct sn_parser *p, const struct sn_form *form);

// Each of these ends a form. `v` is the instruction that was made from sn_form_expr.
void sn_end_instr(struct sn_parser *p, const struct sn_form *form, sn_value v);
struct sn_text_operand sn_end_interned(struct sn_parser *p, const struct sn_form *form);
void sn_end_note(struct sn_parser *p, const struct sn_form *form, struct sn_text_operand target);

void sn_give_type(struct sn_parser *p, sn_value v, struct sn_text_operand type);
void sn_give_location(struct sn_parser *p, sn_value v, struct sn_text_operand location);

// Once the whole text is read: fails if an identifier has no definition, and fills in the rest.
void sn_link(struct sn_parser *p);

// ---- text_parse_operands.c ----

void sn_index_operations(struct sn_parser *p);

// The operation that the current token names, or SN_OP_NONE.
sn_opcode sn_peek_operation(struct sn_parser *p);

bool sn_at_operand(const struct sn_parser *p);
struct sn_text_operand sn_parse_operand(struct sn_parser *p);
struct sn_text_operand sn_parse_type(struct sn_parser *p);
uint64_t sn_parse_number(struct sn_parser *p, sn_shape shape);

// Pushes operands, which commas separate. `owner` is for messages.
void sn_parse_operands(struct sn_parser *p, const char *owner, const char *signature);

// `struct<f32, u32>` and the like, as a form that the caller ends.
struct sn_form sn_parse_type_form(struct sn_parser *p);

// Flags and notes in brackets, if there are any. An interned target takes only names.
void sn_parse_notes(struct sn_parser *p, struct sn_text_operand target);

// None if there is no `@`.
struct sn_text_operand sn_parse_location(struct sn_parser *p);

// ---- text_parse_types.c ----

// None if the operation and its sources do not tell.
sn_type sn_infer_type(struct sn_module *m, const struct sn_expr *expr);

#endif
