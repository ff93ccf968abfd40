// From machine instructions to 64-bit words: flow, moves, arithmetic and barriers.
// docs/a6xx/isa.md has the bit fields.
#include "compiler/a6xx/encoder.h"

enum { MODIFIERS = SN_NEGATE | SN_ABSOLUTE };

void sn_cannot_encode(const struct sn_encoder *e, const char *why) {
  uint32_t op = e->instr->op;
  const char *name = op >= SN_MOP_FIRST_TARGET ? sn_a6xx_op_name(op)
                     : op == SN_MOP_END        ? "end"
                                               : "a pseudo-operation";
  sn_fail(e->p->env, SINTER_ERROR_INTERNAL, "cannot encode instruction %u, %s: %s", e->position,
          name, why);
}

static bool has_flag(const struct sn_encoder *e, uint32_t flag) {
  return e->instr->flags & flag;
}

static uint32_t repeats(const struct sn_encoder *e) {
  return sn_encoder_fit(e, SN_ENCODER_FIELD(e, REPEAT), 2, "it repeats more than 3 times");
}

static bool advances(struct sn_operand operand) {
  return operand.flags & SN_A6XX_ADVANCES;
}

// ---- Registers ----

static uint32_t shared_register(const struct sn_encoder *e, struct sn_operand operand,
                                uint32_t span) {
  sn_encoder_require(e, operand.value >= SN_A6XX_R48 && operand.value <= SN_A6XX_R52 && span <= 4,
                     "a fixed operand is not a shared register, or overruns it");
  return SN_A6XX_FIRST_SHARED + 4 * (operand.value - SN_A6XX_R48);
}

// A register of which the instruction reaches `span` components.
static uint32_t source_register(const struct sn_encoder *e, struct sn_operand operand,
                                uint32_t span) {
  if (operand.kind == SN_OPERAND_FIXED)
    return shared_register(e, operand, span);
  return operand.kind == SN_OPERAND_UNDEFINED ? 0 : sn_encoder_temp(e, operand, span);
}

static uint32_t source_span(const struct sn_encoder *e, struct sn_operand operand) {
  return advances(operand) ? 1 + SN_ENCODER_FIELD(e, REPEAT) : 1;
}

static uint32_t destination(const struct sn_encoder *e) {
  struct sn_operand dst = e->dsts[0];
  uint32_t span = 1 + SN_ENCODER_FIELD(e, REPEAT);
  if (sn_is_temp(dst))
    return sn_encoder_temp(e, dst, span);
  if (dst.kind == SN_OPERAND_UNDEFINED)
    return SN_A6XX_DUMMY_NUMBER;
  sn_encoder_require(e, dst.kind == SN_OPERAND_FIXED, "its result is not a register");
  if (dst.value >= SN_A6XX_R48)
    return shared_register(e, dst, span);
  sn_encoder_require(e, span == 1, "it repeats into p0, a0 or a1");
  sn_encoder_require(e, dst.value == SN_A6XX_P0 || sn_is_half(dst) || e->instr->op == SN_A6XX_MOVA,
                     "a0 and a1 are half registers");
  return dst.value == SN_A6XX_P0   ? SN_A6XX_P0_NUMBER
         : dst.value == SN_A6XX_A0 ? SN_A6XX_A0_NUMBER
                                   : SN_A6XX_A1_NUMBER;
}

static uint32_t constant_word(const struct sn_encoder *e, struct sn_operand operand) {
  sn_encoder_require(e, operand.value <= 2048 - source_span(e, operand),
                     "a constant lies past c511.w");
  return operand.value;
}

// ---- Category 0 ----

static uint64_t predicate(const struct sn_encoder *e) {
  sn_encoder_require(e, sn_is_fixed(e->srcs[0], SN_A6XX_P0), "its condition is not p0");
  return sn_at((e->srcs[0].flags & SN_NEGATE) != 0, 52);
}

static uint32_t branch_distance(const struct sn_encoder *e) {
  struct sn_operand target = e->srcs[e->instr->num_srcs - 1];
  sn_encoder_require(e, target.kind == SN_OPERAND_IMMEDIATE && target.value < e->p->blocks.count,
                     "its target is not a block");
  return e->block_words[target.value] - e->position;
}

