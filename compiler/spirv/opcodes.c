#include "compiler/spirv/opcodes.h"

// clang-format off
const uint16_t sn_op_by_spirv_opcode[SN_SPIRV_OPCODE_LIMIT] = {
#define X(enumerator, name, opcode, ...) [opcode] = SN_OP_##enumerator,
#include "compiler/ir/spirv_ops.def"
#undef X
};

const uint16_t sn_spirv_opcode_of[SN_OP_COUNT] = {
#define X(enumerator, name, opcode, ...) opcode,
#include "compiler/ir/all_ops.def"
#undef X
};
// clang-format on

#define X(enumerator, name, number, ...)                                                           \
  _Static_assert(SN_OP_##enumerator - SN_OP_FIRST_GLSL + 1 == (number), "a gap before " name);
#include "compiler/ir/glsl_ops.def"
#undef X

uint32_t sn_flag_decoration(uint32_t flag) {
  switch (flag) {
  case SN_EXACT:
    return SN_DecorationNoContraction;
  case SN_NON_UNIFORM:
    return SN_DecorationNonUniform;
  case SN_NO_SIGNED_WRAP:
    return SN_DecorationNoSignedWrap;
  case SN_NO_UNSIGNED_WRAP:
    return SN_DecorationNoUnsignedWrap;
  default:
    return SN_DecorationRelaxedPrecision;
  }
}

static void expect_parameters(struct sn_operand_walk *walk, char kind, uint32_t value) {
  const struct sn_enumerant *enumerant = sn_enumerant_by_value(kind, value);
  if (!enumerant)
    walk->unknown = true;
  else if (enumerant->parameters[0])
    walk->parameters = enumerant->parameters;
}

static void find_next_parameters(struct sn_operand_walk *walk) {
  for (; !*walk->parameters && walk->mask; walk->mask &= walk->mask - 1)
    expect_parameters(walk, walk->mask_kind, walk->mask & -walk->mask);
}

bool sn_operands_may_end(struct sn_operand_walk *walk) {
  find_next_parameters(walk);
  bool in_parameters = *walk->parameters;
  char letter = *(in_parameters ? walk->parameters : walk->signature);
  return !walk->in_string && (!letter || letter == '?' || letter == '*' || letter == '+' ||
                              (walk->optional && !in_parameters));
}

char sn_next_special_operand(struct sn_operand_walk *walk) {
  find_next_parameters(walk);
  const char **letters = *walk->parameters ? &walk->parameters : &walk->signature;
  if (**letters == '?') {
    walk->optional = true;
    ++*letters;
  }
  char letter = **letters;
  if (letter == '*' || letter == '+') {
    walk->optional = true;
    return letter == '*' ? 'i' : 'l';
  }
  // A string's letter stays until sn_saw_literal finds its end.
  if (letter && letter != 's')
    ++*letters;
  return letter;
}

void sn_saw_special_literal(struct sn_operand_walk *walk, char letter, uint32_t word) {
  if (letter == 's') {
    walk->in_string = word >> 24;
    if (!walk->in_string)
      ++*(*walk->parameters ? &walk->parameters : &walk->signature);
  } else if (sn_kind_is_mask(letter)) {
    walk->mask = word;
    walk->mask_kind = letter;
  } else if (letter == 'D' || letter == 'O') { // no other kind has parameters
    expect_parameters(walk, letter, word);
  }
}
