// Copy propagation: reads each source from where its value first stood, as far as the instruction
// can encode that, and then makes the rest of the arithmetic encodable.
//
// Moves, negations, absolute values, narrowed constants and splits of collects are seen through;
// dead code takes what is no longer read. An immediate that does not fit goes to the constant file,
// and whatever is still illegal gets a move. One walk, and one more over the phis.
#include "compiler/a6xx/backend.h"
#include "compiler/a6xx/instr.h"
#include "compiler/base/float16.h"
#include "compiler/base/hash.h"

enum { MODIFIERS = SN_NEGATE | SN_ABSOLUTE };

// What is known of a temporary. An operand with no components is none.
struct origin {
  struct sn_operand copy_of; // its modifiers are a float's
  struct sn_operand vector;  // it is this component of that vector
  uint8_t component;
  bool is_float;      // of what is narrowed
  uint16_t narrowed;  // one past the word of the constant file that it is the half of
  uint32_t collected; // one past the index of the first source of the collect that makes it
};

struct propagator {
  struct sn_a6xx *a;
  struct sn_machine *p;
  struct origin *origins;
  uint32_t first_word; // of the immediates, in the constant file and in the data
  uint32_t first_datum;
  uint16_t *pool; // open addressing: one past an immediate's number
  uint32_t pool_mask;
};

// ---- Immediates ----

// An immediate's word in the constant file, or SN_NO_INDEX if that is full.
static uint32_t pool_immediate(struct propagator *r, uint32_t bits) {
  struct sn_a6xx *a = r->a;
  uint32_t slot = sn_hash_finish(sn_hash_add(0, bits)) & r->pool_mask;
  while (r->pool[slot] && a->data.items[r->first_datum + r->pool[slot] - 1] != bits)
    slot = (slot + 1) & r->pool_mask;
  uint32_t count = a->data.count - r->first_datum;
  if (!r->pool[slot]) {
    if (r->first_word + count >= a->constant_limit || count >= r->pool_mask / 2)
      return SN_NO_INDEX;
    sn_marray_push(r->p, &a->data, bits);
    r->pool[slot] = count + 1;
  }
  return r->first_word + r->pool[slot] - 1;
}

// A half constant is read from a 32-bit word: converted for a float, cut short for an integer.
static struct sn_operand to_uniform(struct propagator *r, struct sn_operand immediate,
                                    bool is_float) {
  uint32_t bits = immediate.value;
  if (is_float && sn_is_half(immediate)) {
    float wide = (float)sn_half_to_double(bits);
    memcpy(&bits, &wide, sizeof bits);
  }
  uint32_t word = pool_immediate(r, bits);
  return word == SN_NO_INDEX ? immediate
                             : sn_make_operand(SN_OPERAND_UNIFORM, word, sn_is_half(immediate));
}

static struct sn_operand apply_modifiers(struct sn_operand immediate, bool is_float) {
  uint32_t sign = sn_is_half(immediate) ? 1U << 15 : 1U << 31;
  bool is_negative = immediate.value & sign;
  bool flips = (immediate.flags & SN_ABSOLUTE && is_negative) != !!(immediate.flags & SN_NEGATE);
  if (flips)
    immediate.value = is_float ? immediate.value ^ sign : -immediate.value & (sign | (sign - 1));
  immediate.flags &= ~MODIFIERS;
  return immediate;
}

// The small table holds no negative floats, but a modifier makes them.
static bool fit_immediate(struct sn_operand *immediate, bool is_float) {
  if (sn_a6xx_fits_immediate(*immediate, is_float))
    return true;
  struct sn_operand negated = *immediate;
  negated.value ^= sn_is_half(negated) ? 1U << 15 : 1U << 31;
  if (!is_float || !sn_a6xx_fits_immediate(negated, true))
    return false;
  negated.flags |= SN_NEGATE;
  *immediate = negated;
  return true;
}

// ---- Legal arithmetic ----

static struct sn_operand to_register(struct propagator *r, struct sn_operand operand) {
  uint32_t modifiers = operand.flags & MODIFIERS;
  operand.flags &= ~MODIFIERS;
  operand = sn_a6xx_move(r->p, operand);
  operand.flags |= modifiers;
  return operand;
}

static bool is_uniform(struct sn_operand operand) {
  return operand.kind == SN_OPERAND_UNIFORM;
}

static bool is_immediate(struct sn_operand operand) {
  return operand.kind == SN_OPERAND_IMMEDIATE;
}

// At most one immediate and one constant.
static void legalise_two(struct propagator *r, struct sn_operand *x, uint32_t count,
                         bool is_float) {
  for (uint32_t i = count; i-- > 0;) {
    struct sn_operand other = count > 1 ? x[!i] : (struct sn_operand){0};
    bool other_is_final = i == 0;
    if (is_immediate(x[i]) && !(other_is_final && is_immediate(other)) &&
        fit_immediate(&x[i], is_float))
      continue;
    if (is_immediate(x[i]) && !is_uniform(other))
      x[i] = to_uniform(r, x[i], is_float);
    if (is_immediate(x[i]) || (is_uniform(x[i]) && is_uniform(other)))
      x[i] = to_register(r, x[i]);
  }
}

