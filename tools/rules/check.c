// Gives each term its type, by unification, and refuses rules that could cost code or never end.
//
// Why the early rules end: unfold an expression into a tree, and count its operations and leaves,
// with constant subtrees as one leaf and casts of signedness as nothing. No rule repeats a variable
// more often than its pattern does, so it changes that count by at most the difference of its two
// sides. Each rule lowers the count, or keeps it and changes one operation for another, and those
// changes form no cycle. A late rule is tried once on each instruction, and needs no such argument.
#include "tools/rules/rules.h"

enum type_class {
  NO_CLASS,
#define CLASS(name, ...) CLASS_##name,
#define OP(op, name)
#include "compiler/analysis/arithmetic_types.def"
#undef CLASS
#undef OP
  CLASS_SELECT,
  CLASS_BITCAST,
  CLASS_COUNT,
};

static const uint8_t classes[SN_OP_COUNT] = {
    [SN_OP_SELECT] = CLASS_SELECT,
    [SN_OP_BITCAST] = CLASS_BITCAST,
#define CLASS(name, ...)
#define OP(op, name) [SN_OP_##op] = CLASS_##name,
#include "compiler/analysis/arithmetic_types.def"
#undef CLASS
#undef OP
};

enum { BOOL = 1 << SN_BASE_BOOL, FLOAT = 1 << SN_BASE_FLOAT };
enum { INT = 1 << SN_BASE_SINT | 1 << SN_BASE_UINT, ANY = BOOL | FLOAT | INT };
enum { ELEMENT = 1, LANES = 2, SCALAR = 4, SIGN = 8, UNSIGNED = 16, ALIKE = ELEMENT | LANES };

// The bases of a result and of its sources, and how the two are tied. Sources are like each other.
struct typing {
  uint8_t result;
  uint8_t sources;
  uint8_t ties;
};

static const struct typing typings[CLASS_COUNT] = {
    [CLASS_FLOATS] = {FLOAT, FLOAT, ALIKE},
    [CLASS_INTEGERS] = {INT, INT, ALIKE},
    [CLASS_UNSIGNED] = {INT, INT, ALIKE | SIGN | UNSIGNED},
    [CLASS_BITS] = {INT, INT, ALIKE | SIGN},
    [CLASS_SHIFT] = {INT, INT, ALIKE},
    [CLASS_LOGIC] = {BOOL, BOOL, ALIKE},
    [CLASS_VOTE] = {BOOL, BOOL, SCALAR},
    [CLASS_FLOAT_TEST] = {BOOL, FLOAT, LANES},
    [CLASS_INTEGER_TEST] = {BOOL, INT, LANES},
    [CLASS_FLOAT_TO_UNSIGNED] = {INT, FLOAT, LANES | UNSIGNED},
    [CLASS_FLOAT_TO_INTEGER] = {INT, FLOAT, LANES},
    [CLASS_INTEGER_TO_FLOAT] = {FLOAT, INT, LANES},
    [CLASS_INTEGER_TO_UNSIGNED] = {INT, INT, LANES | UNSIGNED},
    [CLASS_INTEGER_TO_INTEGER] = {INT, INT, LANES},
    [CLASS_FLOAT_TO_FLOAT] = {FLOAT, FLOAT, LANES},
    [CLASS_DOT] = {FLOAT, FLOAT, ELEMENT | SCALAR},
    [CLASS_MEASURE] = {FLOAT, FLOAT, ELEMENT | SCALAR},
    [CLASS_SELECT] = {ANY, ANY, ALIKE | SIGN},
    [CLASS_BITCAST] = {INT | FLOAT, INT | FLOAT, 0},
};

// Each term's set is named by its first member, or by SN_LIKE_SCALAR.
static void unite(struct rule *rule, uint32_t a, uint32_t b, uint32_t ties) {
  struct sn_term x = rule->terms[a];
  struct sn_term y = rule->terms[b];
  bool scalar = x.lanes == SN_LIKE_SCALAR || y.lanes == SN_LIKE_SCALAR;
  for (struct sn_term *term = rule->terms; term < rule->terms + rule->head.end; term++) {
    if (ties & ELEMENT && (term->element == x.element || term->element == y.element)) {
      term->element = SN_MIN(x.element, y.element);
      term->bases = x.bases & y.bases;
    }
    if (ties & LANES && (term->lanes == x.lanes || term->lanes == y.lanes))
      term->lanes = scalar ? SN_LIKE_SCALAR : SN_MIN(x.lanes, y.lanes);
  }
}

static void restrict_bases(struct rule *rule, uint32_t index, uint32_t bases) {
  rule->terms[index].bases &= bases;
  unite(rule, index, index, ELEMENT);
}

static void type_operation(const struct rule_file *file, struct rule *rule, uint32_t index) {
  struct sn_term *term = &rule->terms[index];
  struct typing typing = typings[classes[term->op]];
  if (!typing.result || sn_op_is(term->op, SN_CONVERGENT))
    refuse(file, rule->tokens[index], "rules cannot use %s", sn_op_name(term->op));
  restrict_bases(rule, index, typing.result);
  term->traits |= typing.ties & UNSIGNED ? SN_TERM_UNSIGNED : 0;
  for (uint32_t slot = 0; slot < term->num_srcs; slot++) {
    uint32_t src = term->srcs[slot];
    bool is_condition = term->op == SN_OP_SELECT && slot == 0;
    bool is_count = classes[term->op] == CLASS_SHIFT && slot == 1;
    restrict_bases(rule, src, is_condition ? BOOL : typing.sources);
    // A count may have any width, but a constant one is read at the width of what it shifts.
    if (is_condition || (is_count && !(rule->terms[src].traits & SN_TERM_CONSTANT))) {
      unite(rule, index, src, LANES);
      continue;
    }
    unite(rule, index, src, typing.ties);
    unite(rule, term->srcs[term->op == SN_OP_SELECT], src, ALIKE);
    rule->terms[src].traits |=
        (typing.ties & SIGN ? SN_TERM_SAME_SIGN : 0) | (is_count ? SN_TERM_SHIFT_COUNT : 0);
  }
}

