// Decodes categories 1 to 4. An opcode or modifier whose meaning Mesa neither states nor shows by
// using it is refused.
#include <math.h>

#include "bench/check/a6xx/wave_code.h"
#include "bench/check/a6xx/wave_numbers.h"
#include "bench/support/memory.h"

struct opcode {
  uint8_t action, domain, num_sources;
  bool half; // in category 3, where the opcode gives the width
};

static struct operand indexed_operand(uint32_t bits, bool half) {
  return (struct operand){.kind =
                              flag(bits, 10) ? OPERAND_INDEXED_CONSTANT : OPERAND_INDEXED_REGISTER,
                          .half = half,
                          .value = sign_extend(bits, 10)};
}

static struct operand constant_operand(uint32_t bits, bool half) {
  return (struct operand){.kind = OPERAND_CONSTANT, .half = half, .value = field(bits, 0, 10)};
}

// ---- Category 1 ----

static const char *decode_single_move(struct instruction *instr, bool half) {
  uint32_t bits = (uint32_t)instr->word;
  uint32_t form = field(instr->word, 53, 54);
  struct operand *source = &instr->src[0];
  if (form == 2 && !flag(instr->word, 43)) {
    *source = immediate_operand(half ? bits & 0xffff : bits);
  } else if (form == 1 && bits >> 11 == 0) {
    *source = constant_operand(bits, half);
  } else if (form == 0 && bits >> 11 == 1) {
    *source = indexed_operand(bits, half);
  } else if (form == 0 && bits >> 8 == 0) {
    *source = register_operand(bits, half);
  } else {
    return UNKNOWN_WORD;
  }
  source->advances = flag(instr->word, 43);
  instr->action = DO_MOVE;
  instr->num_sources = 1;
  instr->repeats = field(instr->word, 40, 41);
  instr->dst[0].advances = true;
  if (!flag(instr->word, 49))
    return NULL;
  instr->dst[0].kind = OPERAND_INDEXED_REGISTER;
  return source->kind >= OPERAND_INDEXED_REGISTER ? "a0.x indexes both sides of a move" : NULL;
}

// swz, gat and sct, as two or four pairs of a destination and a source.
static const char *decode_parallel_moves(struct instruction *instr, bool half) {
  enum { SWAP, GATHER, SCATTER };
  uint64_t word = instr->word;
  uint32_t form = field(word, 40, 41);
  if (form > SCATTER || flag(word, 43) || flag(word, 49) || field(word, 53, 54) ||
      (form == SWAP && field(word, 24, 31))) {
    return UNKNOWN_WORD;
  }
  instr->action = DO_PARALLEL_MOVES;
  instr->num_sources = form == SWAP ? 2 : 4;
  instr->src[0] = register_operand(field(word, 0, 7), half);
  for (uint32_t i = 1; i < instr->num_sources; i++) {
    uint32_t named = field(word, 8 * i, 8 * i + 7);
    instr->src[i] = register_operand(form == SCATTER ? field(word, 0, 7) + i : named, half);
    instr->dst[i] = instr->dst[0];
    if (form == GATHER)
      instr->dst[i].value += (int32_t)i;
    if (form == SCATTER)
      instr->dst[i].value = (int32_t)named;
    if (form == SWAP)
      instr->dst[i].value = (int32_t)field(word, 16, 23);
  }
  return NULL;
}

static const char *decode_ballot(struct instruction *instr) {
  uint64_t word = instr->word;
  if ((uint32_t)word || flag(word, 43) || flag(word, 49) || field(word, 53, 54) ||
      instr->alu.from != WAVE_U32 || instr->alu.to != WAVE_U32) {
    return UNKNOWN_WORD;
  }
  instr->action = DO_BALLOT;
  instr->repeats = field(word, 40, 41);
  instr->dst[0].advances = true;
  return NULL;
}

const char *wave_decode_move(struct instruction *instr) {
  uint64_t word = instr->word;
  struct alu_fields *alu = &instr->alu;
  alu->to = field(word, 46, 48);
  alu->from = field(word, 50, 52);
  alu->rounding = field(word, 55, 56);
  alu->domain = is_float_type(alu->from) ? DOMAIN_FLOAT : DOMAIN_BITS;
  if (flag(word, 42))
    return UNKNOWN_WORD;
  if (alu->from >= WAVE_U8 || alu->to >= WAVE_U8)
    return "8-bit types are not modelled";
  instr->dst[0] = register_operand(field(word, 32, 39), is_half_type(alu->to));
  switch (field(word, 57, 58)) {
  case 0:
    return decode_single_move(instr, is_half_type(alu->from));
  case 2:
    return decode_parallel_moves(instr, is_half_type(alu->from));
  case 3:
    return decode_ballot(instr);
  default:
    return UNKNOWN_WORD;
  }
}

