// Reads a rule file. A statement starts in the first column, and goes on through indented lines.
//
//   statement = "alias" NAME OPERATION
//             | ["late"] term "->" term ["if" term] ["needs" FREEDOM {"," FREEDOM}]
//   term      = [DEMAND] (OPERATION "(" term {"," term} ")" | NAME | "#"NAME | NUMBER)
//
// A statement with choices, {a | b}, is read once for each choice, with all its braces in step.
#include <ctype.h>
#include <stdlib.h>

#include "tools/rules/rules.h"

enum { MAX_TOKENS = 512, MAX_ALIASES = 128 };

struct statement {
  struct token tokens[MAX_TOKENS + 1]; // an empty one ends them
  uint32_t count;
};

struct alias {
  struct token name;
  sn_opcode op;
};

struct parser {
  struct rule_file *file;
  struct token ahead; // the first token of the text that is in no statement yet
  const struct token *next;
  struct rule *rule;
  bool in_pattern;
  struct alias aliases[MAX_ALIASES];
  uint32_t num_aliases;
};

struct word {
  const char *text;
  uint32_t value;
};

// ---- Tokens ----

static bool is_word_char(char c) {
  return isalnum((unsigned char)c) || c == '_' || c == '.';
}

static struct token token_after(struct token last) {
  struct token t = {last.text + last.length, 0, last.line, last.column + last.length};
  for (bool comment = false; *t.text; t.text++, t.column++) {
    comment = *t.text != '\n' && (comment || !strncmp(t.text, "//", 2));
    if (*t.text == '\n') {
      t.line++;
      t.column = 0;
    } else if (!comment && !isspace((unsigned char)*t.text)) {
      break;
    }
  }
  t.length = !strncmp(t.text, "->", 2) ? 2 : *t.text != 0;
  if (t.length == 1 && (is_word_char(*t.text) || strchr("#-", *t.text))) {
    while (is_word_char(t.text[t.length]))
      t.length++;
  }
  return t;
}

static bool spells(struct token t, const char *text, size_t length) {
  return (size_t)t.length == length && !memcmp(t.text, text, length);
}

static bool is(struct token t, const char *text) {
  return spells(t, text, strlen(text));
}

static bool accept(struct parser *p, const char *text) {
  bool found = is(*p->next, text);
  p->next += found;
  return found;
}

static _Noreturn void expected(const struct parser *p, const char *what) {
  struct token t = *p->next;
  if (!t.length)
    refuse(p->file, t, "expected %s, but the statement ends", what);
  refuse(p->file, t, "expected %s, not '%.*s'", what, t.length, t.text);
}

// The value of the next token if it is one of these words, and otherwise 0.
static uint32_t accept_word(struct parser *p, const struct word *words) {
  while (words->text && !accept(p, words->text))
    words++;
  return words->value;
}

// ---- Terms ----

static sn_opcode find_op(const struct parser *p, struct token name) {
  for (uint32_t i = 0; i < p->num_aliases; i++) {
    if (spells(name, p->aliases[i].name.text, p->aliases[i].name.length))
      return p->aliases[i].op;
  }
  for (sn_opcode op = SN_OP_FIRST_SPIRV; op < SN_OP_COUNT; op++) {
    if (is(name, sn_op_name(op)))
      return op;
  }
  refuse(p->file, name, "no operation is called '%.*s'", name.length, name.text);
}

static uint8_t parse_term(struct parser *p, uint32_t user);

static void parse_operation(struct parser *p, uint32_t index) {
  struct sn_term *term = &p->rule->terms[index];
  struct token name = p->rule->tokens[index];
  term->op = find_op(p, name);
  const char *signature = sn_op_signature(term->op);
  size_t arity = strlen(signature);
  if (!arity || arity > SN_MAX_TERM_SRCS || strspn(signature, "i") != arity)
    refuse(p->file, name, "rules cannot use %s", sn_op_name(term->op));
  bool constant = !p->in_pattern;
  do {
    uint8_t src = parse_term(p, index);
    constant &= (p->rule->terms[src].traits & SN_TERM_CONSTANT) != 0;
    term->srcs[term->num_srcs++] = src;
  } while (term->num_srcs < arity && accept(p, ","));
  if (is(*p->next, term->num_srcs < arity ? ")" : ","))
    refuse(p->file, name, "%s takes %zu source%s", sn_op_name(term->op), arity, &"s"[arity == 1]);
  if (!accept(p, ")"))
    expected(p, term->num_srcs < arity ? "','" : "')'");
  term->traits |= constant ? SN_TERM_CONSTANT : 0;
}

static void parse_variable(struct parser *p, uint32_t index) {
  struct sn_term *terms = p->rule->terms;
  struct token *name = &p->rule->tokens[index];
  bool constant = *name->text == '#';
  name->text += constant;
  name->length -= constant;
  terms[index].kind = SN_TERM_VARIABLE;
  uint32_t binder = 0;
  while (terms[binder].kind != SN_TERM_VARIABLE ||
         !spells(p->rule->tokens[binder], name->text, name->length))
    binder++;
  if (binder == index && !p->in_pattern)
    refuse(p->file, *name, "the pattern does not bind '%.*s'", name->length, name->text);
  if (binder != index && constant)
    refuse(p->file, *name, "only the first '%.*s' takes a '#'", name->length, name->text);
  terms[index].binder = binder;
  terms[index].traits |= constant ? SN_TERM_CONSTANT : terms[binder].traits & SN_TERM_CONSTANT;
}

