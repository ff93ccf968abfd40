// The form that tools/rules gives to rules.txt: tables without pointers, and two decision trees.
//
// A rule is a run of terms, each tree in preorder:   | pattern | result | condition |
#ifndef SN_OPT_ALGEBRAIC_TABLE_H
#define SN_OPT_ALGEBRAIC_TABLE_H

#include "compiler/ir/ir.h"

enum { SN_MAX_TERMS = 32, SN_MAX_TERM_SRCS = 3 };

enum sn_term_kind {
  SN_TERM_OP,
  SN_TERM_VARIABLE,
  SN_TERM_NUMBER,
  SN_TERM_WIDTH,
  SN_TERM_SIGNED_MIN,
  SN_TERM_SIGNED_MAX,
};

enum sn_term_trait {
  SN_TERM_CONSTANT = 1 << 0,
  SN_TERM_POWER_OF_TWO = 1 << 1,
  SN_TERM_WIDENING = 1 << 2,
  SN_TERM_NARROWING = 1 << 3,
  SN_TERM_SHIFT_COUNT = 1 << 4,
  SN_TERM_SAME_SIGN = 1 << 5, // must have the very type of its user
  SN_TERM_UNSIGNED = 1 << 6,  // an operation that has no signed result
};

// In place of a term's index, for `element` and `lanes`.
enum { SN_LIKE_BOOL = 0xff, SN_LIKE_SCALAR = 0xff };

struct sn_term {
  uint8_t kind;
  uint8_t traits;
  uint8_t bases;   // a bit for each enum sn_base that it may have
  uint8_t element; // the first term of the pattern with its component type, signedness aside
  uint8_t lanes;   // the first with its number of components
  uint8_t binder;  // a variable's first occurrence
  uint8_t user;    // a tree's root is its own user
  uint8_t num_srcs;
  uint8_t srcs[SN_MAX_TERM_SRCS];
  uint16_t op;
  float number;
};

enum sn_freedom {
  SN_FREE_FINITE = 1 << 0,
  SN_FREE_UNSIGNED_ZERO = 1 << 1,
  SN_FREE_REASSOCIATION = 1 << 2,
  SN_FREE_CONTRACTION = 1 << 3,
  SN_FREE_RECIPROCAL = 1 << 4,
  SN_FREE_HEADROOM = 1 << 5,
  SN_FREE_ROUNDING = SN_FREE_REASSOCIATION | SN_FREE_CONTRACTION | SN_FREE_RECIPROCAL,
};

struct sn_rule {
  uint16_t first_term;
  uint16_t line;
  uint8_t result; // these three count from the first term
  uint8_t condition;
  uint8_t end;
  uint8_t needs; // enum sn_freedom
  bool late;
};

// One way in which a rule may match. A list of them ends with rule 0, which is no rule.
struct sn_candidate {
  uint16_t rule;
  uint16_t swaps; // a bit for each term of the pattern whose first two sources change places
  uint16_t probe;
};

extern const struct sn_term sn_terms[];
extern const struct sn_rule sn_rules[];
extern const uint32_t sn_num_rules;
extern const struct sn_candidate sn_candidates[];

// The trees. Each returns where the expression's list starts in sn_candidates, or 0 for none.
uint32_t sn_early_candidates(const struct sn_module *m, const struct sn_expr *expr);
uint32_t sn_late_candidates(const struct sn_module *m, const struct sn_expr *expr);

// The first candidate from `at` on whose inner operations, constants and repeated values are all in
// place, or 0. Most lists end here.
uint32_t sn_probe_candidates(const struct sn_module *m, const sn_ref *srcs, uint32_t at);

// The trees branch on a source's operation, and tell constants apart by their first component.
enum { SN_KEY_ZERO = SN_OP_COUNT, SN_KEY_ONE, SN_KEY_MINUS_ONE, SN_KEY_OTHER, SN_KEY_COUNT };

uint32_t sn_constant_key(const struct sn_module *m, sn_ref ref) __attribute__((pure));

static inline uint32_t sn_source_key(const struct sn_module *m, sn_ref ref) {
  sn_opcode op = sn_op(m, ref.value);
  return op == SN_OP_CONSTANT || op == SN_OP_CONSTANT_COMPOSITE ? sn_constant_key(m, ref) : op;
}

// Builds the rule's result if the rule matches, is allowed and pays. Otherwise returns none.
sn_ref sn_try_rule(struct sn_builder *b, const struct sn_expr *expr, struct sn_candidate candidate);

#endif
