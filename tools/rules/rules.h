// The rule compiler: parse.c reads a rule file, check.c types its rules and shows that they end,
// and emit.c writes them as C. docs/rules.md describes the language.
#ifndef SN_TOOLS_RULES_RULES_H
#define SN_TOOLS_RULES_RULES_H

#include <stdio.h>

#include "compiler/opt/algebraic_table.h"

enum { MAX_RULES = 2048, MAX_PATTERN_TERMS = 16 };

struct token {
  const char *text;
  int length;
  int line;
  int column;
};

struct rule {
  struct sn_rule head;
  struct sn_term terms[SN_MAX_TERMS];
  struct token tokens[SN_MAX_TERMS];
};

struct rule_file {
  const char *path;
  struct rule rules[MAX_RULES];
  uint32_t count;
};

// Prints PATH:LINE:COLUMN and the message, and exits with status 1.
_Noreturn void refuse(const struct rule_file *file, struct token at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// The tokens point into `text`.
void parse_rules(struct rule_file *file, const char *text);
void check_rules(struct rule_file *file);
void emit_rules(const struct rule_file *file, FILE *out);

// How often the variable that `binder` binds stands among terms `from` up to `to`.
static inline uint32_t occurrences(const struct rule *rule, uint32_t binder, uint32_t from,
                                   uint32_t to) {
  uint32_t count = 0;
  for (uint32_t i = from; i < to; i++)
    count += rule->terms[i].kind == SN_TERM_VARIABLE && rule->terms[i].binder == binder;
  return count;
}

#endif