// ---- Categories 2 to 4 ----

static const char *decode_float_immediate(uint32_t index, bool half, struct operand *source) {
  static const double values[] = {
      0, 0.5, 1, 2, M_E, M_PI, M_1_PI, M_LN2, M_LOG2E, M_LN2 / M_LN10, M_LN10 / M_LN2, 4};
  if (index >= COUNT_OF(values))
    return UNKNOWN_WORD;
  *source = immediate_operand(float_bits(values[index], half, TO_NEAREST_EVEN));
  return NULL;
}

// A 16-bit source of category 2 or 4.
static const char *decode_source(uint32_t bits, bool half, bool is_float, struct operand *source) {
  const char *fault = NULL;
  switch (field(bits, 11, 13)) {
  case 0:
    *source = register_operand(field(bits, 0, 7), half);
    if (field(bits, 8, 10))
      return UNKNOWN_WORD;
    break;
  case 1:
    *source = indexed_operand(bits, half);
    break;
  case 2:
  case 6:
    *source = constant_operand(bits, half);
    break;
  case 4:
    if (is_float)
      return "an integer immediate in a floating-point operation";
    *source = immediate_operand((uint32_t)sign_extend(bits, 11) & (half ? 0xffff : UINT32_MAX));
    break;
  case 5:
    if (!is_float)
      return "a floating-point immediate in an integer operation";
    fault = decode_float_immediate(field(bits, 0, 9), half, source);
    break;
  default:
    return UNKNOWN_WORD;
  }
  source->half = half;
  source->negate = flag(bits, 14);
  source->absolute = flag(bits, 15);
  return fault;
}

static void decode_common(struct instruction *instr, struct opcode opcode, bool half) {
  instr->action = opcode.action;
  instr->alu.domain = opcode.domain;
  instr->num_sources = opcode.num_sources;
  instr->repeats = field(instr->word, 40, 41);
  instr->alu.saturates = flag(instr->word, 42);
  instr->dst[0] = register_operand(field(instr->word, 32, 39), half != flag(instr->word, 46));
  instr->dst[0].advances = true;
}

// Without a repeat, the (r) bits of the first two sources count nops that follow.
static void decode_advances(struct instruction *instr, bool first, bool second) {
  if (instr->repeats == 0)
    instr->nops = first + 2 * second;
  instr->src[0].advances = first;
  instr->src[1].advances = second;
}

static const char *check_modifiers(const struct instruction *instr) {
  bool is_float = instr->alu.domain == DOMAIN_FLOAT;
  bool is_sum = instr->action == DO_ADD || instr->action == DO_SUBTRACT;
  bool clamps = is_float && instr->action != DO_COMPARE && instr->action != DO_INTERPOLATE;
  if (instr->alu.saturates && !clamps && !is_sum)
    return "this operation takes no (sat)";
  if (is_float || instr->action == DO_MODIFY)
    return NULL;
  bool inverts = instr->category == 2 && instr->alu.domain == DOMAIN_BITS;
  for (uint32_t i = 0; i < instr->num_sources; i++) {
    if (instr->src[i].absolute || (instr->src[i].negate && !inverts)) {
      return "this operation takes no (neg) or (abs)";
    }
  }
  return NULL;
}

static bool is_shared_operand(struct operand source) {
  return source.kind == OPERAND_REGISTER && is_shared_register(register_of(source, 0));
}

static bool uses_constant_port(struct operand source) {
  return source.kind == OPERAND_CONSTANT || source.kind == OPERAND_INDEXED_CONSTANT ||
         is_shared_operand(source);
}

