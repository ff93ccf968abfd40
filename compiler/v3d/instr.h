// V3D's instructions in the machine IR. Every temporary is one full register, and register unit 2n
// is rfn. Accumulators and the uniform stream appear only when instructions are paired into words.
//
// A source may be a temporary, an immediate of any size, a uniform (an index into the program's
// table) or undefined. The pass `small-immediates` leaves each operation at most one source that
// must come through the stream.
//
// Until expansion nothing lives in the flags. An instruction carries its *condition* instead, as
// tests of its first sources:
//
//   dst <- a0 b0 a1 b1 ... | its own sources | old     old, SN_TIED, only if it has a destination
//
// so a conditional MOV is a select. After expansion each test is an instruction with a FLAGS field,
// and a conditional one has WRITE_IF.
#ifndef SN_V3D_INSTR_H
#define SN_V3D_INSTR_H

#include "compiler/machine/ir.h"

enum sn_v3d_op {
  SN_V3D_NOP = 0, // in a word
  SN_V3D_BEFORE_FIRST_OP = SN_MOP_FIRST_TARGET - 1,
#define X(enumerator, name, sources, traits) SN_V3D_##enumerator,
#include "compiler/v3d/ops.def"
#undef X
  SN_V3D_OP_END
};

enum sn_v3d_trait {
  SN_V3D_ON_ADD = 1 << 0,
  SN_V3D_ON_MUL = 1 << 1,
  SN_V3D_COMMUTES = 1 << 2,
  SN_V3D_UNPACKS = 1 << 3,   // its sources may have SN_V3D_LOW_HALF or SN_V3D_HIGH_HALF
  SN_V3D_TAKES_ABS = 1 << 4, // or SN_ABSOLUTE. None takes SN_NEGATE.
  SN_V3D_USES_SFU = 1 << 5,
  SN_V3D_NEEDS_FILE = 1 << 6, // it can write neither an accumulator nor a port
  SN_V3D_IS_ORDERED = 1 << 7, // it reads or changes state outside the registers
  SN_V3D_NO_RESULT = 1 << 8,
};

struct sn_v3d_op_info {
  char name[13];
  uint8_t num_srcs;
  uint16_t traits;
};

extern const struct sn_v3d_op_info sn_v3d_ops[SN_V3D_OP_END]; // zeros for the shared operations

static inline bool sn_v3d_op_is(uint32_t op, uint32_t traits) {
  return sn_v3d_ops[op].traits & traits;
}

const char *sn_v3d_op_name(uint32_t op);

// A float source that is one half of its register, widened.
enum { SN_V3D_LOW_HALF = SN_TARGET_OPERAND_FLAG, SN_V3D_HIGH_HALF = SN_TARGET_OPERAND_FLAG << 1 };
enum { SN_V3D_MODIFIERS = SN_ABSOLUTE | SN_V3D_LOW_HALF | SN_V3D_HIGH_HALF };

// ---- Conditions ----

enum sn_v3d_test {
  SN_V3D_EQUAL,    // of bits
  SN_V3D_DISJOINT, // a & b is 0
  SN_V3D_LESS,
  SN_V3D_BELOW,       // unsigned
  SN_V3D_FLOAT_EQUAL, // these three fail for a NaN, and their sources may have modifiers
  SN_V3D_FLOAT_LESS,
  SN_V3D_FLOAT_AT_MOST,
  SN_V3D_TEST_FAILS = 8, // added to one of those
};

enum { SN_V3D_MOST_TESTS = 4 };

// The fields of an instruction's `data`: 32 times the first bit, plus the width.
enum sn_v3d_field {
  SN_V3D_TESTS = 32 * 0 + 16, // four bits each; the condition is that all hold
  SN_V3D_NUM_TESTS = 32 * 16 + 3,
  SN_V3D_INVERTED = 32 * 19 + 1,  // or that not all do
  SN_V3D_CONDITION = 32 * 0 + 20, // those three together
  SN_V3D_WRITE_IF = 32 * 20 + 3,  // enum sn_v3d_write_if; until expansion, a flag that is reused
  SN_V3D_FLAGS = 32 * 23 + 4,     // enum sn_v3d_flag_effect
};

static inline uint32_t sn_v3d_field(uint32_t data, enum sn_v3d_field field) {
  return data >> field / 32 & ((1U << field % 32) - 1);
}

static inline uint32_t sn_v3d_with_field(uint32_t data, enum sn_v3d_field field, uint32_t value) {
  return (data & ~(((1U << field % 32) - 1) << field / 32)) | value << field / 32;
}

// How many of an instruction's sources belong to its condition. A jump's `data` is not ours.
static inline uint32_t sn_v3d_condition_srcs(const struct sn_minstr *instr) {
  bool has_fields = instr->op >= SN_MOP_FIRST_TARGET || instr->op == SN_MOP_BRANCH;
  return has_fields ? 2 * sn_v3d_field(instr->data, SN_V3D_NUM_TESTS) : 0;
}

enum sn_v3d_write_if { SN_V3D_ALWAYS, SN_V3D_IF_A, SN_V3D_IF_B, SN_V3D_IF_NOT_A, SN_V3D_IF_NOT_B };