static uint64_t encode_flow(const struct sn_encoder *e) {
  uint32_t op = e->instr->op;
  uint32_t opcode = sn_a6xx_opcode(op);
  uint32_t repeat = SN_ENCODER_FIELD(e, REPEAT);
  sn_encoder_expect(e, 0, op == SN_A6XX_CHMASK ? e->instr->num_srcs : sn_a6xx_num_sources(op));
  sn_encoder_require(e, repeat <= (op == SN_A6XX_NOP ? 5 : 0), "it repeats too often");
  uint64_t word = sn_at(opcode & 15, 55) | sn_at(opcode >> 4, 49) | sn_at(repeat, 40);
  if (sn_a6xx_traits(op) & SN_A6XX_BRANCHES)
    word |= branch_distance(e);
  switch (op) {
  case SN_A6XX_BR:
  case SN_A6XX_KILL:
    return word | predicate(e);
  case SN_A6XX_BANY:
    return word | predicate(e) | sn_at(4, 37);
  case SN_A6XX_BALL:
    return word | predicate(e) | sn_at(5, 37);
  case SN_A6XX_GETLAST:
    return word | sn_at(2, 52); // groups of 8
  default:
    return word;
  }
}

// ---- Category 1 ----

// An immediate takes its width from the type.
static uint64_t move_types(const struct sn_encoder *e, struct sn_operand dst,
                           struct sn_operand src) {
  uint32_t from = SN_ENCODER_FIELD(e, SOURCE_TYPE);
  sn_encoder_require(e,
                     src.kind == SN_OPERAND_IMMEDIATE || src.kind == SN_OPERAND_UNDEFINED ||
                         sn_a6xx_is_half_type(from) == sn_is_half(src),
                     "its source type is not as wide as its source");
  sn_encoder_require(e, !(src.flags & MODIFIERS), "a source has a modifier");
  return sn_at(sn_encoder_type(e, dst), 46) | sn_at(from, 50) |
         sn_at(SN_ENCODER_FIELD(e, ROUNDING), 55);
}

static uint64_t move_source(const struct sn_encoder *e, uint32_t element, bool half) {
  struct sn_operand src = e->srcs[0];
  if (src.kind == SN_OPERAND_TEMP || src.kind == SN_OPERAND_FIXED) {
    return (source_register(e, src, element + source_span(e, src)) + element) |
           sn_at(advances(src), 43);
  }
  sn_encoder_require(e, !element, "only a register has elements");
  if (src.kind == SN_OPERAND_UNIFORM)
    return constant_word(e, src) | sn_at(advances(src), 43) | sn_at(1, 53);
  uint32_t bits = src.kind == SN_OPERAND_IMMEDIATE ? src.value : 0;
  sn_encoder_require(e, !half || bits <= UINT16_MAX || bits >= 0xffff8000,
                     "an immediate is wider than its type");
  return (half ? bits & UINT16_MAX : bits) | sn_at(2, 53);
}

static uint64_t encode_address_move(const struct sn_encoder *e) {
  bool is_a0 = sn_is_fixed(e->dsts[0], SN_A6XX_A0);
  struct sn_operand src = e->srcs[0];
  sn_encoder_require(e, is_a0 || sn_is_fixed(e->dsts[0], SN_A6XX_A1), "it must write a0 or a1");
  sn_encoder_require(
      e,
      !(src.flags & MODIFIERS) &&
          (sn_is_half(src) || src.kind == SN_OPERAND_IMMEDIATE || src.kind == SN_OPERAND_UNDEFINED),
      "its source must be 16 bits wide, with no modifier");
  uint32_t type = is_a0 ? SN_A6XX_S16 : SN_A6XX_U16;
  return move_source(e, 0, true) | sn_at(destination(e), 32) | sn_at(type, 46) | sn_at(type, 50);
}

static uint64_t encode_relative_move(const struct sn_encoder *e) {
  struct sn_operand src = e->srcs[0];
  uint32_t element = SN_ENCODER_FIELD(e, ELEMENT);
  uint64_t word = move_types(e, e->dsts[0], src) | sn_at(!!(e->instr->flags & SN_A6XX_UL), 45);
  sn_encoder_require(e, sn_is_fixed(e->srcs[1], SN_A6XX_A0), "its index is not a0");
  if (e->instr->op == SN_A6XX_WRITE_ARRAY) {
    bool half = sn_a6xx_is_half_type(SN_ENCODER_FIELD(e, SOURCE_TYPE));
    return word | move_source(e, 0, half) | sn_at(sn_encoder_tied(e) + element, 32) | sn_at(1, 49);
  }
  word |= SN_A6XX_RELATIVE_SOURCE | sn_at(destination(e), 32);
  if (e->instr->op == SN_A6XX_READ_ARRAY)
    return word | (sn_encoder_source(e, src) + element);
  sn_encoder_require(e, src.kind == SN_OPERAND_UNIFORM, "its source is not a constant");
  return word | SN_A6XX_RELATIVE_CONSTANT |
         sn_encoder_fit(e, src.value, 9, "an indexed constant starts past c127.w");
}

