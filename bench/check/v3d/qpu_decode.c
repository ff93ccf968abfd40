// Takes QPU words apart, once for each program. An operation whose meaning Mesa neither states nor
// shows is as unknown as a reserved one.
//
//   ALU     | mul op | signal | flags | magic | mul dst | add dst | add op | 4 muxes | A | B |
//            63    58 57    53 52   46 45   44 43     38 37     32 31    24 23     12 11 6 5 0
#include <inttypes.h>
#include <stdlib.h>

#include "bench/check/v3d/qpu_code.h"
#include "bench/support/memory.h"

enum { MODEL_FRAGMENT = 4, MUX_A = 6, MUX_B = 7 };

// An ALU's fields. A mux that selects no source extends the opcode.
struct fields {
  uint32_t opcode, a, b, address;
  bool is_magic;
};

static uint8_t unpacking_of(uint32_t bits) {
  static const uint8_t modes[] = {UNPACK_ABSOLUTE, UNPACK_NONE, UNPACK_LOW, UNPACK_HIGH};
  return modes[bits & 3];
}

static enum operation with_two_floats(struct alu *alu, uint32_t opcode, enum operation op) {
  alu->unpacking[0] = unpacking_of(opcode >> 2);
  alu->unpacking[1] = unpacking_of(opcode);
  return op;
}

// The order of the operands tells fmin from fmax, and fadd from a variant that is not described.
static enum operation binary_float(struct alu *alu, struct fields f) {
  static const uint8_t ops[4][2] = {
      {OP_FADD, OP_UNKNOWN}, {OP_FSUB, OP_FSUB}, {OP_FMIN, OP_FMAX}, {OP_FCMP, OP_FCMP}};
  bool descends = field(f.opcode, 2, 3) * 8 + f.a > field(f.opcode, 0, 1) * 8 + f.b;
  alu->packing = (uint8_t)field(f.opcode, 4, 5);
  return with_two_floats(alu, f.opcode, ops[f.opcode >> 6][descends]);
}

static enum operation unary_float(struct alu *alu, struct fields f) {
  static const uint8_t to_float[3][2] = {
      {OP_FROUND, OP_FTRUNC}, {OP_FFLOOR, OP_FCEIL}, {OP_FDX, OP_FDY}};
  static const uint8_t to_integer[3][2] = {{OP_FTOIN, OP_FTOIZ}, {OP_FTOUZ}};
  uint32_t row = (f.opcode & 3) - 1;
  alu->unpacking[0] = unpacking_of(f.opcode >> 2);
  if ((f.b & 3) == 3)
    return to_integer[row][f.b >> 2];
  alu->packing = f.b & 3;
  return to_float[row][f.b >> 2];
}

static enum operation add_operation(struct alu *alu, struct fields f) {
  static const uint8_t of_186[8] = {OP_NOT, OP_NEG, [5] = OP_RECIP, OP_SETMSF};
  static const uint8_t of_187[8][8] = {
      {OP_NOP, OP_TIDX, OP_EIDX},
      {OP_FXCD, [3] = OP_XCD, OP_FYCD, [7] = OP_YCD},
      {OP_MSF, OP_REVF, OP_IID, OP_SAMPID, OP_BARRIERID, OP_TMUWT, OP_VPMWT, OP_FLAFIRST},
      {OP_FLNAFIRST}};
  static const uint8_t of_188[8] = {OP_LDVPMV, OP_LDVPMD, [3] = OP_RSQRT, OP_EXP, OP_LOG, OP_SIN};
  static const uint8_t of_252[8] = {OP_ITOF, [3] = OP_CLZ, OP_UTOF};
  switch (f.opcode) {
  case 56:
    return OP_ADD;
  case 60:
    return OP_SUB;
  case 186:
    return of_186[f.b];
  case 187:
    return of_187[f.b][f.a];
  case 188: // the magic bit makes a load read the output segment
    return f.is_magic && f.b < 3 ? OP_UNKNOWN : of_188[f.b];
  case 248:
    return f.is_magic || f.address > 1 ? OP_UNKNOWN : OP_STVPMV + f.address;
  case 252:
    return of_252[f.b];
  default:
    break;
  }
  if (f.opcode % 64 < 48)
    return binary_float(alu, f);
  if (f.opcode >= 53 && f.opcode <= 63)
    return with_two_floats(alu, f.opcode, OP_VFPACK);
  if (f.opcode >= 120 && f.opcode <= 127)
    return OP_MIN + (f.opcode - 120);
  if (f.opcode >= 181 && f.opcode <= 183)
    return OP_AND + (f.opcode - 181);
  return f.opcode >= 245 ? unary_float(alu, f) : OP_UNKNOWN;
}