// No immediates, and a register in the middle.
static void legalise_three(struct propagator *r, struct sn_operand *x, uint32_t traits) {
  if (!sn_is_temp(x[1]) && sn_is_temp(x[0]) && traits & SN_A6XX_COMMUTES) {
    struct sn_operand first = x[0];
    x[0] = x[1];
    x[1] = first;
  }
  for (uint32_t i = 0; i < 3; i++) {
    if (i != 1 && is_immediate(x[i]))
      x[i] = to_uniform(r, x[i], traits & SN_A6XX_FLOAT);
    if (is_immediate(x[i]) || (i == 1 && is_uniform(x[i])))
      x[i] = to_register(r, x[i]);
  }
}

// Reads narrowed constants in place, as far as an instruction that is already legal has room.
static void read_half_constants(const struct propagator *r, const struct sn_minstr *instr,
                                struct sn_operand *x) {
  uint32_t traits = sn_a6xx_traits(instr->op);
  for (uint32_t i = 0; i < instr->num_srcs; i++) {
    const struct origin *origin = &r->origins[sn_is_temp(x[i]) ? x[i].value : 0];
    if (!origin->narrowed || origin->is_float != !!(traits & SN_A6XX_FLOAT))
      continue;
    struct sn_operand constant = sn_make_operand(SN_OPERAND_UNIFORM, origin->narrowed - 1, true);
    constant.flags |= x[i].flags & MODIFIERS;
    if (instr->num_srcs == 3 ? i != 1 : instr->num_srcs == 1 || !is_uniform(x[!i])) {
      x[i] = constant;
    } else if (instr->num_srcs == 3 && traits & SN_A6XX_COMMUTES && sn_is_temp(x[0])) {
      x[1] = x[0];
      x[0] = constant;
    }
  }
}

static bool is_arithmetic(const struct sn_minstr *instr) {
  uint32_t category = sn_a6xx_category(instr->op);
  return category >= 2 && category <= 4 && instr->op != SN_A6XX_BARY_F;
}

static void legalise(struct propagator *r, const struct sn_minstr *instr) {
  uint32_t traits = sn_a6xx_traits(instr->op);
  uint32_t category = sn_a6xx_category(instr->op);
  struct sn_operand x[3];
  uint32_t count = SN_MIN(instr->num_srcs, SN_COUNT(x));
  for (uint32_t i = 0; i < count; i++) {
    x[i] = sn_srcs(r->p, instr)[i];
    if (x[i].kind == SN_OPERAND_UNDEFINED)
      x[i] = sn_make_operand(SN_OPERAND_IMMEDIATE, 0, sn_is_half(x[i]));
    if (is_immediate(x[i]))
      x[i] = apply_modifiers(x[i], traits & SN_A6XX_FLOAT);
  }
  if (category == 2)
    legalise_two(r, x, count, traits & SN_A6XX_FLOAT);
  else if (category == 3 && count == 3)
    legalise_three(r, x, traits);
  else if (category == 4 && count == 1 && !sn_is_temp(x[0]))
    x[0] = to_register(r, x[0]);
  if (category != 4 && count && sn_is_half(x[0]))
    read_half_constants(r, instr, x);
  memcpy(sn_srcs(r->p, instr), x, count * sizeof *x);
}

// ---- Propagation ----

static bool takes_any_kind(const struct sn_minstr *instr) {
  return is_arithmetic(instr) || instr->op == SN_MOP_PHI || instr->op == SN_MOP_COLLECT ||
         (instr->op == SN_A6XX_MOV && instr->num_srcs == 1);
}

static uint32_t modifiers_of(const struct sn_minstr *instr) {
  if (!is_arithmetic(instr) || !(sn_a6xx_traits(instr->op) & SN_A6XX_FLOAT))
    return 0;
  return sn_a6xx_category(instr->op) == 3 ? SN_NEGATE : MODIFIERS;
}

static void propagate(const struct propagator *r, const struct sn_minstr *instr) {
  struct sn_operand *srcs = sn_srcs(r->p, instr);
  for (uint32_t i = 0; i < instr->num_srcs; i++) {
    if (!sn_is_temp(srcs[i]) || !r->origins[srcs[i].value].copy_of.components)
      continue;
    struct sn_operand source = r->origins[srcs[i].value].copy_of;
    if (source.flags & MODIFIERS & ~modifiers_of(instr) ||
        (!sn_is_temp(source) && !takes_any_kind(instr)))
      continue;
    if (srcs[i].flags & SN_ABSOLUTE)
      source.flags &= ~MODIFIERS;
    source.flags ^= srcs[i].flags & ~SN_HALF;
    srcs[i] = source;
  }
}