static uint64_t encode_swap(const struct sn_encoder *e) {
  uint64_t types = move_types(e, e->dsts[0], e->srcs[0]) | move_types(e, e->dsts[1], e->srcs[1]);
  return types | sn_encoder_source(e, e->srcs[0]) | sn_at(sn_encoder_source(e, e->srcs[1]), 8) |
         sn_at(sn_encoder_temp(e, e->dsts[1], 1), 16) |
         sn_at(sn_encoder_temp(e, e->dsts[0], 1), 32);
}

static uint64_t encode_lane_mask(const struct sn_encoder *e) {
  struct sn_operand dst = e->dsts[0];
  sn_encoder_require(e, dst.kind == SN_OPERAND_FIXED && dst.components && !sn_is_half(dst),
                     "it must write full shared registers");
  return sn_at(shared_register(e, dst, dst.components), 32) | sn_at(dst.components - 1, 40) |
         sn_at(SN_A6XX_U32, 46) | sn_at(SN_A6XX_U32, 50);
}

static uint64_t encode_move(const struct sn_encoder *e) {
  uint32_t op = e->instr->op;
  sn_encoder_expect(e, op == SN_A6XX_SWZ ? 2 : 1, sn_a6xx_num_sources(op));
  if (op == SN_A6XX_MOV) {
    bool half = sn_a6xx_is_half_type(SN_ENCODER_FIELD(e, SOURCE_TYPE));
    return move_types(e, e->dsts[0], e->srcs[0]) | sn_at(repeats(e), 40) |
           move_source(e, SN_ENCODER_FIELD(e, ELEMENT), half) | sn_at(destination(e), 32);
  }
  sn_encoder_require(e, !SN_ENCODER_FIELD(e, REPEAT), "it cannot repeat");
  uint64_t word = sn_at(sn_a6xx_opcode(op), 57);
  switch (op) {
  case SN_A6XX_MOVA:
    return word | encode_address_move(e);
  case SN_A6XX_SWZ:
    return word | encode_swap(e);
  case SN_A6XX_MOVMSK:
    return word | encode_lane_mask(e);
  default:
    return word | encode_relative_move(e);
  }
}

// ---- Categories 2 to 4 ----

// A negative float is the table's entry with (neg), which (abs) would have undone.
static uint32_t float_immediate(const struct sn_encoder *e, struct sn_operand src, bool half) {
  uint32_t sign = sn_is_half(src) ? 1U << 15 : 1U << 31;
  int index = sn_a6xx_float_index(src.value & (sign - 1), sn_is_half(src));
  sn_encoder_require(e, index >= 0 && sn_is_half(src) == half,
                     "a float is not in the hardware's table, or is of the wrong width");
  bool negative = (src.value & sign) && !(src.flags & SN_ABSOLUTE);
  return (uint32_t)index | half << 10 | 5 << 11 | (negative ^ ((src.flags & SN_NEGATE) != 0)) << 14;
}

// A number that is not negative is the same in either width.
static uint32_t integer_immediate(const struct sn_encoder *e, struct sn_operand src, bool half) {
  int32_t value = sn_is_half(src) ? (int16_t)src.value : (int32_t)src.value;
  sn_encoder_require(e,
                     sn_a6xx_fits_immediate(src, false) && (value >= 0 || sn_is_half(src) == half),
                     "an immediate is outside -511 to 511, or is of the wrong width");
  return ((uint32_t)value & 0x7ff) | 4 << 11 | ((src.flags & SN_NEGATE) != 0) << 14;
}

static uint32_t register_or_constant(const struct sn_encoder *e, struct sn_operand src, bool half) {
  sn_encoder_require(e, sn_is_half(src) == half || src.kind == SN_OPERAND_UNDEFINED,
                     "a source is of the wrong width");
  if (src.kind == SN_OPERAND_UNIFORM)
    return SN_A6XX_CONSTANT_SOURCE | constant_word(e, src);
  return source_register(e, src, source_span(e, src));
}

