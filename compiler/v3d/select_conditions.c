// Conditions and booleans. Every boolean is selected as a value in a register, which costs its
// tests and two moves. A user that wants a condition takes the tests from that instruction instead,
// and if all users do, the value is dead.
#include "compiler/v3d/select_alu.h"

enum { INVERTED = 1 << SN_V3D_INVERTED / 32 };

// Beyond this, a boolean of several tests is cheaper to keep than to test at each use.
enum { MOST_REPEATED_TESTS = 3 };

static uint32_t num_tests(const struct sn_v3d_condition *condition) {
  return sn_v3d_field(condition->code, SN_V3D_NUM_TESTS);
}

static struct sn_v3d_condition constant(bool holds) {
  return (struct sn_v3d_condition){.code = holds ? 0 : INVERTED};
}

static struct sn_v3d_condition one_test(uint32_t test, struct sn_operand a, struct sn_operand b) {
  return (struct sn_v3d_condition){sn_v3d_with_field(test, SN_V3D_NUM_TESTS, 1), {a, b}};
}

static bool integers_pass(uint32_t kind, uint32_t a, uint32_t b) {
  return kind == SN_V3D_EQUAL      ? a == b
         : kind == SN_V3D_DISJOINT ? !(a & b)
         : kind == SN_V3D_LESS     ? (int32_t)a < (int32_t)b
                                   : a < b;
}

// Some immediates appear only in selection: an index within a workgroup of one, for instance.
struct sn_v3d_condition sn_v3d_test(uint32_t test, struct sn_operand a, struct sn_operand b) {
  uint32_t kind = test & ~SN_V3D_TEST_FAILS;
  if (a.kind == SN_OPERAND_IMMEDIATE && b.kind == SN_OPERAND_IMMEDIATE && kind < SN_V3D_FLOAT_EQUAL)
    return constant(integers_pass(kind, a.value, b.value) == (kind == test));
  // Expansion has a shorter form for a zero that comes second.
  return kind == SN_V3D_EQUAL && sn_v3d_is_immediate(a, 0) ? one_test(test, b, a)
                                                           : one_test(test, a, b);
}

struct sn_v3d_condition sn_v3d_is_true(struct sn_operand boolean) {
  return sn_v3d_test(SN_V3D_EQUAL | SN_V3D_TEST_FAILS, boolean, sn_immediate(0));
}

// A single test is never inverted, so that it can join others.
struct sn_v3d_condition sn_v3d_not(struct sn_v3d_condition condition) {
  condition.code ^= num_tests(&condition) == 1 ? SN_V3D_TEST_FAILS : INVERTED;
  return condition;
}

static struct sn_v3d_condition as_one_test(struct sn_v3d_selector *s,
                                           struct sn_v3d_condition condition) {
  return sn_v3d_is_true(sn_v3d_boolean(s, condition));
}

struct sn_v3d_condition sn_v3d_both(struct sn_v3d_selector *s, struct sn_v3d_condition a,
                                    struct sn_v3d_condition b) {
  if (!num_tests(&a))
    return a.code ? a : b;
  if (!num_tests(&b))
    return b.code ? b : a;
  a = a.code & INVERTED ? as_one_test(s, a) : a;
  b = b.code & INVERTED ? as_one_test(s, b) : b;
  while (num_tests(&a) + num_tests(&b) > SN_V3D_MOST_TESTS) {
    struct sn_v3d_condition *longer = num_tests(&a) >= num_tests(&b) ? &a : &b;
    *longer = as_one_test(s, *longer);
  }
  uint32_t first = num_tests(&a);
  memcpy(a.srcs + 2 * (size_t)first, b.srcs, 2 * sizeof *b.srcs * num_tests(&b));
  a.code |= sn_v3d_field(b.code, SN_V3D_TESTS) << 4 * first;
  a.code = sn_v3d_with_field(a.code, SN_V3D_NUM_TESTS, first + num_tests(&b));
  return a;
}

// ---- Conditional instructions ----

