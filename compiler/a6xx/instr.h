// Adreno's operations in the machine IR: what the target's fields of an instruction mean, and which
// operands each operation takes. docs/a6xx/isa.md describes the hardware.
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
  SN_A6XX_EI = 1 << 4,
  SN_A6XX_UL = 1 << 5, // on a relative move: the last to read this value of a0
};

// An operand's flag: (r), a source that moves on by one register with each repeat.
enum { SN_A6XX_ADVANCES = SN_TARGET_OPERAND_FLAG };

// Fixed operands, after p0, a0 and a1: the shared registers, which hold one value for the whole
// wave. Each names a vec4 from its x; a move's ELEMENT reads another component. Whatever writes one
// is awaited with (ss). The workgroup's ID arrives in r48, so r49 is the first that is free.
// A destination of kind SN_OPERAND_UNDEFINED is the dummy register, r63.x.
enum { SN_A6XX_R48 = 3, SN_A6XX_R49, SN_A6XX_R50, SN_A6XX_R51, SN_A6XX_R52 };

enum sn_a6xx_rounding { SN_A6XX_TO_ZERO, SN_A6XX_TO_EVEN, SN_A6XX_UP, SN_A6XX_DOWN };

// The ORDERS of a barrier: .w, .r, .l and .g.
enum {
  SN_A6XX_ORDERS_WRITES = 1 << 0,
  SN_A6XX_ORDERS_READS = 1 << 1,
  SN_A6XX_ORDERS_LOCAL = 1 << 2,
  SN_A6XX_ORDERS_GLOBAL = 1 << 3,
};

// The fields of `data`: X(name, first bit, bits); ops.def says which an operation has. Those of
// different categories overlap, but none overlaps REPEAT or NOPS.
#define SN_A6XX_FIELDS(X)                                                                          \
  X(TYPE, 0, 3)        /* of a move's result, or of what memory or a texture holds */              \
  X(SOURCE_TYPE, 3, 3) /* of a move's source */                                                    \
  X(CONDITION, 6, 3)                                                                               \
  X(ROUNDING, 9, 2)                                                                                \
  X(REPEAT, 11, 3)                                                                                 \
  X(NOPS, 14, 2)                                                                                   \
  X(ELEMENT, 16, 6)                                                                                \
  X(MASK, 3, 4)                                                                                    \
  X(BASE, 7, 3) /* the hardware's descriptor set */                                                \
  X(NON_UNIFORM, 10, 1)                                                                            \
  X(IS_3D, 21, 1)                                                                                  \
  X(IS_ARRAY, 22, 1)                                                                               \
  X(IS_SHADOW, 23, 1)                                                                              \
  X(HAS_OFFSET, 24, 1)                                                                             \
  X(IS_PROJECTED, 25, 1)                                                                           \
  X(IS_TYPED, 26, 1)                                                                               \
  X(CLUSTER, 27, 2)                                                                                \
  X(DEMOTES, 3, 1) /* a kill whose lanes must go on, as helpers */                                 \
  X(DIMENSIONS, 29, 2)                                                                             \
  X(ORDERS, 3, 4)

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

// In category 2, an immediate holds the bits of its value: the encoder finds a float in the
// hardware's small table. An integer must lie within -511 to 511, as a number of its own width.
enum sn_a6xx_trait {
  SN_A6XX_FLOAT = 1 << 0,    // its sources are floats, and take SN_NEGATE and SN_ABSOLUTE as such
  SN_A6XX_SIGNED = 1 << 1,   // they take them as integers
  SN_A6XX_COMMUTES = 1 << 2, // its first two sources
  SN_A6XX_COMPARES = 1 << 3,
  // The flag that must come before its result is read or overwritten. Besides, categories 4 to 6
  // read their sources late, so (ss) must come before one of those is overwritten.
  SN_A6XX_AWAIT_SS = 1 << 4,
  SN_A6XX_AWAIT_SY = 1 << 5,
  SN_A6XX_BRANCHES = 1 << 6, // its last source is the block that it leads to
  SN_A6XX_TEXTURE = 1 << 7,  // category 5, with a descriptor
  SN_A6XX_SAMPLER = 1 << 8,
  SN_A6XX_BINDLESS = 1 << 9, // category 6, with a descriptor
  SN_A6XX_ATOMIC = 1 << 10,

  SN_A6XX_SAMPLES = SN_A6XX_TEXTURE | SN_A6XX_SAMPLER | SN_A6XX_AWAIT_SY,
  SN_A6XX_BINDLESS_ATOMIC = SN_A6XX_BINDLESS | SN_A6XX_ATOMIC | SN_A6XX_AWAIT_SY,
};

// An operation that every target has is in none of the hardware's categories.
enum { SN_A6XX_PSEUDO = 8 };

// Appends a move of a scalar, and gives its result.
struct sn_operand sn_a6xx_move(struct sn_machine *p, struct sn_operand source);

// Appends a READ_ARRAY or a WRITE_ARRAY.
void sn_a6xx_array_move(struct sn_machine *p, uint32_t op, struct sn_operand dst,
                        const struct sn_operand *srcs, uint32_t element);

// Of one of those two: whether it goes through a0.
static inline bool sn_a6xx_is_indexed(const struct sn_machine *p, const struct sn_minstr *move) {
  return sn_srcs(p, move)[1].kind == SN_OPERAND_FIXED;
}

struct sn_a6xx_operation {
  uint8_t category; // xor SN_A6XX_PSEUDO, so that the shared operations need no entries
  uint8_t opcode;
  uint8_t sources;
  uint32_t traits;
};

extern const struct sn_a6xx_operation sn_a6xx_operations[SN_A6XX_OP_COUNT];

static inline uint32_t sn_a6xx_category(uint32_t op) {
  return sn_a6xx_operations[op].category ^ SN_A6XX_PSEUDO;
}

static inline uint32_t sn_a6xx_traits(uint32_t op) {
  return sn_a6xx_operations[op].traits;
}

static inline uint32_t sn_a6xx_opcode(uint32_t op) {
  return sn_a6xx_operations[op].opcode;
}

static inline uint32_t sn_a6xx_num_sources(uint32_t op) {
  return sn_a6xx_operations[op].sources;
}

const char *sn_a6xx_op_name(uint32_t op);

static inline bool sn_a6xx_is_half_type(uint32_t type) {
  return type != SN_A6XX_F32 && type != SN_A6XX_U32 && type != SN_A6XX_S32;
}

// Whether a move narrows 32 bits to 16 just as arithmetic does when it reads a half constant.
static inline bool sn_a6xx_only_narrows(const struct sn_minstr *move) {
  uint32_t from = sn_a6xx_field(move, SN_A6XX_FIELD_SOURCE_TYPE);
  return !sn_a6xx_is_half_type(from) && sn_a6xx_field(move, SN_A6XX_FIELD_TYPE) == from - 1 &&
         sn_a6xx_field(move, SN_A6XX_FIELD_ROUNDING) == SN_A6XX_TO_ZERO;
}

// Where the hardware's table holds the float of these bits, or -1. It holds no negative ones.
int sn_a6xx_float_index(uint32_t bits, bool half);

// Whether category 2 can encode this immediate, for an operation on floats or on integers. A float
// may be of either sign, which the encoder turns into a modifier.
bool sn_a6xx_fits_immediate(struct sn_operand immediate, bool is_float);

#endif
