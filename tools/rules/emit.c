// Writes the rules as tables, and the decision trees as nested switches.
//
// A tree asks for the operation, and then for the key of each source that some rule cares about. A
// leaf is the list of candidates that are still possible, in the file's order, with one for each
// order of commutative sources that can make a difference. Each candidate has a probe, which checks
// the rest of the pattern's skeleton in a few instructions, so that the matcher seldom runs in
// vain.
#include <ctype.h>
#include <err.h>
#include <stdlib.h>

#include "tools/rules/rules.h"

enum { MAX_CANDIDATES = 512, MAX_LISTED = 1 << 15, MAX_PROBES = 1 << 12 };

struct candidates {
  struct sn_candidate items[MAX_CANDIDATES];
  uint32_t count;
};

struct emitter {
  const struct rule_file *file;
  FILE *out;
  uint32_t arity; // of the operation whose subtree is being written
  struct sn_candidate listed[MAX_LISTED];
  uint32_t num_listed;
  char *probes[MAX_PROBES]; // conditions in C
  uint32_t num_probes;
};

static void emit_tables(const struct rule_file *file, FILE *out) {
  fputs("const struct sn_term sn_terms[] = {\n", out);
  for (const struct rule *rule = file->rules; rule < file->rules + file->count; rule++) {
    for (const struct sn_term *t = rule->terms; t < rule->terms + rule->head.end; t++) {
      fprintf(out, "  {%u, %u, %u, %u, %u, %u, %u, %u, {%u, %u, %u}, %u, %a},\n", t->kind,
              t->traits, t->bases, t->element, t->lanes, t->binder, t->user, t->num_srcs,
              t->srcs[0], t->srcs[1], t->srcs[2], t->op, t->number);
    }
  }
  fputs("  {0}};\n\nconst struct sn_rule sn_rules[] = {{0},\n", out);
  for (uint32_t i = 0, first = 0; i < file->count; first += file->rules[i++].head.end) {
    const struct sn_rule *r = &file->rules[i].head;
    fprintf(out, "  {%u, %u, %u, %u, %u, %u, %u},\n", first, r->line, r->result, r->condition,
            r->end, r->needs, r->late);
  }
  fprintf(out, "};\n\nconst uint32_t sn_num_rules = %u;\n", file->count + 1);
}

// ---- Probes ----

static uint32_t key_of_literal(const struct sn_term *term) {
  if (term->kind != SN_TERM_NUMBER)
    return SN_KEY_OTHER;
  return term->number == 0    ? SN_KEY_ZERO
         : term->number == 1  ? SN_KEY_ONE
         : term->number == -1 ? SN_KEY_MINUS_ONE
                              : SN_KEY_OTHER;
}

static void write_value(FILE *out, const struct rule *rule, uint32_t swaps, uint32_t index) {
  uint32_t user = rule->terms[index].user;
  uint32_t slot = 0;
  while (rule->terms[user].srcs[slot] != index)
    slot++;
  slot ^= slot < 2 && swaps >> user & 1;
  if (!user) {
    fprintf(out, "srcs[%u].value", slot);
    return;
  }
  fputs("sn_src_value(m, ", out);
  write_value(out, rule, swaps, user);
  fprintf(out, ", %u)", slot);
}

static void write_test(FILE *out, const struct rule *rule, uint32_t swaps, uint32_t index,
                       const char *function) {
  fprintf(out, " &&\n      %s(m, ", function);
  write_value(out, rule, swaps, index);
  fputs(")", out);
}

// It ignores swizzles, and what the tree has asked already.
static void write_probe(FILE *out, const struct rule *rule, uint32_t swaps) {
  fputs("true", out);
  for (uint32_t i = 1; i < rule->head.result; i++) {
    const struct sn_term *term = &rule->terms[i];
    if (term->kind == SN_TERM_OP && term->user) {
      write_test(out, rule, swaps, i, "sn_op");
      fprintf(out, " == %u", term->op);
    }
    if (term->kind == SN_TERM_OP && rule->head.late)
      write_test(out, rule, swaps, i, "sn_is_used_once");
    if (term->traits & SN_TERM_CONSTANT && term->user)
      write_test(out, rule, swaps, i, "sn_is_constant");
    if (term->kind == SN_TERM_VARIABLE && term->binder != i && !(term->traits & SN_TERM_CONSTANT)) {
      fputs(" &&\n      ", out);
      write_value(out, rule, swaps, i);
      fputs(" == ", out);
      write_value(out, rule, swaps, term->binder);
    }
  }
}