// The 16 bits of a source in categories 2 and 4.
static uint32_t wide_source(const struct sn_encoder *e, struct sn_operand src, uint32_t traits,
                            bool half) {
  sn_encoder_require(e, !(src.flags & MODIFIERS) || (traits & (SN_A6XX_FLOAT | SN_A6XX_SIGNED)),
                     "a source has a modifier");
  uint32_t absolute = ((src.flags & SN_ABSOLUTE) != 0) << 15;
  if (src.kind != SN_OPERAND_IMMEDIATE)
    return register_or_constant(e, src, half) | ((src.flags & SN_NEGATE) != 0) << 14 | absolute;
  return absolute |
         (traits & SN_A6XX_FLOAT ? float_immediate(e, src, half) : integer_immediate(e, src, half));
}

// The bits that say (r) of the first two sources; without a repeat, they count nops instead.
static uint32_t advances_or_nops(const struct sn_encoder *e) {
  uint32_t nops = SN_ENCODER_FIELD(e, NOPS);
  if (!SN_ENCODER_FIELD(e, REPEAT))
    return nops;
  sn_encoder_require(e, !nops, "it has both a repeat and nops");
  return advances(e->srcs[0]) | (e->instr->num_srcs > 1 && advances(e->srcs[1])) << 1;
}

static uint64_t arithmetic_result(const struct sn_encoder *e, bool half) {
  uint32_t dst = destination(e);
  bool converts = dst < SN_A6XX_P0_NUMBER && sn_is_half(e->dsts[0]) != half;
  return sn_at(dst, 32) | sn_at(repeats(e), 40) | sn_at(has_flag(e, SN_A6XX_SAT), 42) |
         sn_at(converts, 46);
}

static bool is_located(struct sn_operand src) {
  return src.kind != SN_OPERAND_IMMEDIATE && src.kind != SN_OPERAND_UNDEFINED;
}

// Constants and shared registers come through one port.
static bool is_wave_wide(struct sn_operand src) {
  return src.kind == SN_OPERAND_UNIFORM || src.kind == SN_OPERAND_FIXED;
}

static uint64_t encode_binary(const struct sn_encoder *e) {
  uint32_t op = e->instr->op;
  uint32_t traits = sn_a6xx_traits(op);
  uint32_t count = sn_a6xx_num_sources(op);
  sn_encoder_expect(e, 1, count);
  struct sn_operand a = e->srcs[0];
  struct sn_operand b = e->srcs[count - 1];
  bool half = sn_is_half(is_located(a) || b.kind == SN_OPERAND_UNDEFINED ? a : b);
  uint64_t word = wide_source(e, a, traits, half);
  if (count == 2) {
    sn_encoder_require(e, !is_wave_wide(a) || !is_wave_wide(b), "it reads two constants");
    sn_encoder_require(e, a.kind != SN_OPERAND_IMMEDIATE || b.kind != SN_OPERAND_IMMEDIATE,
                       "it has two immediates");
    word |= sn_at(wide_source(e, b, traits, half), 16);
  }
  if (traits & SN_A6XX_COMPARES) {
    sn_encoder_require(e, SN_ENCODER_FIELD(e, CONDITION) <= SN_A6XX_NE, "it has no condition");
    word |= sn_at(SN_ENCODER_FIELD(e, CONDITION), 48);
  }
  sn_encoder_require(e, op != SN_A6XX_BARY_F || !SN_ENCODER_FIELD(e, NOPS), "it cannot hold nops");
  uint32_t pair = advances_or_nops(e);
  return word | arithmetic_result(e, half) | sn_at(pair & 1, 43) | sn_at(pair >> 1, 51) |
         sn_at(has_flag(e, SN_A6XX_EI), 47) | sn_at(!half, 52) | sn_at(sn_a6xx_opcode(op), 53);
}

static uint64_t encode_ternary(const struct sn_encoder *e) {
  static const uint8_t source_bit[] = {0, 47, 16};
  static const uint8_t negate_bit[] = {14, 30, 31};
  uint32_t op = e->instr->op;
  sn_encoder_expect(e, 1, 3);
  sn_encoder_require(e, !is_wave_wide(e->srcs[1]), "its second source is a constant");
  bool half = op == SN_A6XX_MAD_F16 || op == SN_A6XX_SEL_B16;
  uint32_t forbidden = sn_a6xx_traits(op) & SN_A6XX_FLOAT ? SN_ABSOLUTE : MODIFIERS;
  uint64_t word = 0;
  for (uint32_t i = 0; i < 3; i++) {
    struct sn_operand src = e->srcs[i];
    sn_encoder_require(e, !(src.flags & forbidden), "a source has a modifier");
    word |= sn_at(register_or_constant(e, src, half), source_bit[i]) |
            sn_at((src.flags & SN_NEGATE) != 0, negate_bit[i]);
  }
  uint32_t pair = advances_or_nops(e);
  return word | arithmetic_result(e, half) | sn_at(pair & 1, 43) | sn_at(pair >> 1, 15) |
         sn_at(repeats(e) && advances(e->srcs[2]), 29) | sn_at(sn_a6xx_opcode(op), 55);
}