struct sn_minstr *sn_v3d_append_if(struct sn_v3d_selector *s, struct sn_v3d_condition condition,
                                   uint32_t op, const struct sn_operand *dsts, uint32_t num_dsts,
                                   const struct sn_operand *srcs, uint32_t num_srcs) {
  bool asks_for_lanes = op == SN_MOP_BRANCH || op == SN_V3D_FLAFIRST; // which only flags can tell
  if (!num_tests(&condition) && (condition.code || asks_for_lanes)) {
    condition = one_test(SN_V3D_EQUAL | (condition.code ? SN_V3D_TEST_FAILS : 0), sn_immediate(0),
                         sn_immediate(0));
  }
  uint32_t tested = 2 * num_tests(&condition);
  bool is_untied = !tested && num_dsts && dsts && (dsts[0].flags & SN_TIED);
  num_srcs -= is_untied;
  struct sn_minstr *instr = sn_append(s->p, op, dsts, num_dsts, NULL, tested + num_srcs);
  instr->data = condition.code;
  memcpy(sn_srcs(s->p, instr), condition.srcs, tested * sizeof *srcs);
  if (srcs)
    memcpy(sn_srcs(s->p, instr) + tested, srcs, num_srcs * sizeof *srcs);
  if (is_untied)
    sn_dsts(s->p, instr)->flags &= ~SN_TIED;
  return instr;
}

struct sn_operand sn_v3d_choose(struct sn_v3d_selector *s, struct sn_v3d_condition condition,
                                struct sn_operand yes, struct sn_operand no) {
  if (!num_tests(&condition))
    return condition.code ? no : yes;
  if (sn_v3d_is_same(yes, no) || no.kind == SN_OPERAND_UNDEFINED)
    return yes;
  if (yes.kind == SN_OPERAND_UNDEFINED)
    return no;
  struct sn_operand result = sn_new_temp(s->p, false, 1);
  struct sn_operand tied = result;
  tied.flags |= SN_TIED;
  sn_v3d_append_if(s, condition, SN_V3D_MOV, &tied, 1, (struct sn_operand[]){yes, no}, 2);
  return result;
}

struct sn_operand sn_v3d_boolean(struct sn_v3d_selector *s, struct sn_v3d_condition condition) {
  return sn_v3d_choose(s, condition, sn_immediate(UINT32_MAX), sn_immediate(0));
}

// ---- The tests behind a boolean ----

static bool is_worth_repeating(const struct sn_module *m, sn_value boolean, uint32_t tests) {
  uint32_t repeated = 0;
  for (sn_use use = sn_first_use(m, boolean); tests > 1 && (use = sn_next_use(m, use));) {
    repeated += tests - 1;
    if (repeated > MOST_REPEATED_TESTS)
      return false;
  }
  return true;
}

// From another block, they must keep no more registers alive than the boolean would.
static bool are_at_hand(const struct sn_machine *p, const struct sn_minstr *maker) {
  uint32_t temps = 0;
  for (uint32_t i = 0; i < sn_v3d_condition_srcs(maker); i++)
    temps += sn_is_temp(sn_srcs(p, maker)[i]);
  return temps <= 1 || maker >= p->instrs.items + p->blocks.items[p->blocks.count - 1].first;
}

// Has no tests if the boolean is best read from its register.
static struct sn_v3d_condition tests_behind(struct sn_v3d_selector *s, sn_value v,
                                            struct sn_operand boolean) {
  struct sn_v3d_condition condition = {0};
  const struct sn_minstr *maker = sn_v3d_maker(s, boolean);
  uint32_t tested = maker && maker->op == SN_V3D_MOV ? sn_v3d_condition_srcs(maker) : 0;
  if (!tested)
    return condition;
  const struct sn_operand *srcs = sn_srcs(s->p, maker);
  if (sn_v3d_is_immediate(srcs[tested], UINT32_MAX) && sn_v3d_is_immediate(srcs[tested + 1], 0) &&
      is_worth_repeating(s->m, v, tested / 2) && are_at_hand(s->p, maker)) {
    condition.code = sn_v3d_field(maker->data, SN_V3D_CONDITION);
    memcpy(condition.srcs, srcs, tested * sizeof *srcs);
  }
  return condition;
}

static struct sn_v3d_condition condition_of(struct sn_v3d_selector *s, sn_value v,
                                            struct sn_operand boolean) {
  struct sn_v3d_condition condition = tests_behind(s, v, boolean);
  return num_tests(&condition) ? condition : sn_v3d_is_true(boolean);
}

struct sn_v3d_condition sn_v3d_condition_at(struct sn_v3d_selector *s, sn_ref boolean,
                                            uint32_t component) {
  return condition_of(s, boolean.value, sn_v3d_get(s, boolean, component));
}

struct sn_v3d_condition sn_v3d_condition_of(struct sn_v3d_selector *s, sn_ref boolean) {
  return sn_v3d_condition_at(s, boolean, 0);
}

// ---- Comparisons and logic ----

enum { SWAPS = 16, NO_TEST = 32 };