static enum operation mul_operation(struct alu *alu, struct fields f) {
  static const uint8_t integers[14] = {[1] = OP_ADD, OP_SUB, OP_UMUL24, [9] = OP_SMUL24, OP_MULTOP};
  if (f.opcode < COUNT_OF(integers))
    return integers[f.opcode];
  if (f.opcode >= 16) {
    alu->packing = (uint8_t)(f.opcode / 16 - 1);
    return with_two_floats(alu, f.opcode, OP_FMUL);
  }
  if (f.opcode == 15 && f.b == 7)
    return OP_MOV;
  if (f.opcode == 15 && f.b >= 4)
    return f.b == 4 && f.a == 0 ? OP_NOP : OP_UNKNOWN;
  alu->packing = f.opcode == 15 ? PACK_HIGH : (uint8_t)(f.b >> 2);
  alu->unpacking[0] = unpacking_of(f.b);
  return OP_FMOV;
}

static uint8_t source_of(const struct word *word, uint32_t mux) {
  if (mux == MUX_A)
    return (uint8_t)field(word->bits, 6, 11);
  if (mux != MUX_B)
    return (uint8_t)(R0 + mux);
  return (uint8_t)(field(word->bits, 0, 5) +
                   (word->traits & SMALL_IMMEDIATE ? FIRST_IMMEDIATE : 0));
}

static bool decode_alu(struct word *word, bool is_mul) {
  uint64_t bits = word->bits;
  uint32_t shift = is_mul ? 6 : 0;
  struct fields f = {.opcode = is_mul ? field(bits, 58, 63) : field(bits, 24, 31),
                     .a = field(bits >> shift, 12, 14),
                     .b = field(bits >> shift, 15, 17),
                     .address = field(bits >> shift, 32, 37),
                     .is_magic = flag(bits, 44 + is_mul)};
  struct alu *alu = &word->alus[is_mul];
  alu->op = (uint8_t)(is_mul ? mul_operation(alu, f) : add_operation(alu, f));
  uint32_t count = num_sources(alu->op);
  alu->sources[0] = count > 0 ? source_of(word, f.a) : FIRST_IMMEDIATE;
  alu->sources[1] = count > 1 ? source_of(word, f.b) : FIRST_IMMEDIATE;
  bool has_result = alu->op != OP_NOP && alu->op < OP_STVPMV;
  alu->destination = (uint8_t)(has_result ? f.address + (f.is_magic ? R0 : 0) : NOWHERE);
  return alu->op != OP_UNKNOWN;
}

// Four bits: 1 to 3 push a test, and each group of four after them updates A with one.
static void decode_test(struct alu *alu, uint32_t bits) {
  alu->test = (uint8_t)(bits < 4 ? bits : bits / 4);
  alu->update = (uint8_t)(bits < 4 ? PUSH : A_AND_TEST + bits % 4);
}

static bool decode_flags(struct word *word) {
  uint32_t bits = field(word->bits, 46, 52);
  struct alu *alus = word->alus;
  bool is_mul = flag(bits, 4);
  if (bits < 32) {
    decode_test(&alus[is_mul], bits & 15);
  } else if (bits < 64) {
    alus[is_mul].condition = (uint8_t)(IF_A + field(bits, 2, 3));
    decode_test(&alus[!is_mul], bits & 3);
  } else {
    alus[1].condition = (uint8_t)(IF_A + field(bits, 4, 5));
    if (field(bits, 2, 3))
      decode_test(&alus[0], bits & 15);
    else
      alus[0].condition = (uint8_t)(IF_A + (bits & 3));
  }
  return bits != 16;
}