static bool parse_number(struct parser *p, struct sn_term *term) {
  static const struct word kinds[] = {
      {"width", SN_TERM_WIDTH},           {"signed_min", SN_TERM_SIGNED_MIN},
      {"signed_max", SN_TERM_SIGNED_MAX}, {"false", SN_TERM_NUMBER},
      {"true", SN_TERM_NUMBER},           {0}};
  struct token t = *p->next;
  term->kind = accept_word(p, kinds);
  term->number = is(t, "true");
  if (t.length && (isdigit((unsigned char)*t.text) || *t.text == '-')) {
    char *end;
    term->kind = SN_TERM_NUMBER;
    term->number = strtof(t.text, &end);
    if (end != t.text + t.length || !(term->number >= -1024 && term->number <= 1024))
      expected(p, "a number from -1024 to 1024");
    p->next++;
  }
  term->traits |= term->kind ? SN_TERM_CONSTANT : 0;
  return term->kind;
}

static uint8_t parse_term(struct parser *p, uint32_t user) {
  static const struct word demands[] = {{"power_of_two", SN_TERM_POWER_OF_TWO},
                                        {"widening", SN_TERM_WIDENING},
                                        {"narrowing", SN_TERM_NARROWING},
                                        {0}};
  uint32_t index = p->rule->head.end++;
  if (index == (p->in_pattern ? MAX_PATTERN_TERMS : SN_MAX_TERMS))
    refuse(p->file, *p->next, "more than %u terms", index);
  struct sn_term *term = &p->rule->terms[index];
  term->user = user;
  term->traits = p->in_pattern ? accept_word(p, demands) : 0;
  struct token t = p->rule->tokens[index] = *p->next;
  if (parse_number(p, term))
    return index;
  if (!t.length || !isalpha((unsigned char)t.text[*t.text == '#']))
    expected(p, "a term");
  p->next++;
  if (accept(p, "("))
    parse_operation(p, index);
  else
    parse_variable(p, index);
  return index;
}

// ---- Statements ----

static void parse_rule(struct parser *p) {
  static const struct word freedoms[] = {
      {"finite", SN_FREE_FINITE},
      {"unsigned_zero", SN_FREE_UNSIGNED_ZERO},
      {"reassociation", SN_FREE_REASSOCIATION},
      {"contraction", SN_FREE_CONTRACTION},
      {"reciprocal", SN_FREE_RECIPROCAL},
      {"headroom", SN_FREE_HEADROOM},
      {0},
  };
  if (p->file->count == MAX_RULES)
    refuse(p->file, *p->next, "more than %d rules", MAX_RULES);
  p->rule = &p->file->rules[p->file->count++];
  struct sn_rule *head = &p->rule->head;
  head->line = p->next->line;
  head->late = accept(p, "late");
  p->in_pattern = true;
  parse_term(p, 0);
  p->in_pattern = false;
  if (!accept(p, "->"))
    expected(p, "'->'");
  head->result = parse_term(p, head->end);
  head->condition = head->end;
  if (accept(p, "if"))
    parse_term(p, head->end);
  for (bool more = accept(p, "needs"); more; more = accept(p, ",")) {
    uint32_t freedom = accept_word(p, freedoms);
    if (!freedom)
      expected(p, "finite, unsigned_zero, reassociation, contraction, reciprocal or headroom");
    head->needs |= freedom;
  }
}

static void parse_alias(struct parser *p) {
  if (!p->next[0].length || !p->next[1].length)
    expected(p, "a name and an operation");
  if (p->num_aliases == MAX_ALIASES)
    refuse(p->file, *p->next, "more than %d aliases", MAX_ALIASES);
  struct alias alias = {p->next[0], find_op(p, p->next[1])};
  p->aliases[p->num_aliases++] = alias;
  p->next += 2;
}

// Copies the statement with one choice from each pair of braces. Returns how many there are.
static uint32_t choose(const struct parser *p, const struct statement *all, uint32_t choice,
                       struct statement *chosen) {
  uint32_t choices = 0;
  uint32_t passed = 0;
  const struct token *open = NULL;
  chosen->count = 0;
  for (const struct token *t = all->tokens; t <= all->tokens + all->count; t++) {
    if (open && (is(*t, "{") || !t->length))
      refuse(p->file, *open, "this '{' is not closed");
    if (is(*t, "{")) {
      open = t;
      passed = 0;
    } else if (open && is(*t, "}")) {
      if (choices && choices != passed + 1)
        refuse(p->file, *open, "%u choices here, but %u before", passed + 1, choices);
      choices = passed + 1;
      open = NULL;
    } else if (open && is(*t, "|")) {
      passed++;
    } else if (!open || passed == choice) {
      chosen->tokens[chosen->count++] = *t;
    }
  }
  return choices;
}

static void read_statement(struct parser *p, struct statement *s) {
  s->count = 0;
  do {
    if (s->count == MAX_TOKENS)
      refuse(p->file, p->ahead, "more than %d tokens in one statement", MAX_TOKENS);
    s->tokens[s->count++] = p->ahead;
    p->ahead = token_after(p->ahead);
  } while (p->ahead.length && p->ahead.column > 1);
  struct token last = s->tokens[s->count - 1];
  s->tokens[s->count] = (struct token){"", 0, last.line, last.column + last.length};
}

void parse_rules(struct rule_file *file, const char *text) {
  text += strncmp(text, "\xef\xbb\xbf", 3) ? 0 : 3;
  struct parser p = {.file = file, .ahead = token_after((struct token){text, 0, 1, 1})};
  struct statement all;
  struct statement chosen;
  while (p.ahead.length) {
    read_statement(&p, &all);
    for (uint32_t choice = 0, choices = 1; choice < choices; choice++) {
      choices = choose(&p, &all, choice, &chosen);
      p.next = chosen.tokens;
      if (accept(&p, "alias"))
        parse_alias(&p);
      else
        parse_rule(&p);
      if (p.next->length)
        expected(&p, "the end of the statement");
    }
  }
}
