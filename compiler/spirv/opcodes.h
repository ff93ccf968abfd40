// SPIR-V's binary form: opcode numbers, and the walk through an instruction's operands that the
// reader and the writer share.
#ifndef SN_SPIRV_OPCODES_H
#define SN_SPIRV_OPCODES_H

#include "compiler/ir/ir.h"

enum sn_spirv_opcode {
#define X(enumerator, name, opcode, ...) SN_SPV_##enumerator = (opcode),
#include "compiler/ir/spirv_ops.def"
#undef X
};

enum {
  SN_SPIRV_MAGIC = 0x07230203,
  SN_SPIRV_HEADER_WORDS = 5,
  SN_SPIRV_MAX_ID_BOUND = 4194303, // the specification's universal limit
  SN_SPIRV_OPCODE_LIMIT = 7168,
};

extern const uint16_t sn_op_by_spirv_opcode[SN_SPIRV_OPCODE_LIMIT];

// For GLSL.std.450, the number within that set. 0 for the IR's own operations.
extern const uint16_t sn_spirv_opcode_of[SN_OP_COUNT];

// SN_OP_NONE if there is no such operation.
static inline sn_opcode sn_op_from_spirv(uint32_t opcode) {
  return opcode < SN_SPIRV_OPCODE_LIMIT ? sn_op_by_spirv_opcode[opcode] : SN_OP_NONE;
}

// The set numbers its operations from 1, without gaps.
static inline sn_opcode sn_op_from_glsl(uint32_t number) {
  return number - 1 < SN_OP_COUNT - SN_OP_FIRST_GLSL ? SN_OP_FIRST_GLSL + number - 1 : SN_OP_NONE;
}

// Among the globals, these stand for OpSpecConstantOp.
static inline bool sn_op_is_spec_operation(sn_opcode op) {
  if (op < SN_OP_FIRST_SPIRV || op >= SN_OP_FIRST_GLSL)
    return false;
  return sn_op_is(op, SN_LANEWISE) || op == SN_OP_VECTOR_SHUFFLE || op == SN_OP_COMPOSITE_EXTRACT ||
         op == SN_OP_COMPOSITE_INSERT || op == SN_OP_BITCAST ||
         op == SN_OP_COOPERATIVE_MATRIX_LENGTH_KHR || op == SN_OP_COOPERATIVE_MATRIX_LENGTH_NV;
}

// The decoration that a single flag stands for; 0 is RelaxedPrecision. Not for SN_IN_BOUNDS.
uint32_t sn_flag_decoration(uint32_t flag);

struct sn_operand_walk {
  const char *signature;  // what is left of it
  const char *parameters; // what is left of an enumerant's
  uint32_t mask;          // bits whose parameters are still to come
  char mask_kind;
  bool optional; // the instruction may end here
  bool in_string;
  bool unknown; // an enumerant was not in the table, so what follows it is a guess
};

static inline struct sn_operand_walk sn_begin_operands(const char *signature) {
  return (struct sn_operand_walk){.signature = signature, .parameters = ""};
}

char sn_next_special_operand(struct sn_operand_walk *walk);
void sn_saw_special_literal(struct sn_operand_walk *walk, char letter, uint32_t word);

// Takes the next word's letter: 'i' for an id, another for a literal, 0 at the end.
static SN_ALWAYS_INLINE char sn_next_operand(struct sn_operand_walk *walk) {
  char letter = *walk->signature;
  if (*walk->parameters || walk->mask || letter == '?')
    return sn_next_special_operand(walk);
  if (letter == '*' || letter == '+') {
    walk->optional = true;
    return letter == '*' ? 'i' : 'l';
  }
  walk->signature += letter && letter != 's';
  return letter;
}

// May the instruction end here?
bool sn_operands_may_end(struct sn_operand_walk *walk);

// Tells the walk a literal's value, which decides what follows.
static SN_ALWAYS_INLINE void sn_saw_literal(struct sn_operand_walk *walk, char letter,
                                            uint32_t word) {
  if (letter != 'l')
    sn_saw_special_literal(walk, letter, word);
}

#endif