static uint32_t probe_of(struct emitter *e, const struct rule *rule, uint32_t swaps) {
  char *text = NULL;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  if (out)
    write_probe(out, rule, swaps);
  if (!out || fclose(out))
    err(1, "cannot write a probe");
  for (uint32_t i = 0; i < e->num_probes; i++) {
    if (!strcmp(e->probes[i], text)) {
      free(text);
      return i;
    }
  }
  if (e->num_probes == MAX_PROBES)
    errx(1, "the rules need over %d probes", MAX_PROBES);
  e->probes[e->num_probes] = text;
  return e->num_probes++;
}

static void emit_probes(const struct emitter *e) {
  fputs("\nstatic SN_ALWAYS_INLINE bool probe(const struct sn_module *m, const sn_ref *srcs,\n"
        "                                   uint32_t which) {\n"
        "  (void)m, (void)srcs;\n  switch (which) {\n",
        e->out);
  for (uint32_t i = 0; i < e->num_probes; i++) {
    fprintf(e->out, "  case %u:\n    return %s;\n", i, e->probes[i]);
    free(e->probes[i]);
  }
  fputs(
      "  default:\n    __builtin_unreachable();\n  }\n}\n\n"
      "uint32_t sn_probe_candidates(const struct sn_module *m, const sn_ref *srcs, uint32_t at) {\n"
      "  while (sn_candidates[at].rule && !probe(m, srcs, sn_candidates[at].probe))\n"
      "    at++;\n"
      "  return sn_candidates[at].rule ? at : 0;\n}\n",
      e->out);
}

// ---- Candidates ----

static bool matches_anything(const struct rule *rule, uint32_t index) {
  const struct sn_term *term = &rule->terms[index];
  return term->kind == SN_TERM_VARIABLE && !(term->traits & SN_TERM_CONSTANT) &&
         occurrences(rule, term->binder, 0, rule->head.result) == 1;
}

static bool are_one_value(const struct sn_term *a, const struct sn_term *b) {
  return a->kind == SN_TERM_VARIABLE && b->kind == SN_TERM_VARIABLE && a->binder == b->binder &&
         !(a->traits & SN_TERM_CONSTANT);
}

static void add_candidates(struct emitter *e, struct candidates *set, const struct rule *rule) {
  uint32_t number = rule - e->file->rules + 1;
  uint32_t swappable = 0;
  for (uint32_t i = 0; i < rule->head.result; i++) {
    const uint8_t *srcs = rule->terms[i].srcs;
    if (rule->terms[i].num_srcs && sn_op_is(rule->terms[i].op, SN_COMMUTATIVE) &&
        !(matches_anything(rule, srcs[0]) && matches_anything(rule, srcs[1])) &&
        !are_one_value(&rule->terms[srcs[0]], &rule->terms[srcs[1]]))
      swappable |= 1U << i;
  }
  uint32_t swaps = 0;
  do {
    if (set->count == MAX_CANDIDATES)
      errx(1, "%s has over %d patterns", sn_op_name(rule->terms[0].op), MAX_CANDIDATES);
    set->items[set->count++] = (struct sn_candidate){number, swaps, probe_of(e, rule, swaps)};
    swaps = (swaps - swappable) & swappable;
  } while (swaps);
}

static const struct sn_term *source(const struct emitter *e, struct sn_candidate c, uint32_t slot) {
  const struct sn_term *terms = e->file->rules[c.rule - 1].terms;
  return &terms[terms[0].srcs[slot < 2 ? slot ^ (c.swaps & 1) : slot]];
}

static bool admits(const struct sn_term *term, uint32_t key) {
  if (term->kind == SN_TERM_OP)
    return key == term->op;
  if (term->kind == SN_TERM_VARIABLE)
    return key >= SN_KEY_ZERO || !(term->traits & SN_TERM_CONSTANT);
  return key == key_of_literal(term);
}

static void filter(const struct emitter *e, const struct candidates *set, uint32_t slot,
                   uint32_t key, struct candidates *kept) {
  kept->count = 0;
  for (uint32_t i = 0; i < set->count; i++) {
    if (admits(source(e, set->items[i], slot), key))
      kept->items[kept->count++] = set->items[i];
  }
}

static bool same_set(const struct candidates *a, const struct candidates *b) {
  return a->count == b->count && !memcmp(a->items, b->items, a->count * sizeof *a->items);
}

