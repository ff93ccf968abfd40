// What the printer's files share. It first names every value, since operands may point forward:
//
//   text_print_names.c      identifiers, labels, the order of phi sources, and `let` lines
//   text_print_operands.c   what stands on one line
//   text_print.c            statements, regions and the module
#ifndef SN_IR_TEXT_PRINTER_H
#define SN_IR_TEXT_PRINTER_H

#include "compiler/ir/text_number.h"

struct sn_printed {
  const char *stem; // with its sigil; null for a value that is only a number
  uint32_t number;  // without a stem `%7`, with one `stem'7` from 2 on; 0: it has no identifier
  uint32_t weight;  // of an interned value: the size of an operand that names it; 0 until it is met
  uint32_t rank;    // of a jump: its place among its target's predecessors, in layout order
  sn_block target;  // of a jump
  struct sn_enclosing enclosing; // of a region, itself included
};

struct sn_visit {
  sn_value value;
  uint32_t next_child;
};

struct sn_visits SN_VECTOR(struct sn_visit);

struct sn_printer {
  struct sn_module *m;
  struct sn_text *out;
  struct sn_printed *values; // by index
  struct sn_span_map stems;  // how often each was given out
  struct sn_visits visits;
  struct sn_refs phi_srcs;
  uint32_t num_lets;
  uint32_t depth;   // of regions
  uint32_t nesting; // of operands; a line never breaks inside one
  size_t line_start;
  size_t brace_end; // just past the latest `{`, so that empty braces stay on one line
};

static inline struct sn_printed *sn_printed(const struct sn_printer *p, sn_value v) {
  return &p->values[sn_index(p->m, v)];
}

static inline void sn_put(struct sn_printer *p, const char *string) {
  sn_text_puts(p->out, string);
}

// ---- text_print_names.c ----

void sn_name_values(struct sn_printer *p);

// Prints a `let` line for each interned value that needs one and is first met at or under `v`.
void sn_print_lets_for(struct sn_printer *p, sn_value v);

// Is the jump the one that a closing brace implies?
bool sn_is_plain_end(const struct sn_module *m, sn_value jump);

// Does the jump name another region than it would without a label?
bool sn_jump_needs_label(const struct sn_printer *p, sn_value jump);

// ---- text_print_operands.c ----

void sn_start_line(struct sn_printer *p);

// A comma, and a new line if this one is long.
void sn_put_comma(struct sn_printer *p);

void sn_put_identifier(struct sn_printer *p, sn_value v);
void sn_put_operand(struct sn_printer *p, sn_ref ref);

// A type or an interned value, spelled out even if it has an identifier.
void sn_put_form(struct sn_printer *p, sn_value v);

// Can it be written as `1.5` or `f32x2(0.0, 1.0)`?
bool sn_is_plain_constant(const struct sn_module *m, sn_value v);

// The sources and literals, in the order of `signature`.
void sn_put_operands(struct sn_printer *p, sn_value v, const char *signature);

// Flags, notes and location, each after a space.
void sn_put_suffix(struct sn_printer *p, sn_value v);

#endif