static void check_term(const struct rule_file *file, struct rule *rule, uint32_t index) {
  struct sn_term *term = &rule->terms[index];
  struct token at = rule->tokens[index];
  if (!term->bases)
    refuse(file, at, "no type suits '%.*s' everywhere", at.length, at.text);
  if (term->bases == BOOL)
    term->element = SN_LIKE_BOOL;
  if ((term->element != SN_LIKE_BOOL && term->element >= rule->head.result) ||
      (term->lanes != SN_LIKE_SCALAR && term->lanes >= rule->head.result))
    refuse(file, at, "the pattern does not tell the type of '%.*s'", at.length, at.text);
  if (term->traits & SN_TERM_POWER_OF_TWO && !(term->traits & SN_TERM_CONSTANT))
    refuse(file, at, "only a constant can be a power of two");
  if (term->traits & (SN_TERM_WIDENING | SN_TERM_NARROWING) && term->num_srcs != 1)
    refuse(file, at, "only a conversion can widen or narrow");
  if (term->num_srcs && term->traits & SN_TERM_CONSTANT && !sn_op_is(term->op, SN_LANEWISE))
    refuse(file, at, "only lanewise operations can compute a constant");
}

static void infer_types(const struct rule_file *file, struct rule *rule) {
  struct sn_term *terms = rule->terms;
  for (uint32_t i = 0; i < rule->head.end; i++) {
    bool is_scalar = terms[i].num_srcs && typings[classes[terms[i].op]].ties & SCALAR;
    terms[i].element = i;
    terms[i].lanes = is_scalar ? SN_LIKE_SCALAR : i;
    terms[i].bases = terms[i].kind > SN_TERM_NUMBER ? INT : ANY;
  }
  unite(rule, 0, rule->head.result, ALIKE);
  terms[rule->head.result].traits |= SN_TERM_SAME_SIGN;
  if (rule->head.condition < rule->head.end)
    restrict_bases(rule, rule->head.condition, BOOL);
  for (uint32_t i = 0; i < rule->head.end; i++) {
    if (terms[i].kind == SN_TERM_OP)
      type_operation(file, rule, i);
    else if (terms[i].kind == SN_TERM_VARIABLE)
      unite(rule, i, terms[i].binder, ALIKE);
  }
  for (uint32_t i = 0; i < rule->head.end; i++)
    check_term(file, rule, i);
}

struct size {
  uint32_t operations;
  uint32_t terms;
};

static struct size size_of(const struct rule *rule, uint32_t from, uint32_t to) {
  struct size size = {0};
  for (uint32_t i = from; i < to; i++) {
    const struct sn_term *term = &rule->terms[i];
    size.operations += term->kind == SN_TERM_OP && !(term->traits & SN_TERM_CONSTANT);
    size.terms += i == from || !(rule->terms[term->user].traits & SN_TERM_CONSTANT);
  }
  return size;
}

static bool keeps_size(const struct rule *rule) {
  return !rule->head.late && size_of(rule, 0, rule->head.result).terms ==
                                 size_of(rule, rule->head.result, rule->head.condition).terms;
}

// Can the rules before `limit` turn one operation into another, at no change of size?
static bool leads_to(const struct rule *rules, const struct rule *limit, uint32_t from,
                     uint32_t to) {
  bool found = from == to;
  for (const struct rule *rule = rules; rule < limit && !found; rule++) {
    if (rule->terms[0].op == from && keeps_size(rule))
      found = leads_to(rules, limit, rule->terms[rule->head.result].op, to);
  }
  return found;
}

static void check_progress(const struct rule_file *file, const struct rule *rule) {
  const struct sn_rule *head = &rule->head;
  struct token at = rule->tokens[head->result];
  struct size before = size_of(rule, 0, head->result);
  struct size after = size_of(rule, head->result, head->condition);
  if (after.operations > before.operations)
    refuse(file, at, "the result has more instructions than the pattern");
  if (head->late)
    return;
  if (after.operations > 1)
    refuse(file, at, "this pays only if inner matches have no other use: make the rule late");
  for (uint32_t i = 0; i < head->result; i++) {
    if (!(rule->terms[i].traits & SN_TERM_CONSTANT) &&
        occurrences(rule, i, head->result, head->condition) > occurrences(rule, i, 0, head->result))
      refuse(file, at, "the result repeats a variable, so rules could loop: make the rule late");
  }
  if (after.terms > before.terms)
    refuse(file, at, "the result is larger, so rules could loop: make the rule late");
  if (keeps_size(rule) &&
      leads_to(file->rules, rule, rule->terms[head->result].op, rule->terms[0].op))
    refuse(file, at, "the result is no smaller, and rules lead from it back to the pattern");
}

void check_rules(struct rule_file *file) {
  for (struct rule *rule = file->rules; rule < file->rules + file->count; rule++) {
    uint32_t condition = rule->head.condition;
    if (rule->terms[0].kind != SN_TERM_OP)
      refuse(file, rule->tokens[0], "a pattern must be an operation");
    if (condition < rule->head.end && !(rule->terms[condition].traits & SN_TERM_CONSTANT))
      refuse(file, rule->tokens[condition], "a condition can use only constants");
    infer_types(file, rule);
    check_progress(file, rule);
  }
}