static uint64_t encode_function(const struct sn_encoder *e) {
  sn_encoder_expect(e, 1, 1);
  sn_encoder_require(e, !is_wave_wide(e->srcs[0]) && e->srcs[0].kind != SN_OPERAND_IMMEDIATE,
                     "its source must be a register");
  bool half = sn_is_half(e->srcs[0]);
  return wide_source(e, e->srcs[0], SN_A6XX_FLOAT, half) | arithmetic_result(e, half) |
         sn_at(advances_or_nops(e), 43) | sn_at(!half, 52) |
         sn_at(sn_a6xx_opcode(e->instr->op), 53);
}

// ---- Any instruction ----

static uint64_t encode_barrier(const struct sn_encoder *e) {
  sn_encoder_expect(e, 0, 0);
  return sn_at(1, 49) | sn_at(SN_ENCODER_FIELD(e, ORDERS), 51) |
         sn_at(sn_a6xx_opcode(e->instr->op), 55);
}

static uint64_t encode_operation(const struct sn_encoder *e, uint32_t category) {
  switch (category) {
  case 0:
    return e->instr->op == SN_MOP_END ? sn_at(SN_A6XX_END_OPCODE, 55) : encode_flow(e);
  case 1:
    return encode_move(e);
  case 2:
    return encode_binary(e);
  case 3:
    return encode_ternary(e);
  case 4:
    return encode_function(e);
  case 5:
    return sn_encode_texture(e);
  case 6:
    return sn_encode_memory(e);
  default:
    return encode_barrier(e);
  }
}

static uint64_t encode_instruction(const struct sn_encoder *e) {
  enum { ANYWHERE = SN_A6XX_SY | SN_A6XX_JP, EARLY = ANYWHERE | SN_A6XX_SS };
  enum { ARITHMETIC = EARLY | SN_A6XX_SAT };
  static const uint8_t flags_of[] = {EARLY,
                                     EARLY | SN_A6XX_UL,
                                     ARITHMETIC | SN_A6XX_EI,
                                     ARITHMETIC,
                                     ARITHMETIC,
                                     ANYWHERE,
                                     ANYWHERE,
                                     ANYWHERE};
  uint32_t category = e->instr->op == SN_MOP_END ? 0 : sn_a6xx_category(e->instr->op);
  sn_encoder_require(e, category != SN_A6XX_PSEUDO, "it was not lowered");
  sn_encoder_require(e, !(e->instr->flags & ~flags_of[category]),
                     "its category has no bit for (ss), (sat) or (ei)");
  sn_encoder_require(e, category == 2 || category == 3 || !SN_ENCODER_FIELD(e, NOPS),
                     "it cannot hold nops");
  sn_encoder_require(e, category < 5 || !SN_ENCODER_FIELD(e, REPEAT), "it cannot repeat");
  return encode_operation(e, category) | sn_at(has_flag(e, SN_A6XX_SS), 44) |
         sn_at(has_flag(e, SN_A6XX_JP), 59) | sn_at(has_flag(e, SN_A6XX_SY), 60) |
         sn_at(category, 61);
}

static bool takes_a_word(const struct sn_minstr *instr) {
  return instr->op != SN_MOP_INPUTS && instr->op != SN_MOP_DELETED;
}

uint64_t *sn_a6xx_encode(struct sn_a6xx *a, uint32_t *count) {
  const struct sn_machine *p = &a->code;
  uint32_t *block_words = sn_scratch(p->env, uint32_t, p->blocks.count);
  uint32_t total = 0;
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    block_words[block] = total;
    for (uint32_t i = p->blocks.items[block].first; i < p->blocks.items[block].end; i++)
      total += takes_a_word(&p->instrs.items[i]);
  }
  uint64_t *words = sn_scratch(p->env, uint64_t, p->instrs.count);
  struct sn_encoder e = {.p = p, .block_words = block_words};
  for (uint32_t i = 0; i < p->instrs.count; i++) {
    e.instr = &p->instrs.items[i];
    if (!takes_a_word(e.instr))
      continue;
    e.dsts = sn_dsts(p, e.instr);
    e.srcs = sn_srcs(p, e.instr);
    words[e.position] = encode_instruction(&e);
    e.position++;
  }
  *count = e.position;
  return words;
}