static uint32_t test_of(sn_opcode op) {
  switch (op) {
#define COMPARE(from, test)                                                                        \
  case SN_OP_##from:                                                                               \
    return SN_V3D_##test;
    COMPARE(FORD_EQUAL, FLOAT_EQUAL)
    COMPARE(FUNORD_NOT_EQUAL, FLOAT_EQUAL | SN_V3D_TEST_FAILS)
    COMPARE(FORD_LESS_THAN, FLOAT_LESS)
    COMPARE(FORD_LESS_THAN_EQUAL, FLOAT_AT_MOST)
    COMPARE(FORD_GREATER_THAN, FLOAT_LESS | SWAPS)
    COMPARE(FORD_GREATER_THAN_EQUAL, FLOAT_AT_MOST | SWAPS)
    COMPARE(IEQUAL, EQUAL)
    COMPARE(INOT_EQUAL, EQUAL | SN_V3D_TEST_FAILS)
    COMPARE(SLESS_THAN, LESS)
    COMPARE(SLESS_THAN_EQUAL, LESS | SWAPS | SN_V3D_TEST_FAILS)
    COMPARE(SGREATER_THAN, LESS | SWAPS)
    COMPARE(SGREATER_THAN_EQUAL, LESS | SN_V3D_TEST_FAILS)
    COMPARE(ULESS_THAN, BELOW)
    COMPARE(ULESS_THAN_EQUAL, BELOW | SWAPS | SN_V3D_TEST_FAILS)
    COMPARE(UGREATER_THAN, BELOW | SWAPS)
    COMPARE(UGREATER_THAN_EQUAL, BELOW | SN_V3D_TEST_FAILS)
#undef COMPARE
  case SN_OP_LOGICAL_EQUAL:
  case SN_OP_LOGICAL_NOT_EQUAL:
    return op == SN_OP_LOGICAL_EQUAL ? SN_V3D_EQUAL : SN_V3D_EQUAL | SN_V3D_TEST_FAILS;
  default:
    return NO_TEST;
  }
}

static struct sn_v3d_condition compare(struct sn_v3d_selector *s, sn_value v, uint32_t test,
                                       const struct sn_operand *x) {
  struct sn_operand masked[2];
  if ((test & ~SN_V3D_TEST_FAILS) == SN_V3D_EQUAL && sn_v3d_is_immediate(x[1], 0) &&
      sn_is_used_once(s->m, sn_src_value(s->m, v, 0)) &&
      sn_v3d_is_made_by(s, x[0], SN_V3D_AND, masked))
    return sn_v3d_test(SN_V3D_DISJOINT | test, masked[0], masked[1]);
  bool swaps = test & SWAPS;
  return sn_v3d_test(test & ~SWAPS, x[swaps], x[!swaps]);
}

// Booleans that are in registers anyway are combined there.
static struct sn_operand select_logic(struct sn_v3d_selector *s, sn_value v,
                                      const struct sn_operand *x) {
  struct sn_v3d_condition sides[2];
  bool has_tests = false;
  for (uint32_t i = 0; i < sn_num_srcs(s->m, v); i++) {
    sides[i] = tests_behind(s, sn_src_value(s->m, v, i), x[i]);
    has_tests |= num_tests(&sides[i]);
    sides[i] = num_tests(&sides[i]) ? sides[i] : sn_v3d_is_true(x[i]);
  }
  switch (sn_op(s->m, v)) {
  case SN_OP_LOGICAL_AND:
    return has_tests ? sn_v3d_boolean(s, sn_v3d_both(s, sides[0], sides[1]))
                     : sn_v3d_compute(s, SN_V3D_AND, x[0], x[1]);
  case SN_OP_LOGICAL_OR:
    if (!has_tests)
      return sn_v3d_compute(s, SN_V3D_OR, x[0], x[1]);
    return sn_v3d_boolean(s,
                          sn_v3d_not(sn_v3d_both(s, sn_v3d_not(sides[0]), sn_v3d_not(sides[1]))));
  default:
    return sn_v3d_boolean(s, sn_v3d_not(sides[0]));
  }
}

struct sn_operand sn_v3d_select_boolean(struct sn_v3d_selector *s, sn_value v,
                                        const struct sn_operand *x) {
  sn_opcode op = sn_op(s->m, v);
  if (op == SN_OP_LOGICAL_AND || op == SN_OP_LOGICAL_OR || op == SN_OP_LOGICAL_NOT)
    return select_logic(s, v, x);
  uint32_t test = test_of(op);
  return test == NO_TEST ? (struct sn_operand){0} : sn_v3d_boolean(s, compare(s, v, test, x));
}