static bool is_copy(const struct sn_machine *p, const struct sn_minstr *instr) {
  if (instr->op != SN_A6XX_ABSNEG_F &&
      (instr->op != SN_A6XX_MOV ||
       sn_a6xx_field(instr, SN_A6XX_FIELD_TYPE) != sn_a6xx_field(instr, SN_A6XX_FIELD_SOURCE_TYPE)))
    return false;
  struct sn_operand source = sn_srcs(p, instr)[0];
  return instr->num_srcs == 1 && !instr->flags && !instr->reads && source.components == 1 &&
         sn_is_temp(sn_dsts(p, instr)[0]) && source.kind != SN_OPERAND_FIXED &&
         source.flags < SN_TARGET_OPERAND_FLAG;
}

static void learn_split(const struct propagator *r, const struct sn_minstr *instr) {
  const struct sn_operand *dsts = sn_dsts(r->p, instr);
  struct sn_operand vector = sn_srcs(r->p, instr)[0];
  uint32_t collected = r->origins[vector.value].collected;
  for (uint32_t i = 0; i < instr->num_dsts; i++) {
    if (!sn_is_temp(dsts[i]))
      continue;
    r->origins[dsts[i].value] = (struct origin){.vector = vector, .component = i};
    if (collected)
      r->origins[dsts[i].value].copy_of = r->p->operands.items[collected - 1 + i];
  }
}

static void learn_collect(const struct propagator *r, const struct sn_minstr *instr) {
  const struct sn_operand *srcs = sn_srcs(r->p, instr);
  struct origin *result = &r->origins[sn_dsts(r->p, instr)[0].value];
  result->collected = instr->operands + instr->num_dsts + 1;
  struct sn_operand whole = r->origins[sn_is_temp(srcs[0]) ? srcs[0].value : 0].vector;
  for (uint32_t i = 0; i < instr->num_srcs; i++) {
    const struct origin *part = &r->origins[sn_is_temp(srcs[i]) ? srcs[i].value : 0];
    if (whole.components != instr->num_srcs || part->vector.value != whole.value ||
        part->component != i)
      return;
  }
  result->copy_of = whole;
}

static void learn_narrowing(const struct propagator *r, const struct sn_minstr *move) {
  struct sn_operand source = sn_srcs(r->p, move)[0];
  struct sn_operand result = sn_dsts(r->p, move)[0];
  if (is_uniform(source) && sn_is_temp(result) && sn_a6xx_only_narrows(move)) {
    r->origins[result.value] =
        (struct origin){.narrowed = source.value + 1,
                        .is_float = sn_a6xx_field(move, SN_A6XX_FIELD_TYPE) == SN_A6XX_F16};
  }
}

static void visit(struct propagator *r, const struct sn_minstr *instr) {
  propagate(r, instr);
  if (is_copy(r->p, instr))
    r->origins[sn_dsts(r->p, instr)[0].value].copy_of = sn_srcs(r->p, instr)[0];
  else if (instr->op == SN_MOP_SPLIT)
    learn_split(r, instr);
  else if (instr->op == SN_MOP_COLLECT)
    learn_collect(r, instr);
  else if (instr->op == SN_A6XX_MOV)
    learn_narrowing(r, instr);
  struct sn_operand *first = sn_srcs(r->p, instr);
  if (is_arithmetic(instr))
    legalise(r, instr);
  else if (instr->op == SN_A6XX_MOV && first->kind == SN_OPERAND_UNDEFINED)
    first->kind = SN_OPERAND_IMMEDIATE;
  sn_keep(r->p, instr);
}

static void publish_immediates(const struct propagator *r) {
  struct sn_a6xx *a = r->a;
  uint32_t count = a->data.count - r->first_datum;
  if (!count)
    return;
  sn_marray_push(r->p, &a->constants,
                 (struct sn_a6xx_constants){.first_word = r->first_word,
                                            .num_words = count,
                                            .source = SN_A6XX_FROM_DATA,
                                            .offset = r->first_datum * sizeof(uint32_t)});
  a->constant_words = r->first_word + count;
}

bool sn_a6xx_propagate_copies(struct sn_a6xx *a) {
  struct sn_machine *p = &a->code;
  uint32_t pool_size = 16;
  while (pool_size < 4 * SN_MIN(p->instrs.count, a->constant_limit))
    pool_size *= 2;
  struct propagator r = {.a = a,
                         .p = p,
                         .origins = sn_scratch_zeroed(p->env, struct origin, p->temps.count),
                         .first_word = (a->constant_words + 3) / 4 * 4,
                         .first_datum = a->data.count,
                         .pool = sn_scratch_zeroed(p->env, uint16_t, pool_size),
                         .pool_mask = pool_size - 1};
  sn_rewrite_begin(p);
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    struct sn_minstrs old = sn_rewrite_block(p, block);
    for (uint32_t i = 0; i < old.count; i++)
      visit(&r, &old.items[i]);
  }
  sn_rewrite_end(p);
  for (uint32_t block = 0; block < p->blocks.count; block++)
    for (uint32_t i = p->blocks.items[block].first; p->instrs.items[i].op == SN_MOP_PHI; i++)
      propagate(&r, &p->instrs.items[i]);
  publish_immediates(&r);
  return true;
}
