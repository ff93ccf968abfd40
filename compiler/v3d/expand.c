// Takes conditions, lists of writes and the other macros apart, after assignment. What is left are
// single operations and signals, which meet in the flags, the ports and the multiplier's top half.
// One rewrite; linear.
#include "compiler/v3d/backend.h"

// To read and drop more words than this takes longer than to set the address again.
enum { MOST_SKIPPED_WORDS = 4 };

struct expander {
  struct sn_v3d *v;
  struct sn_machine *p;
  bool knows_stream; // in this block: which word the next ldunifa reads
  struct sn_v3d_uniform next_word;
};

static struct sn_minstr *emit(struct expander *e, uint32_t op, const struct sn_operand *dst,
                              const struct sn_operand *srcs, uint32_t num_srcs) {
  return sn_append(e->p, op, dst, dst != NULL, srcs, num_srcs);
}

// ---- Conditions ----

enum flag { Z, N, C };

static enum flag emit_test(struct expander *e, uint32_t test, struct sn_operand a,
                           struct sn_operand b) {
  static const struct {
    uint8_t op;
    uint8_t flag;
    bool swaps;
  } forms[] = {
      [SN_V3D_EQUAL] = {SN_V3D_XOR, Z},          [SN_V3D_DISJOINT] = {SN_V3D_AND, Z},
      [SN_V3D_LESS] = {SN_V3D_MIN, C, true},     [SN_V3D_BELOW] = {SN_V3D_SUB, C},
      [SN_V3D_FLOAT_EQUAL] = {SN_V3D_FCMP, Z},   [SN_V3D_FLOAT_LESS] = {SN_V3D_FCMP, N},
      [SN_V3D_FLOAT_AT_MOST] = {SN_V3D_FCMP, C},
  };
  struct sn_operand srcs[] = {forms[test].swaps ? b : a, forms[test].swaps ? a : b};
  bool is_with_zero = b.kind == SN_OPERAND_IMMEDIATE && !b.value;
  if (is_with_zero && (test == SN_V3D_EQUAL || test == SN_V3D_LESS)) {
    emit(e, SN_V3D_MOV, NULL, &a, 1);
    return test == SN_V3D_EQUAL ? Z : N;
  }
  emit(e, test == SN_V3D_EQUAL ? SN_V3D_SUB : forms[test].op, NULL, srcs, 2); // either ALU has sub
  return forms[test].flag;
}

// A push cannot invert, so after a first test that is to fail, A is the opposite of what is wanted.
// The second test then turns it round, with a nor.
static uint32_t effect_of(uint32_t index, enum flag flag, bool fails, bool first_fails) {
  if (!index)
    return SN_V3D_PUSH_Z + flag;
  return (index == 1 && first_fails ? SN_V3D_NOR_NZ : SN_V3D_AND_Z) + 4 * flag + fails;
}

static enum sn_v3d_write_if expand_condition(struct expander *e, const struct sn_minstr *instr) {
  uint32_t count = sn_v3d_condition_srcs(instr) / 2;
  if (!count)
    return SN_V3D_ALWAYS;
  uint32_t tests = sn_v3d_field(instr->data, SN_V3D_TESTS);
  uint32_t reused = sn_v3d_field(instr->data, SN_V3D_WRITE_IF);
  bool first_fails = tests & SN_V3D_TEST_FAILS;
  for (uint32_t i = 0; i < count && !reused; i++, tests >>= 4) {
    const struct sn_operand *pair = sn_srcs(e->p, instr) + 2 * (size_t)i;
    enum flag flag = emit_test(e, tests & (SN_V3D_TEST_FAILS - 1), pair[0], pair[1]);
    e->p->instrs.items[e->p->instrs.count - 1].data = sn_v3d_with_field(
        0, SN_V3D_FLAGS, effect_of(i, flag, tests & SN_V3D_TEST_FAILS, first_fails));
  }
  bool is_inverted = sn_v3d_field(instr->data, SN_V3D_INVERTED) != (count == 1 && first_fails);
  return (reused ? reused : SN_V3D_IF_A) + (is_inverted ? SN_V3D_IF_NOT_A - SN_V3D_IF_A : 0);
}

// ---- Lists of writes ----

static bool continues_write(uint32_t port) {
  return port > SN_V3D_CONFIGURATION;
}

// Returns the slot after the write that starts at `slot`.
static uint32_t expand_write(struct expander *e, const struct sn_minstr *instr, uint32_t slot) {
  const struct sn_operand *list = sn_srcs(e->p, instr);
  uint32_t port = list[slot].value;
  uint32_t op = port == SN_V3D_CONFIGURATION ? SN_V3D_WRTMUC : SN_V3D_MOV;
  struct sn_operand srcs[3] = {list[slot + 1]};
  uint32_t count = 1;
  for (slot += 2; slot < instr->num_srcs && continues_write(list[slot].value); slot += 2) {
    if (list[slot].value != SN_V3D_SIDEBAND)
      op = list[slot].value == SN_V3D_PLUS ? SN_V3D_ADD : SN_V3D_VFPACK;
    srcs[count++] = list[slot + 1];
  }
  emit(e, op, NULL, srcs, count)->flags = op == SN_V3D_WRTMUC ? 0 : port;
  return slot;
}

static void expand_writes(struct expander *e, const struct sn_minstr *instr) {
  uint32_t write_if = expand_condition(e, instr);
  for (uint32_t slot = sn_v3d_condition_srcs(instr); slot < instr->num_srcs;)
    slot = expand_write(e, instr, slot);
  if (write_if)
    e->p->instrs.items[e->p->instrs.count - 1].data =
        sn_v3d_with_field(0, SN_V3D_WRITE_IF, write_if);
}