// Where the list starts. One that is the tail of an earlier list shares it.
static uint32_t list_of(struct emitter *e, const struct candidates *set) {
  size_t bytes = set->count * sizeof *set->items;
  for (uint32_t at = 0; at + set->count < e->num_listed; at++) {
    if (!e->listed[at + set->count].rule && !memcmp(&e->listed[at], set->items, bytes))
      return at;
  }
  if (e->num_listed + set->count >= MAX_LISTED)
    errx(1, "the trees have over %d candidates", MAX_LISTED);
  memcpy(&e->listed[e->num_listed], set->items, bytes);
  e->num_listed += set->count + 1;
  return e->num_listed - set->count - 1;
}

// ---- Trees ----

static void emit_case(const struct emitter *e, uint32_t key, int indent) {
  static const char *const constants[] = {"zero", "one", "minus_one", "other"};
  fprintf(e->out, "%*scase SN_%s_", indent, "", key < SN_OP_COUNT ? "OP" : "KEY");
  for (const char *c = key < SN_OP_COUNT ? sn_op_name(key) : constants[key - SN_KEY_ZERO]; *c; c++)
    fputc(toupper((unsigned char)*c), e->out);
  fputs(":\n", e->out);
}

static void emit_branches(struct emitter *e, const struct candidates *set, uint32_t slot,
                          int indent) {
  if (slot == e->arity) {
    fprintf(e->out, "%*sreturn %u;\n", indent, "", list_of(e, set));
    return;
  }
  struct candidates others;
  struct candidates kept;
  struct candidates next;
  filter(e, set, slot, SN_OP_NONE, &others);
  if (others.count == set->count) {
    emit_branches(e, set, slot + 1, indent);
    return;
  }
  fprintf(e->out, "%*sswitch (keys[%u]) {\n", indent, "", slot);
  for (uint32_t key = 0; key < SN_KEY_COUNT; key++) {
    filter(e, set, slot, key, &kept);
    if (kept.count == others.count)
      continue;
    emit_case(e, key, indent);
    filter(e, set, slot, key + 1, &next);
    if (key + 1 == SN_KEY_COUNT || !same_set(&kept, &next))
      emit_branches(e, &kept, slot + 1, indent + 2);
  }
  fprintf(e->out, "%*sdefault:\n", indent, "");
  emit_branches(e, &others, slot + 1, indent + 2);
  fprintf(e->out, "%*s}\n", indent, "");
}

static void emit_tree(struct emitter *e, bool late) {
  fprintf(e->out,
          "\nuint32_t sn_%s_candidates(const struct sn_module *m, const struct sn_expr *expr) {\n"
          "  uint32_t keys[SN_MAX_TERM_SRCS];\n  (void)m, (void)keys;\n  switch (expr->op) {\n",
          late ? "late" : "early");
  for (sn_opcode op = 0; op < SN_OP_COUNT; op++) {
    struct candidates set = {.count = 0};
    for (uint32_t i = 0; i < e->file->count; i++) {
      const struct rule *rule = &e->file->rules[i];
      if (rule->terms[0].op == op && rule->head.late == late)
        add_candidates(e, &set, rule);
    }
    if (!set.count)
      continue;
    e->arity = strlen(sn_op_signature(op));
    emit_case(e, op, 2);
    for (uint32_t slot = 0; slot < e->arity; slot++)
      fprintf(e->out, "    keys[%u] = sn_source_key(m, expr->srcs[%u]);\n", slot, slot);
    emit_branches(e, &set, 0, 4);
  }
  fputs("  default:\n    return 0;\n  }\n}\n", e->out);
}

void emit_rules(const struct rule_file *file, FILE *out) {
  static struct emitter e;
  e = (struct emitter){.file = file, .out = out, .num_listed = 1};
  fputs("// Written by tools/rules.\n#include \"compiler/opt/algebraic_table.h\"\n\n", out);
  emit_tables(file, out);
  emit_tree(&e, false);
  emit_tree(&e, true);
  fputs("\nconst struct sn_candidate sn_candidates[] = {\n", out);
  for (const struct sn_candidate *c = e.listed; c < e.listed + e.num_listed; c++)
    fprintf(out, "{%u, %u, %u},%c", c->rule, c->swaps, c->probe, c->rule ? ' ' : '\n');
  fputs("};\n", out);
  emit_probes(&e);
}
