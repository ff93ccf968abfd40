// The vocabulary that the printer and the parser share.
#ifndef SN_IR_TEXT_SYNTAX_H
#define SN_IR_TEXT_SYNTAX_H

#include "compiler/base/text.h"
#include "compiler/ir/ir.h"

#define SN_TEXT_MAGIC "sinter-ir"
enum { SN_TEXT_VERSION = 1 };

// Characters of the text, with no NUL. Nothing here depends on the locale.
struct sn_span {
  const char *start;
  size_t size;
};

static inline bool sn_is_digit(char c) {
  return c >= '0' && c <= '9';
}

static inline char sn_lower(char c) {
  return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

static inline bool sn_is_word_char(char c) {
  return sn_is_digit(c) || c == '_' || (sn_lower(c) >= 'a' && sn_lower(c) <= 'z');
}

// Ignores letter case.
bool sn_span_is(struct sn_span span, const char *word);

// A map from spans to numbers, in scratch memory. It keeps the spans, not copies of them.
struct sn_span_map {
  struct sn_span_entry *entries;
  uint32_t count;
  uint32_t capacity;
};

// The key's number, which starts as 0. The address lasts until the next call.
uint32_t *sn_span_map_at(struct sn_env *env, struct sn_span_map *map, struct sn_span key);

// The word for one bit of SN_SEMANTIC_FLAGS.
const char *sn_flag_word(uint32_t flag);

// The operands that the text shows: a note has no target, and control hints have names.
const char *sn_text_signature(sn_opcode op);

// As in enumerants.h, with two more kinds for the hints.
enum { SN_KIND_SELECTION_CONTROL = 'c', SN_KIND_FUNCTION_CONTROL = 'f' };
bool sn_text_kind_is_mask(char kind);
const struct sn_enumerant *sn_text_enumerant(char kind, uint32_t value);
const struct sn_enumerant *sn_text_enumerant_named(char kind, struct sn_span name);

// A type operation's name without `type_`, or `ptr`, or `fn`.
const char *sn_type_word(sn_opcode op);

// `bool`, `u8`, `f32x3`. A word that names no shape gives 0.
void sn_put_shape(struct sn_text *out, sn_shape shape);
sn_shape sn_shape_named(struct sn_span word);

// Is it the very type that sn_shape_type gives for its shape?
bool sn_is_plain_type(const struct sn_module *m, sn_type type);

// Does the operation, as a statement of this type, show its literals as one number?
bool sn_holds_number(const struct sn_module *m, sn_opcode op, sn_type type);

// The jump that ends an arm of this region when nothing else does.
sn_opcode sn_plain_end(sn_opcode region, bool second_arm);

// Is it a merge block or a continue part that nothing leads to?
bool sn_is_dead_block(const struct sn_module *m, sn_block block);

// The regions that jumps without a label name.
struct sn_enclosing {
  sn_region loop;
  sn_region selection; // a switch
  sn_region either;
};

struct sn_enclosing sn_enclose(const struct sn_module *m, struct sn_enclosing outer,
                               sn_region region);
sn_region sn_implied_region(struct sn_enclosing enclosing, sn_opcode jump);

#endif