// ---- Other macros ----

static void expand_varying(struct expander *e, const struct sn_minstr *instr) {
  struct sn_operand dsts[] = {sn_dsts(e->p, instr)[0], sn_dsts(e->p, instr)[instr->num_dsts - 1]};
  sn_append(e->p, SN_V3D_LDVARY, dsts, instr->num_dsts, NULL, 0);
  if (instr->num_srcs)
    emit(e, SN_V3D_FMUL, dsts, (struct sn_operand[]){dsts[0], *sn_srcs(e->p, instr)}, 2);
  bool adds = instr->num_srcs || instr->flags == SN_V3D_LINEAR;
  emit(e, adds ? SN_V3D_ADD_CONSTANT : SN_V3D_TAKE_CONSTANT, &dsts[1], dsts, 1);
}

// How many words lie between the stream's place and this one; UINT32_MAX if it is out of reach.
static uint32_t words_before(const struct expander *e, struct sn_v3d_uniform word) {
  bool is_near = e->knows_stream && word.kind == e->next_word.kind &&
                 word.binding == e->next_word.binding && word.element == e->next_word.element &&
                 word.data - e->next_word.data <= 4 * MOST_SKIPPED_WORDS;
  return is_near ? (word.data - e->next_word.data) / 4 : UINT32_MAX;
}

static void expand_stream(struct expander *e, const struct sn_minstr *instr) {
  uint32_t first = 0;
  uint32_t end = instr->num_dsts;
  while (end && !sn_is_temp(sn_dsts(e->p, instr)[end - 1]))
    end--;
  struct sn_operand address = *sn_srcs(e->p, instr);
  uint32_t skipped = UINT32_MAX;
  bool is_fixed = instr->num_srcs == 1 && address.kind == SN_OPERAND_UNIFORM;
  if (is_fixed) {
    struct sn_v3d_uniform word = e->v->uniforms.items[address.value];
    for (; first < end && !sn_is_temp(sn_dsts(e->p, instr)[first]); first++)
      word.data += 4;
    skipped = words_before(e, word);
    address = first ? sn_v3d_uniform(e->v, word) : address;
    e->next_word = word;
    e->next_word.data += 4 * (end - first);
  }
  e->knows_stream = is_fixed;
  struct sn_operand terms[] = {address, sn_srcs(e->p, instr)[instr->num_srcs - 1]};
  if (skipped == UINT32_MAX)
    emit(e, instr->num_srcs > 1 ? SN_V3D_ADD : SN_V3D_MOV, NULL, terms, instr->num_srcs)->flags =
        SN_V3D_UNIFA;
  for (; skipped && skipped != UINT32_MAX; skipped--)
    emit(e, SN_V3D_LDUNIFA, NULL, NULL, 0);
  for (uint32_t i = first; i < end; i++) {
    struct sn_operand dst = sn_dsts(e->p, instr)[i];
    emit(e, SN_V3D_LDUNIFA, sn_is_temp(dst) ? &dst : NULL, NULL, 0);
  }
}

// The operands of a conditional operation are moved up over those of its tests.
static void expand_operation(struct expander *e, struct sn_minstr instr) {
  uint32_t write_if = expand_condition(e, &instr);
  uint32_t tested = sn_v3d_condition_srcs(&instr);
  if (tested && instr.num_dsts)
    sn_dsts(e->p, &instr)[tested] = *sn_dsts(e->p, &instr);
  instr.operands += tested;
  instr.num_srcs -= tested;
  if (instr.op == SN_V3D_FLAFIRST) {
    instr.op = write_if == SN_V3D_IF_A ? SN_V3D_FLAFIRST : SN_V3D_FLNAFIRST;
    write_if = SN_V3D_ALWAYS;
  } else if (instr.op == SN_V3D_IMUL) {
    const struct sn_operand *srcs = sn_srcs(e->p, &instr);
    emit(e, SN_V3D_MULTOP, NULL, (struct sn_operand[]){srcs[0], srcs[1]}, 2);
    instr.op = SN_V3D_UMUL24;
  }
  instr.data = sn_v3d_with_field(0, SN_V3D_WRITE_IF, write_if);
  instr.reads = instr.writes = 0; // the order now follows from the units that they use
  sn_keep(e->p, &instr);
}

static void expand(struct expander *e, const struct sn_minstr *instr) {
  switch (instr->op) {
  case SN_MOP_DELETED:
  case SN_MOP_INPUTS:
    break;
  case SN_MOP_JUMP:
    sn_keep(e->p, instr);
    break;
  case SN_MOP_END:
    expand_writes(e, instr);
    emit(e, SN_MOP_END, NULL, NULL, 0);
    break;
  case SN_V3D_LOOKUP:
    expand_writes(e, instr);
    break;
  case SN_V3D_VARYING:
    expand_varying(e, instr);
    break;
  case SN_V3D_STREAM:
    expand_stream(e, instr);
    break;
  default:
    expand_operation(e, *instr);
  }
}

bool sn_v3d_expand(struct sn_v3d *v) {
  struct expander e = {.v = v, .p = &v->code};
  sn_rewrite_begin(e.p);
  for (uint32_t block = 0; block < e.p->blocks.count; block++) {
    struct sn_minstrs old = sn_rewrite_block(e.p, block);
    e.knows_stream = false;
    for (uint32_t i = 0; i < old.count; i++)
      expand(&e, &old.items[i]);
  }
  sn_rewrite_end(e.p);
  return true;
}