// In the hardware's order. A push moves flag A to B.
enum sn_v3d_flag_effect {
  SN_V3D_KEEP_FLAGS,
  SN_V3D_PUSH_Z,
  SN_V3D_PUSH_N,
  SN_V3D_PUSH_C,
  SN_V3D_AND_Z,
  SN_V3D_AND_NZ,
  SN_V3D_NOR_NZ,
  SN_V3D_NOR_Z,
  SN_V3D_AND_N,
  SN_V3D_AND_NN,
  SN_V3D_NOR_NN,
  SN_V3D_NOR_N,
  SN_V3D_AND_C,
  SN_V3D_AND_NC,
  SN_V3D_NOR_NC,
  SN_V3D_NOR_C,
};

// ---- Modes: the `flags` of an instruction ----

// SN_MOP_BRANCH takes its first successor if its condition holds in any lane that counts.
enum sn_v3d_lanes {
  SN_V3D_ALL_LANES,  // even those that the hardware never started, whose registers hold anything
  SN_V3D_LIVE_LANES, // those with a sample flag: no helper, and none that has discarded
  SN_V3D_LIVE_QUADS, // those whose quad has one
};

// Of a VARYING without a source. SN_V3D_IN_PARTS gives two results: the varying and constant terms.
enum sn_v3d_varying_mode { SN_V3D_LINEAR, SN_V3D_CONSTANT_TERM, SN_V3D_IN_PARTS };

enum { SN_V3D_IS_LAST_SWITCH = 1 }; // of THRSW

// ---- Ports ----

// The hardware's "magic" destinations. After expansion, an ALU operation without a destination has
// one as its mode, or 0. With SN_V3D_TMUAU or SN_V3D_TLBU, its last source is the word that the
// port takes from the stream.
enum sn_v3d_port_number {
  SN_V3D_NOWHERE = 6,
  SN_V3D_TLB,
  SN_V3D_TLBU,
  SN_V3D_UNIFA,
  SN_V3D_TMUD = 11,
  SN_V3D_TMUA,
  SN_V3D_TMUAU,
  SN_V3D_SYNCB = 18,
  SN_V3D_TMUC = 32,
  SN_V3D_TMUS,
  SN_V3D_TMUT,
  SN_V3D_TMUR,
  SN_V3D_TMUI,
  SN_V3D_TMUB,
  SN_V3D_TMUDREF,
  SN_V3D_TMUOFF,
  SN_V3D_TMUSCM,
  SN_V3D_TMUSF,
  SN_V3D_TMUSLOD,

  // The sources of LOOKUP and of SN_MOP_END are a *list of writes*: pairs of an immediate, which is
  // a port or one of these, and a value.
  SN_V3D_CONFIGURATION = 64, // an immediate or a uniform, for wrtmuc
  SN_V3D_PLUS,               // is added to the value before it
  SN_V3D_UPPER_HALF,         // is packed with the value before it, by vfpack
  SN_V3D_SIDEBAND,           // an immediate or a uniform, for the SN_V3D_TMUAU or TLBU before it
};

static inline bool sn_v3d_is_tmu_port(uint32_t port) {
  return (port >= SN_V3D_TMUD && port <= SN_V3D_TMUAU) ||
         (port >= SN_V3D_TMUC && port <= SN_V3D_TMUSLOD);
}

static inline bool sn_v3d_starts_lookup(uint32_t port) {
  return port == SN_V3D_TMUA || port == SN_V3D_TMUAU || port == SN_V3D_TMUS ||
         (port >= SN_V3D_TMUSCM && port <= SN_V3D_TMUSLOD);
}

static inline bool sn_v3d_takes_sideband(uint32_t port) {
  return port == SN_V3D_TMUAU || port == SN_V3D_TLBU;
}

// ---- After assignment ----

static inline uint32_t sn_v3d_register(struct sn_operand temporary) {
  return temporary.reg / 2;
}

// A bit for each register that these operands name.
static inline uint64_t sn_v3d_registers(const struct sn_operand *operands, uint32_t count) {
  uint64_t set = 0;
  for (uint32_t i = 0; i < count; i++)
    set |= sn_is_temp(operands[i]) ? 1ULL << sn_v3d_register(operands[i]) : 0;
  return set;
}

// Accumulators and flags last only within a *segment*.
static inline bool sn_v3d_ends_segment(const struct sn_minstr *instr) {
  return instr->op == SN_V3D_THRSW || (instr->op >= SN_MOP_JUMP && instr->op <= SN_MOP_END);
}

// ---- Immediates ----

enum { SN_V3D_NOT_SMALL = 64 };

// The code of -16 to 15, or of a float from 2^-8 to 2^7 that is a power of two.
static inline uint32_t sn_v3d_small_immediate(uint32_t bits) {
  if (bits + 16 < 32)
    return bits & 31;
  uint32_t exponent = (bits >> 23) - (127 - 8);
  return bits << 9 == 0 && exponent < 16 ? 32 + exponent : SN_V3D_NOT_SMALL;
}

static inline bool sn_v3d_needs_stream(struct sn_operand source) {
  return source.kind == SN_OPERAND_UNIFORM ||
         (source.kind == SN_OPERAND_IMMEDIATE &&
          sn_v3d_small_immediate(source.value) == SN_V3D_NOT_SMALL);
}

#endif