static const struct opcode binary_opcodes[64] = {
    [0] = {DO_ADD, DOMAIN_FLOAT, 2, false},
    [1] = {DO_MIN, DOMAIN_FLOAT, 2, false},
    [2] = {DO_MAX, DOMAIN_FLOAT, 2, false},
    [3] = {DO_MULTIPLY, DOMAIN_FLOAT, 2, false},
    [4] = {DO_SIGN, DOMAIN_FLOAT, 1, false},
    [5] = {DO_COMPARE, DOMAIN_FLOAT, 2, false},
    [6] = {DO_MODIFY, DOMAIN_FLOAT, 1, false},
    [9] = {DO_FLOOR, DOMAIN_FLOAT, 1, false},
    [10] = {DO_CEIL, DOMAIN_FLOAT, 1, false},
    [11] = {DO_ROUND_EVEN, DOMAIN_FLOAT, 1, false},
    [13] = {DO_TRUNCATE, DOMAIN_FLOAT, 1, false},
    [16] = {DO_ADD, DOMAIN_UNSIGNED, 2, false},
    [17] = {DO_ADD, DOMAIN_SIGNED, 2, false},
    [18] = {DO_SUBTRACT, DOMAIN_UNSIGNED, 2, false},
    [19] = {DO_SUBTRACT, DOMAIN_SIGNED, 2, false},
    [20] = {DO_COMPARE, DOMAIN_UNSIGNED, 2, false},
    [21] = {DO_COMPARE, DOMAIN_SIGNED, 2, false},
    [22] = {DO_MIN, DOMAIN_UNSIGNED, 2, false},
    [23] = {DO_MIN, DOMAIN_SIGNED, 2, false},
    [24] = {DO_MAX, DOMAIN_UNSIGNED, 2, false},
    [25] = {DO_MAX, DOMAIN_SIGNED, 2, false},
    [26] = {DO_MODIFY, DOMAIN_SIGNED, 1, false},
    [28] = {DO_AND, DOMAIN_BITS, 2, false},
    [29] = {DO_OR, DOMAIN_BITS, 2, false},
    [30] = {DO_NOT, DOMAIN_BITS, 1, false},
    [31] = {DO_XOR, DOMAIN_BITS, 2, false},
    [48] = {DO_MULTIPLY_24, DOMAIN_UNSIGNED, 2, false},
    [49] = {DO_MULTIPLY_24, DOMAIN_SIGNED, 2, false},
    [50] = {DO_MULTIPLY_16, DOMAIN_UNSIGNED, 2, false},
    [51] = {DO_REVERSE, DOMAIN_BITS, 1, false},
    [52] = {DO_LEADING_BITS, DOMAIN_SIGNED, 1, false},
    [53] = {DO_LEADING_BITS, DOMAIN_BITS, 1, false},
    [54] = {DO_SHIFT_LEFT, DOMAIN_BITS, 2, false},
    [55] = {DO_SHIFT_RIGHT, DOMAIN_BITS, 2, false},
    [56] = {DO_SHIFT_SIGNED, DOMAIN_BITS, 2, false},
    [57] = {DO_INTERPOLATE, DOMAIN_FLOAT, 2, false},
    [61] = {DO_COUNT_BITS, DOMAIN_BITS, 1, false},
};

static const char *finish_interpolation(struct instruction *instr) {
  instr->alu.releases_varyings = flag(instr->word, 47);
  if (instr->src[0].kind != OPERAND_IMMEDIATE)
    return "a varying's slot must be an immediate";
  if (instr->action == DO_READ_FLAT || instr->dst[0].value == REGISTER_NOWHERE) {
    instr->src[1] = (struct operand){0};
    instr->num_sources = 1;
  } else if (instr->src[1].kind != OPERAND_REGISTER || instr->src[1].half) {
    return "barycentrics must be in full registers";
  }
  return check_modifiers(instr);
}

const char *wave_decode_binary(struct instruction *instr) {
  uint64_t word = instr->word;
  struct opcode opcode = binary_opcodes[field(word, 53, 58)];
  bool half = !flag(word, 52);
  if (opcode.domain == DOMAIN_NONE)
    return UNKNOWN_WORD;
  bool is_input = opcode.action == DO_INTERPOLATE;
  if (is_input && flag(word, 50))
    opcode.action = DO_READ_FLAT;
  decode_common(instr, opcode, half);
  for (uint32_t i = 0; i < opcode.num_sources; i++) {
    const char *fault = decode_source(field(word, 16 * i, 16 * i + 15), half,
                                      opcode.domain == DOMAIN_FLOAT && !is_input, &instr->src[i]);
    if (fault)
      return fault;
  }
  decode_advances(instr, flag(word, 43), flag(word, 51));
  if (is_input)
    return finish_interpolation(instr);
  instr->alu.condition = field(word, 48, 50);
  instr->alu.halves = flag(word, 47);
  if (opcode.action == DO_COMPARE && instr->alu.condition > IF_UNEQUAL)
    return UNKNOWN_WORD;
  if (instr->alu.halves && (opcode.action != DO_ADD || opcode.domain == DOMAIN_FLOAT)) {
    return "this operation takes no (ei)";
  }
  if (opcode.action == DO_COUNT_BITS && !half)
    return "cbits.b counts only half registers";
  if (uses_constant_port(instr->src[0]) && uses_constant_port(instr->src[1])) {
    return "both sources are constants or shared registers";
  }
  if (instr->src[0].kind == OPERAND_IMMEDIATE && instr->src[1].kind == OPERAND_IMMEDIATE) {
    return "both sources are immediates";
  }
  for (uint32_t i = 0; i < instr->num_sources && instr->repeats; i++) {
    if (instr->src[i].kind == OPERAND_IMMEDIATE && instr->src[i].advances)
      return "only a varying's slot is an immediate that advances";
  }
  return check_modifiers(instr);
}

