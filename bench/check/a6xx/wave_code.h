// A decoded program: what wave_decode*.c makes and the rest of the wave runs.
#ifndef BENCH_CHECK_A6XX_WAVE_CODE_H
#define BENCH_CHECK_A6XX_WAVE_CODE_H

#include "bench/check/a6xx/wave.h"
#include "bench/check/emulator/numbers.h"

enum {
  HALF = SN_A6XX_HALF_REGISTER,
  FIRST_SHARED = 4 * 48,
  END_OF_SHARED = 4 * 56,
  REGISTER_A0 = 4 * 61,
  REGISTER_A1,
  REGISTER_P0 = 4 * 62,
  REGISTER_NOWHERE = 4 * 63, // takes a result that nobody wants
  REGISTER_COUNT = 256,
};

enum operand_kind {
  OPERAND_NONE,
  OPERAND_REGISTER,
  OPERAND_CONSTANT,
  OPERAND_IMMEDIATE,
  OPERAND_INDEXED_REGISTER, // `value` is added to a0.x
  OPERAND_INDEXED_CONSTANT,
};

struct operand {
  uint8_t kind;
  bool half;
  bool negate, absolute;
  bool advances; // with each repeat
  int32_t value;
};

// How an operation reads its sources and their modifiers, and how it widens its result.
enum domain { DOMAIN_NONE, DOMAIN_FLOAT, DOMAIN_UNSIGNED, DOMAIN_SIGNED, DOMAIN_BITS };

// As the hardware numbers them.
enum condition { IF_LESS, IF_AT_MOST, IF_GREATER, IF_AT_LEAST, IF_EQUAL, IF_UNEQUAL };

enum action {
  // Category 0 and 7.
  DO_NOTHING,
  DO_END,
  DO_CHAIN_MASK,
  DO_CHAIN,
  DO_JUMP,
  DO_BRANCH,
  DO_BRANCH_IF_EITHER,
  DO_BRANCH_IF_BOTH,
  DO_BRANCH_IF_ANY,
  DO_BRANCH_IF_ALL,
  DO_ELECT,
  DO_KILL,
  DO_START_PREAMBLE,
  DO_END_PREAMBLE,
  DO_BARRIER,
  DO_FENCE,
  // Category 1.
  DO_MOVE,
  DO_PARALLEL_MOVES,
  DO_BALLOT,
  // Categories 2 to 4.
  DO_INTERPOLATE,
  DO_READ_FLAT,
  DO_ADD,
  DO_SUBTRACT,
  DO_MULTIPLY,
  DO_MULTIPLY_16,
  DO_MULTIPLY_24,
  DO_MULTIPLY_ADD,
  DO_MULTIPLY_HIGH_ADD,
  DO_MIN,
  DO_MAX,
  DO_COMPARE,
  DO_SELECT,
  DO_MODIFY,
  DO_SIGN,
  DO_FLOOR,
  DO_CEIL,
  DO_ROUND_EVEN,
  DO_TRUNCATE,
  DO_AND,
  DO_OR,
  DO_XOR,
  DO_NOT,
  DO_REVERSE,
  DO_LEADING_BITS,
  DO_COUNT_BITS,
  DO_SHIFT_LEFT,
  DO_SHIFT_RIGHT,
  DO_SHIFT_SIGNED,
  DO_RIGHT_AND,
  DO_LEFT_AND,
  DO_RIGHT_OR,
  DO_LEFT_OR,
  DO_AND_OR,
  DO_RECIPROCAL,
  DO_INVERSE_ROOT,
  DO_ROOT,
  DO_LOG2,
  DO_EXP2,
  DO_SIN,
  DO_COS,
  // Category 5.
  DO_TEXTURE,
  DO_DERIVE,
  // Category 6.
  DO_LOAD,
  DO_STORE,
  DO_ATOMIC,
  DO_MEASURE,
  DO_LOAD_VARYINGS,
  DO_STORE_CONSTANTS,
  DO_COPY_CONSTANTS,
};

enum space {
  SPACE_SHARED,
  SPACE_LOCAL,
  SPACE_SCRATCH,
  SPACE_GLOBAL,
  SPACE_UNIFORM,
  SPACE_STORAGE,
  SPACE_IMAGE
};

// The sources of category 6, by role.
enum { SOURCE_ADDRESS, SOURCE_DATA, SOURCE_DESCRIPTOR, SOURCE_INDEX };

struct alu_fields {
  uint8_t domain, condition;
  uint8_t from, to, rounding; // of a move
  bool saturates;
  bool halves;            // (ei) on an integer sum
  bool releases_varyings; // (ei) on an interpolation
};

struct texture_fields {
  uint8_t op, type, mask, base;
  bool is_3d, is_array, is_shadow, has_offset, is_projected;
  bool has_texture, has_sampler, uses_a1, is_uniform;
  bool is_vertical, is_fine; // of a derivative
  uint8_t texture, sampler;  // unless source 2 holds them
};

struct memory_fields {
  uint8_t space, type, atomic, base;
  uint8_t num_coordinates, index_shift;
  bool is_uniform;
  uint16_t count; // of components
  int32_t offset; // in bytes; in words for the constant file and varyings
};

struct instruction {
  uint8_t category, action;
  uint8_t repeats, nops;
  bool ss, sy, jp;
  uint8_t num_sources;
  struct operand dst[4], src[4];
  union {
    uint32_t target;
    struct alu_fields alu;
    struct texture_fields texture;
    struct memory_fields memory;
  };
  uint64_t word;
};

struct wave_code {
  struct sn_a6xx_program program;
  uint32_t count;
  struct instruction instructions[];
};

static inline bool is_half_type(uint32_t type) {
  return type != WAVE_F32 && type != WAVE_U32 && type != WAVE_S32;
}

static inline bool is_float_type(uint32_t type) {
  return type <= WAVE_F32;
}

static inline bool is_signed_type(uint32_t type) {
  return type == WAVE_S16 || type == WAVE_S32;
}

static inline bool is_shared_register(uint32_t reg) {
  return reg % HALF >= FIRST_SHARED && reg % HALF < END_OF_SHARED;
}

static inline struct operand register_operand(uint32_t number, bool half) {
  return (struct operand){.kind = OPERAND_REGISTER, .half = half, .value = (int32_t)number};
}

static inline struct operand immediate_operand(uint32_t value) {
  return (struct operand){.kind = OPERAND_IMMEDIATE, .value = (int32_t)value};
}

// The register `step` places after an operand's. Past the last, one that does not exist.
static inline uint32_t register_of(struct operand operand, uint32_t step) {
  uint32_t number = (uint32_t)operand.value + step;
  return (number < REGISTER_COUNT ? number : REGISTER_COUNT - 1) | (operand.half ? HALF : 0);
}

// Whether the program may use the register.
bool wave_has_register(const struct wave_code *code, uint32_t reg);

struct register_name {
  char text[12];
};
struct register_name wave_register_name(uint32_t reg);

// Each fills `instr` from its word, and gives null or what is wrong with the word.
const char *wave_decode_move(struct instruction *instr);
const char *wave_decode_binary(struct instruction *instr);
const char *wave_decode_ternary(struct instruction *instr);
const char *wave_decode_special(struct instruction *instr);
const char *wave_decode_texture(struct instruction *instr);
const char *wave_decode_memory(struct instruction *instr);

#define UNKNOWN_WORD "not an instruction that the emulator knows"

#endif
