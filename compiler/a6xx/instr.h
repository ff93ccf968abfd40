// Adreno's operations in the machine IR: what the target's fields of an instruction mean, and which
// operands each operation takes. docs/a6xx-isa.md describes the hardware.
#ifndef SN_A6XX_INSTR_H
#define SN_A6XX_INSTR_H

#include "compiler/machine/ir.h"

enum sn_a6xx_op {
  SN_A6XX_BEFORE_FIRST_OP = SN_MOP_FIRST_TARGET - 1,
#define X(enumerator, ...) SN_A6XX_##enumerator,
#include "compiler/a6xx/ops.def"
#undef X
  SN_A6XX_OP_COUNT
};

// These two are numbered as the hardware does.
enum sn_a6xx_type {
  SN_A6XX_F16,
  SN_A6XX_F32,
  SN_A6XX_U16,
  SN_A6XX_U32,
  SN_A6XX_S16,
  SN_A6XX_S32,
  SN_A6XX_U8,
  SN_A6XX_S8
};
enum sn_a6xx_condition { SN_A6XX_LT, SN_A6XX_LE, SN_A6XX_GT, SN_A6XX_GE, SN_A6XX_EQ, SN_A6XX_NE };

// An instruction's `flags`.
enum {
  SN_A6XX_SAT = 1 << 0,
  SN_A6XX_SS = 1 << 1,
  SN_A6XX_SY = 1 << 2,
  SN_A6XX_JP = 1 << 3,
  SN_A6XX_EI = 1 << 4
};

// The fields of `data`: X(name, first bit, bits). A branch's target is its last source.
#define SN_A6XX_FIELDS(X)                                                                          \
  X(TYPE, 0, 3)        /* of a move's result, or of what memory or a texture holds */              \
  X(SOURCE_TYPE, 3, 3) /* of a move's source */                                                    \
  X(CONDITION, 6, 3)                                                                               \
  X(ROUNDING, 9, 2)                                                                                \
  X(REPEAT, 11, 3)                                                                                 \
  X(NOPS, 14, 2)

enum sn_a6xx_field {
#define X(name, first, bits) SN_A6XX_FIELD_##name = (first) << 8 | (bits),
  SN_A6XX_FIELDS(X)
#undef X
};

static inline uint32_t sn_a6xx_field(const struct sn_minstr *instr, enum sn_a6xx_field field) {
  return instr->data >> (field >> 8) & ((1U << (field & 0xff)) - 1);
}

static inline void sn_a6xx_set_field(struct sn_minstr *instr, enum sn_a6xx_field field,
                                     uint32_t value) {
  instr->data =
      (instr->data & ~(((1U << (field & 0xff)) - 1) << (field >> 8))) | value << (field >> 8);
}

// In categories 2 and 4, an immediate holds the bits of its value: the encoder finds a float in the
// hardware's small table. An integer must lie within -511 to 511, as a number of its own width.
enum sn_a6xx_trait {
  SN_A6XX_FLOAT = 1 << 0,    // its sources are floats, and take SN_NEGATE and SN_ABSOLUTE as such
  SN_A6XX_SIGNED = 1 << 1,   // they take them as integers
  SN_A6XX_COMMUTES = 1 << 2, // its first two sources
  SN_A6XX_COMPARES = 1 << 3,
};

// An operation that every target has is in none of the hardware's categories.
enum { SN_A6XX_PSEUDO = 8 };

uint32_t sn_a6xx_category(uint32_t op);
uint32_t sn_a6xx_traits(uint32_t op);
const char *sn_a6xx_op_name(uint32_t op);

// Whether category 2 can encode this immediate, for an operation on floats or on integers.
bool sn_a6xx_fits_immediate(struct sn_operand immediate, bool is_float);

#endif