static bool decode_signal(struct word *word) {
  // In these pairs the odd one adds a thread switch.
  static const uint16_t pairs[] = {
      0,        LDUNIF,       LDTMU,          LDTMU | LDUNIF, LDVARY, LDVARY | LDUNIF,
      LDUNIFRF, [9] = WRTMUC, LDVARY | WRTMUC};
  static const uint16_t singles[32] = {[14] = SMALL_IMMEDIATE | LDVARY,
                                       [15] = SMALL_IMMEDIATE,
                                       [24] = LDUNIFA,
                                       [25] = LDUNIFARF,
                                       [31] = SMALL_IMMEDIATE | LDTMU};
  uint32_t signal = field(word->bits, 53, 57);
  bool is_paired = signal < 14 || (signal >= 18 && signal < 22);
  word->traits = is_paired ? pairs[signal / 2] | (signal & 1 ? THRSW : 0) : singles[signal];
  return is_paired || word->traits;
}

static const char *decode_branch(struct word *word, uint32_t index, uint32_t num_words) {
  enum { RELATIVE = 1 };
  uint64_t bits = word->bits;
  word->alus[0] = word->alus[1] = (struct alu){.op = OP_NOP, .destination = NOWHERE};
  word->branch_condition = (uint8_t)field(bits, 32, 34);
  word->polled_lanes = (uint8_t)field(bits, 21, 22);
  if (field(bits, 56, 57) != 2 || word->branch_condition == 1 ||
      word->polled_lanes > POLL_LIVE_QUADS)
    return "the word is unknown";
  bool moves_stream = flag(bits, 14);
  if (field(bits, 12, 13) != RELATIVE || (moves_stream && field(bits, 15, 17) != RELATIVE))
    return "only relative branches are modelled";
  word->traits = BRANCHES | (moves_stream ? READS_STREAM : 0);
  if (word->polled_lanes != POLL_ALL && word->branch_condition >= ALL_A)
    word->traits |= POLLS_LIVE_LANES;
  int32_t distance = sign_extend(field(bits, 24, 31) << 21 | field(bits, 35, 55), 29);
  word->target = index + 1 + BRANCH_DELAY_SLOTS + (uint32_t)distance;
  return word->target < num_words ? NULL : "the branch leaves the program";
}

static const char *decode_alus(struct word *word) {
  if (!decode_signal(word))
    return "the signal is unknown";
  if (!decode_alu(word, false))
    return "the add ALU's operation is unknown";
  if (!decode_alu(word, true))
    return "the mul ALU's operation is unknown";
  if (word->traits & HAS_SIGNAL_DESTINATION)
    word->signal_destination = (uint8_t)field(word->bits, 46, 52);
  else if (!decode_flags(word))
    return "the flags field is unknown";
  return NULL;
}

void qpu_name_word(struct error *error, uint32_t index, uint64_t bits, const char *cause) {
  error_format(error, "word %u (0x%016" PRIx64 "): %s", index, bits, cause);
}

static bool can_start(const struct sn_v3d_program *program, struct error *error) {
  if (program->threads != 2 && program->threads != 4)
    return FAIL_WITH(error, "a QPU runs 2 or 4 threads, not %u", program->threads);
  if (program->stage == MODEL_FRAGMENT && program->flags & SN_V3D_SINGLE_SEGMENT)
    return FAIL_WITH(error, "a fragment shader cannot start after its last thread switch");
  return true;
}

struct qpu_code *qpu_decode(const struct sn_v3d_program *program, const uint64_t *words,
                            uint32_t num_words, struct error *error) {
  if (!can_start(program, error))
    return NULL;
  struct qpu_code *code = allocate(1, sizeof *code + num_words * sizeof(struct word));
  code->threads = program->threads;
  code->is_single_segment = program->flags & SN_V3D_SINGLE_SEGMENT;
  code->num_words = num_words;
  for (uint32_t i = 0; i < num_words; i++) {
    struct word *word = &code->words[i];
    *word = (struct word){.bits = words[i], .signal_destination = NOWHERE};
    const char *fault =
        field(words[i], 58, 63) ? decode_alus(word) : decode_branch(word, i, num_words);
    if (!fault)
      fault = qpu_judge_word(word, 128 / program->threads);
    if (fault) {
      qpu_name_word(error, i, words[i], fault);
      free(code);
      return NULL;
    }
  }
  return code;
}

bool qpu_code_reads_sample_flags(const struct qpu_code *code) {
  for (uint32_t i = 0; i < code->num_words; i++)
    if (code->words[i].alus[0].op == OP_MSF)
      return true;
  return false;
}

void qpu_code_free(struct qpu_code *code) {
  free(code);
}
