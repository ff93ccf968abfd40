// A decoded program: what qpu_decode.c makes, qpu_rules.c judges and the rest of the thread runs.
#ifndef BENCH_CHECK_V3D_QPU_CODE_H
#define BENCH_CHECK_V3D_QPU_CODE_H

#include "bench/check/emulator/numbers.h"
#include "bench/check/v3d/qpu.h"

// Sources and destinations in one numbering, which starts with the register file.
enum place {
  R0 = 64,
  R4 = R0 + 4,
  R5,
  NOWHERE,
  TLB,
  TLBU,
  UNIFA,
  TMUD = R0 + 11,
  TMUA,
  TMUAU,
  SYNCB = R0 + 18,
  SFU_RECIP, // in the order of the operations
  SFU_SIN = SFU_RECIP + 4,
  TMUC = R0 + 32,
  TMUS,
  TMUT, // in the order of enum qpu_parameter
  TMUOFF = TMUT + 5,
  TMUSCM, // in the order of enum qpu_lookup_kind
  TMUSF,
  TMUSLOD,
  R5REP = R0 + 55,

  // No source is magic, so the small immediates take those numbers.
  FIRST_IMMEDIATE = R5 + 1,
  SOURCE_COUNT = FIRST_IMMEDIATE + 48,
};

enum operation {
  OP_UNKNOWN,
  OP_NOP,
  // No source.
  OP_TIDX,
  OP_EIDX,
  OP_FXCD,
  OP_FYCD,
  OP_XCD,
  OP_YCD,
  OP_MSF,
  OP_REVF,
  OP_IID,
  OP_SAMPID,
  OP_BARRIERID,
  OP_TMUWT,
  OP_VPMWT,
  OP_FLAFIRST,
  OP_FLNAFIRST,
  // One source.
  OP_SETMSF,
  OP_LDVPMV,
  OP_LDVPMD,
  OP_MOV,
  OP_NOT,
  OP_NEG,
  OP_CLZ,
  OP_FTOIN,
  OP_FTOIZ,
  OP_FTOUZ,
  OP_ITOF, // the first with a float result
  OP_UTOF,
  OP_RECIP,
  OP_RSQRT,
  OP_EXP,
  OP_LOG,
  OP_SIN,
  OP_FMOV,
  OP_FROUND,
  OP_FTRUNC,
  OP_FFLOOR,
  OP_FCEIL,
  OP_FDX,
  OP_FDY,
  // Two sources.
  OP_FADD,
  OP_FSUB,
  OP_FMUL,
  OP_FMIN,
  OP_FMAX, // the last with a float result
  OP_FCMP,
  OP_VFPACK,
  OP_ADD,
  OP_SUB,
  OP_MIN, // in the hardware's order, as far as xor
  OP_MAX,
  OP_UMIN,
  OP_UMAX,
  OP_SHL,
  OP_SHR,
  OP_ASR,
  OP_ROR,
  OP_AND,
  OP_OR,
  OP_XOR,
  OP_UMUL24,
  OP_SMUL24,
  OP_MULTOP,
  OP_STVPMV,
  OP_STVPMD,
};

static inline uint32_t num_sources(enum operation op) {
  return (op >= OP_SETMSF) + (op >= OP_FADD);
}

static inline bool is_special_function(enum operation op) {
  return op >= OP_RECIP && op <= OP_SIN;
}

enum unpacking { UNPACK_NONE, UNPACK_ABSOLUTE, UNPACK_LOW, UNPACK_HIGH };
enum packing { PACK_NONE, PACK_LOW, PACK_HIGH };
enum condition { ALWAYS, IF_A, IF_B, IF_NOT_A, IF_NOT_B };
enum flag_test { TEST_NONE, TEST_ZERO, TEST_NEGATIVE, TEST_CARRY };

// What becomes of flag A; the last four in the hardware's order. A push moves the old A to B.
enum flag_update { PUSH, A_AND_TEST, A_AND_NOT_TEST, NOT_A_AND_TEST, NOT_A_AND_NOT_TEST };

// What one of the two ALUs does.
struct alu {
  uint8_t op;
  uint8_t sources[2];
  uint8_t unpacking[2];
  uint8_t destination;
  uint8_t packing;
  uint8_t condition;
  uint8_t test;
  uint8_t update;
};

// The signals, and what else the restrictions speak of.
enum trait {
  THRSW = 1 << 0,
  LDUNIF = 1 << 1,
  LDUNIFRF = 1 << 2,
  LDUNIFA = 1 << 3,
  LDUNIFARF = 1 << 4,
  LDTMU = 1 << 5,
  LDVARY = 1 << 6,
  WRTMUC = 1 << 7,
  SMALL_IMMEDIATE = 1 << 8,
  BRANCHES = 1 << 9,
  POLLS_LIVE_LANES = 1 << 10,
  READS_STREAM = 1 << 11,
  READS_R4 = 1 << 12,
  READS_PAYLOAD = 1 << 13,
  WRITES_FILE = 1 << 14,
  WRITES_R4 = 1 << 15,
  WRITES_R5 = 1 << 16,
  WRITES_UNIFA = 1 << 17,
  WRITES_SFU = 1 << 18,
  SETS_SAMPLE_FLAGS = 1 << 19,
  WAITS_FOR_TMU = 1 << 20,
  WAITS_FOR_VPM = 1 << 21,
  // What a thrsw turns out to mean when it runs. The second of a pair is neither.
  SWITCHES = 1 << 22,
  ENDS = 1 << 23,

  HAS_SIGNAL_DESTINATION = LDUNIFRF | LDUNIFARF | LDTMU | LDVARY,
};

// As the hardware numbers them.
enum branch_condition { TAKEN, IF_A0 = 2, IF_NOT_A0, ALL_A, ANY_NOT_A, ANY_A, ALL_NOT_A };
enum polled_lanes { POLL_ALL, POLL_LIVE_LANES, POLL_LIVE_QUADS };

struct word {
  uint64_t bits;
  uint32_t traits;
  uint32_t target; // of a branch
  struct alu alus[2];
  uint8_t signal_destination;
  uint8_t branch_condition;
  uint8_t polled_lanes;
  uint8_t accumulators_read; // a bit for each
};

struct qpu_code {
  uint32_t threads;
  bool is_single_segment;
  uint32_t num_words;
  struct word words[];
};

enum { BRANCH_DELAY_SLOTS = 3, SWITCH_DELAY_SLOTS = 2, HISTORY = 1 + BRANCH_DELAY_SLOTS };

// Completes the word's traits. Null, or the restriction that the word breaks by itself.
const char *qpu_judge_word(struct word *word, uint32_t num_registers);

// Null, or the restriction that is broken by a word with `traits[0]`, n words after `traits[n]`.
const char *qpu_judge_sequence(const uint32_t traits[HISTORY]);

void qpu_name_word(struct error *error, uint32_t index, uint64_t bits, const char *cause);

#endif