// The first or last source of category 3. The shifting forms have immediates for constants.
static bool decode_short_source(uint32_t bits, bool half, bool shifts, struct operand *source) {
  if (flag(bits, 12)) {
    *source = shifts ? immediate_operand(field(bits, 0, 11)) : constant_operand(bits, half);
    source->half = half;
    return shifts || !flag(bits, 11);
  }
  *source = flag(bits, 11) ? indexed_operand(bits, half) : register_operand(bits, half);
  return flag(bits, 11) || bits < REGISTER_COUNT;
}

const char *wave_decode_ternary(struct instruction *instr) {
  static const struct opcode opcodes[32] = {
      [0] = {DO_MULTIPLY_ADD, DOMAIN_UNSIGNED, 3, true},
      [2] = {DO_MULTIPLY_ADD, DOMAIN_SIGNED, 3, true},
      [3] = {DO_MULTIPLY_HIGH_ADD, DOMAIN_UNSIGNED, 3, false},
      [4] = {DO_MULTIPLY_ADD, DOMAIN_UNSIGNED, 3, false},
      [5] = {DO_MULTIPLY_ADD, DOMAIN_SIGNED, 3, false},
      [6] = {DO_MULTIPLY_ADD, DOMAIN_FLOAT, 3, true},
      [7] = {DO_MULTIPLY_ADD, DOMAIN_FLOAT, 3, false},
      [8] = {DO_SELECT, DOMAIN_BITS, 3, true},
      [9] = {DO_SELECT, DOMAIN_BITS, 3, false},
      [24] = {DO_RIGHT_AND, DOMAIN_BITS, 3, false},
      [25] = {DO_LEFT_AND, DOMAIN_BITS, 3, false},
      [26] = {DO_RIGHT_OR, DOMAIN_BITS, 3, false},
      [27] = {DO_LEFT_OR, DOMAIN_BITS, 3, false},
      [28] = {DO_AND_OR, DOMAIN_BITS, 3, false},
  };
  uint64_t word = instr->word;
  bool shifts = flag(word, 13);
  struct opcode opcode = opcodes[field(word, 55, 58) + 16 * shifts];
  bool half = shifts ? !flag(word, 42) : opcode.half;
  if (opcode.domain == DOMAIN_NONE ||
      !decode_short_source(field(word, 0, 12), half, shifts, &instr->src[0]) ||
      !decode_short_source(field(word, 16, 28), half, shifts, &instr->src[2])) {
    return UNKNOWN_WORD;
  }
  decode_common(instr, opcode, half);
  if (shifts)
    instr->alu.saturates = false;
  instr->src[1] = register_operand(field(word, 47, 54), half);
  instr->src[0].negate = flag(word, 14);
  instr->src[1].negate = flag(word, 30);
  instr->src[2].negate = flag(word, 31);
  instr->src[2].advances = flag(word, 29);
  decode_advances(instr, flag(word, 43), flag(word, 15));
  if (is_shared_operand(instr->src[1]))
    return "the second source cannot be a shared register";
  return check_modifiers(instr);
}

const char *wave_decode_special(struct instruction *instr) {
  static const uint8_t actions[64] = {
      DO_RECIPROCAL, DO_INVERSE_ROOT,       DO_LOG2, DO_EXP2, DO_SIN, DO_COS,
      DO_ROOT,       [9] = DO_INVERSE_ROOT, DO_LOG2, DO_EXP2};
  uint32_t opcode = field(instr->word, 53, 58);
  bool half = !flag(instr->word, 52);
  if (actions[opcode] == DO_NOTHING)
    return UNKNOWN_WORD;
  if (opcode >= 8 ? !half : half && opcode >= 1 && opcode <= 3) {
    return "rsq, log2 and exp2 have one opcode for each width, and this is the other";
  }
  decode_common(instr, (struct opcode){actions[opcode], DOMAIN_FLOAT, 1, half}, half);
  const char *fault = decode_source(field(instr->word, 0, 15), half, true, &instr->src[0]);
  instr->src[0].advances = flag(instr->word, 43);
  if (uses_constant_port(instr->src[0]) || instr->src[0].kind == OPERAND_IMMEDIATE) {
    return "a special function reads only the lane's own registers";
  }
  if (instr->alu.saturates)
    return "this operation takes no (sat)";
  if (instr->repeats && instr->action == DO_RECIPROCAL)
    return "rcp does not repeat";
  return fault;
}
