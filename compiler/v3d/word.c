// Packs a word into its 64 bits, and takes them apart again. Packing is a few look-ups. Unpacking,
// which only listings and validation need, searches the same tables and accepts what packs to the
// same bits, so the two cannot disagree.
#include "compiler/v3d/word.h"

// The first bit of each field.
enum {
  ADDRESS_B = 0,
  ADDRESS_A = 6,
  CONDITIONS = 46,
  SIGNALS = 53,

  BRANCH_LANES = 21,
  BRANCH_HIGH = 24, // bits 24 to 31 of the distance in bytes
  BRANCH_IF = 32,
  BRANCH_LOW = 35, // and bits 3 to 23
};

// A branch that is relative in the code and in the stream.
static const uint64_t branch_bits = 1ULL << 57 | 1 << 15 | 1 << 14 | 1 << 12;

enum alu { ADDER, MULTIPLIER };

static const struct {
  uint8_t opcode, muxes, dst, is_magic;
} slot_fields[] = {[ADDER] = {24, 12, 32, 44}, [MULTIPLIER] = {58, 18, 38, 45}};

static uint32_t field(uint64_t bits, uint32_t first, uint32_t width) {
  return bits >> first & ((1U << width) - 1);
}

// ---- Operations ----

enum form {
  ABSENT, // from this ALU
  PLAIN,
  MODIFIED,        // bits 3:2 of the opcode hold the first source's modifier, bits 1:0 the second's
  MODIFIED_BY_MUX, // the second mux holds the only source's
  RISING,          // modified, and the first source's modifier and mux are not above the second's
  FALLING,         // the opposite, under the same opcode
  WITHOUT_DST,     // the destination's bits are zeros
};

// A mux without a source extends the opcode.
static const struct encoding {
  uint8_t form;
  uint8_t opcode;
  uint8_t mux_b;
  uint8_t mux_a;
} encodings[2][SN_V3D_OP_END] = {
#define ADD(op) [ADDER][SN_V3D_##op]
#define MUL(op) [MULTIPLIER][SN_V3D_##op]
    ADD(NOP) = {PLAIN, 187, 0, 0},
    ADD(FADD) = {RISING, 0, 0, 0},
    ADD(FSUB) = {MODIFIED, 64, 0, 0},
    ADD(FMIN) = {RISING, 128, 0, 0},
    ADD(FMAX) = {FALLING, 128, 0, 0},
    ADD(FCMP) = {MODIFIED, 192, 0, 0},
    ADD(VFPACK) = {MODIFIED, 48, 0, 0},
    ADD(ADD) = {PLAIN, 56, 0, 0},
    ADD(SUB) = {PLAIN, 60, 0, 0},
    ADD(MIN) = {PLAIN, 120, 0, 0},
    ADD(MAX) = {PLAIN, 121, 0, 0},
    ADD(UMIN) = {PLAIN, 122, 0, 0},
    ADD(UMAX) = {PLAIN, 123, 0, 0},
    ADD(SHL) = {PLAIN, 124, 0, 0},
    ADD(SHR) = {PLAIN, 125, 0, 0},
    ADD(ASR) = {PLAIN, 126, 0, 0},
    ADD(ROR) = {PLAIN, 127, 0, 0},
    ADD(AND) = {PLAIN, 181, 0, 0},
    ADD(OR) = {PLAIN, 182, 0, 0},
    ADD(XOR) = {PLAIN, 183, 0, 0},
    ADD(NOT) = {PLAIN, 186, 0, 0},
    ADD(NEG) = {PLAIN, 186, 1, 0},
    ADD(CLZ) = {PLAIN, 252, 3, 0},
    ADD(FROUND) = {MODIFIED, 241, 0, 0},
    ADD(FTRUNC) = {MODIFIED, 241, 4, 0},
    ADD(FFLOOR) = {MODIFIED, 242, 0, 0},
    ADD(FCEIL) = {MODIFIED, 242, 4, 0},
    ADD(FTOIN) = {MODIFIED, 241, 3, 0},
    ADD(FTOIZ) = {MODIFIED, 241, 7, 0},
    ADD(FTOUZ) = {MODIFIED, 242, 3, 0},
    ADD(ITOF) = {PLAIN, 252, 0, 0},
    ADD(UTOF) = {PLAIN, 252, 4, 0},
    ADD(FDX) = {MODIFIED, 243, 0, 0},
    ADD(FDY) = {MODIFIED, 243, 4, 0},
    ADD(RECIP) = {PLAIN, 186, 5, 0},
    ADD(RSQRT) = {PLAIN, 188, 3, 0},
    ADD(RSQRT2) = {PLAIN, 188, 7, 0},
    ADD(EXP) = {PLAIN, 188, 4, 0},
    ADD(LOG) = {PLAIN, 188, 5, 0},
    ADD(SIN) = {PLAIN, 188, 6, 0},
    ADD(TIDX) = {PLAIN, 187, 0, 1},
    ADD(EIDX) = {PLAIN, 187, 0, 2},
    ADD(FXCD) = {PLAIN, 187, 1, 0},
    ADD(FYCD) = {PLAIN, 187, 1, 4},
    ADD(XCD) = {PLAIN, 187, 1, 3},
    ADD(YCD) = {PLAIN, 187, 1, 7},
    ADD(REVF) = {PLAIN, 187, 2, 1},
    ADD(IID) = {PLAIN, 187, 2, 2},
    ADD(SAMPID) = {PLAIN, 187, 2, 3},
    ADD(MSF) = {PLAIN, 187, 2, 0},
    ADD(SETMSF) = {PLAIN, 186, 6, 0},
    ADD(FLAFIRST) = {PLAIN, 187, 2, 7},
    ADD(FLNAFIRST) = {PLAIN, 187, 3, 0},
    ADD(LDVPM) = {PLAIN, 188, 0, 0},
    ADD(STVPM) = {WITHOUT_DST, 248, 0, 0},
    ADD(VPMWT) = {PLAIN, 187, 2, 6},
    ADD(TMUWT) = {PLAIN, 187, 2, 5},
    ADD(BARRIERID) = {PLAIN, 187, 2, 4},

    MUL(NOP) = {PLAIN, 15, 4, 0},
    MUL(ADD) = {PLAIN, 1, 0, 0},
    MUL(SUB) = {PLAIN, 2, 0, 0},
    MUL(FMUL) = {MODIFIED, 16, 0, 0},
    MUL(FMOV) = {MODIFIED_BY_MUX, 14, 0, 0},
    MUL(MOV) = {PLAIN, 15, 7, 0},
    MUL(SMUL24) = {PLAIN, 9, 0, 0},
    MUL(UMUL24) = {PLAIN, 3, 0, 0},
    MUL(MULTOP) = {PLAIN, 10, 0, 0},
#undef MUL
#undef ADD
};

static const uint8_t modifiers_by_code[] = {SN_ABSOLUTE, 0, SN_V3D_LOW_HALF, SN_V3D_HIGH_HALF};

static uint32_t modifier_code(uint32_t op, uint32_t modifier) {
  if (!modifier)
    return 1;
  if (modifier == SN_ABSOLUTE)
    return sn_v3d_op_is(op, SN_V3D_TAKES_ABS) ? 0 : SN_V3D_NO_CODE;
  return modifier == SN_V3D_LOW_HALF ? 2 : modifier == SN_V3D_HIGH_HALF ? 3 : SN_V3D_NO_CODE;
}

static bool is_destination(uint32_t dst) {
  uint32_t port = dst - SN_V3D_MAGIC_DST;
  return dst <= SN_V3D_MAGIC_DST + SN_V3D_UNIFA || port == SN_V3D_SYNCB || sn_v3d_is_tmu_port(port);
}

// What is left of a slot once its form has been applied.
struct packed_slot {
  uint32_t opcode;
  uint32_t muxes[2];
  uint32_t dst;
};

static bool add_modifiers(const struct sn_v3d_slot *slot, enum form form, struct packed_slot *p) {
  uint32_t a = modifier_code(slot->op, slot->modifiers[0]);
  uint32_t b = sn_v3d_ops[slot->op].num_srcs == 2 ? modifier_code(slot->op, slot->modifiers[1]) : 0;
  bool falls = 8 * a + p->muxes[0] > 8 * b + p->muxes[1];
  if (form == MODIFIED_BY_MUX)
    p->muxes[1] = a;
  else if (form == (falls ? RISING : FALLING))
    *p = (struct packed_slot){p->opcode | b << 2 | a, {p->muxes[1], p->muxes[0]}, p->dst};
  else
    p->opcode |= a << 2 | b;
  return (a | b) != SN_V3D_NO_CODE;
}

static inline uint64_t place_slot(enum alu alu, struct packed_slot p) {
  return (uint64_t)p.opcode << slot_fields[alu].opcode |
         (uint64_t)(p.muxes[1] << 3 | p.muxes[0]) << slot_fields[alu].muxes |
         (uint64_t)(p.dst % SN_V3D_MAGIC_DST) << slot_fields[alu].dst |
         (uint64_t)(p.dst / SN_V3D_MAGIC_DST) << slot_fields[alu].is_magic;
}

static SN_ALWAYS_INLINE bool pack_slot(enum alu alu, const struct sn_v3d_slot *slot,
                                       uint64_t *bits) {
  if (slot->op >= SN_V3D_OP_END)
    return false;
  struct encoding e = encodings[alu][slot->op];
  struct packed_slot p = {e.opcode, {e.mux_a, e.mux_b}, SN_V3D_NO_DST};
  if (slot->op != SN_V3D_NOP) {
    uint32_t sources = sn_v3d_ops[slot->op].num_srcs;
    p.muxes[0] = sources > 0 ? slot->muxes[0] : e.mux_a;
    p.muxes[1] = sources > 1 ? slot->muxes[1] : e.mux_b;
    p.dst = e.form == WITHOUT_DST ? 0 : slot->dst;
    bool is_plain = e.form == PLAIN || e.form == WITHOUT_DST;
    if (e.form == ABSENT || (p.muxes[0] | p.muxes[1]) > SN_V3D_MUX_B ||
        (p.dst >= SN_V3D_MAGIC_DST &&
         (!is_destination(p.dst) || sn_v3d_op_is(slot->op, SN_V3D_NEEDS_FILE))) ||
        (is_plain ? slot->modifiers[0] | slot->modifiers[1] : !add_modifiers(slot, e.form, &p)))
      return false;
  }
  *bits |= place_slot(alu, p);
  return true;
}

// The slot, if its operation is `op`.
static struct sn_v3d_slot read_slot(enum alu alu, uint32_t op, struct packed_slot p) {
  enum form form = encodings[alu][op].form;
  struct sn_v3d_slot slot = {.op = op};
  if (op != SN_V3D_NOP)
    slot.dst = form == WITHOUT_DST ? SN_V3D_NO_DST : p.dst;
  for (uint32_t i = 0; i < sn_v3d_ops[op].num_srcs; i++) {
    slot.muxes[i] = p.muxes[i];
    uint32_t code = form == MODIFIED_BY_MUX ? p.muxes[1] : p.opcode >> (2 - 2 * i);
    slot.modifiers[i] = sn_v3d_op_is(op, SN_V3D_UNPACKS) ? modifiers_by_code[code & 3] : 0;
  }
  return slot;
}

static bool unpack_slot(enum alu alu, uint64_t bits, struct sn_v3d_slot *slot) {
  uint32_t muxes = field(bits, slot_fields[alu].muxes, 6);
  struct packed_slot p = {field(bits, slot_fields[alu].opcode, 8),
                          {muxes & 7, muxes >> 3},
                          field(bits, slot_fields[alu].dst, 6) +
                              SN_V3D_MAGIC_DST * field(bits, slot_fields[alu].is_magic, 1)};
  for (uint32_t op = 0; op < SN_V3D_OP_END; op++) {
    if (p.opcode - encodings[alu][op].opcode >= 16)
      continue;
    *slot = read_slot(alu, op, p);
    uint64_t again = 0;
    if (pack_slot(alu, slot, &again) && again == place_slot(alu, p))
      return true;
  }
  return false;
}

// ---- Signals ----

#define S(name) SN_V3D_SIGNAL_##name
#define CODE(code, signals) [signals] = (code) + 1
#define ALSO_SWITCHING(code, signals) CODE(code, signals), CODE((code) + 1, (signals) | S(THRSW))
const uint8_t sn_v3d_signal_codes[256] = {
    ALSO_SWITCHING(0, 0),
    ALSO_SWITCHING(2, S(LDUNIF)),
    ALSO_SWITCHING(4, S(LDTMU)),
    ALSO_SWITCHING(6, S(LDTMU) | S(LDUNIF)),
    ALSO_SWITCHING(8, S(LDVARY)),
    ALSO_SWITCHING(10, S(LDVARY) | S(LDUNIF)),
    ALSO_SWITCHING(12, S(LDUNIFRF)),
    CODE(14, S(SMALL_IMMEDIATE) | S(LDVARY)),
    CODE(15, S(SMALL_IMMEDIATE)),
    ALSO_SWITCHING(18, S(WRTMUC)),
    ALSO_SWITCHING(20, S(WRTMUC) | S(LDVARY)),
    CODE(25, S(LDUNIFARF)),
    CODE(31, S(SMALL_IMMEDIATE) | S(LDTMU)),
};
#undef ALSO_SWITCHING
#undef CODE
#undef S

enum { SMALL_IMMEDIATES = 48 };

// ---- Conditions and flag effects ----

enum flag_use { NONE, PUSH, UPDATE, WRITE_IF, BOTH, FLAG_USES };

// By the adder's use and the multiplier's. Each one's value is shifted into the code.
static const struct sharing {
  bool exists;
  uint8_t code;
  uint8_t add_shift;
  uint8_t mul_shift;
} sharings[FLAG_USES][FLAG_USES] = {
    [NONE][NONE] = {true, 0x00, 0, 0},       [PUSH][NONE] = {true, 0x00, 0, 0},
    [UPDATE][NONE] = {true, 0x00, 0, 0},     [NONE][PUSH] = {true, 0x10, 0, 0},
    [NONE][UPDATE] = {true, 0x10, 0, 0},     [WRITE_IF][NONE] = {true, 0x20, 2, 0},
    [WRITE_IF][PUSH] = {true, 0x20, 2, 0},   [NONE][WRITE_IF] = {true, 0x30, 0, 2},
    [PUSH][WRITE_IF] = {true, 0x30, 0, 2},   [WRITE_IF][WRITE_IF] = {true, 0x40, 0, 4},
    [UPDATE][WRITE_IF] = {true, 0x40, 0, 4},
};

static enum flag_use use_of(const struct sn_v3d_slot *slot) {
  if (slot->op == SN_V3D_NOP)
    return NONE;
  if (slot->write_if)
    return slot->flag_effect ? BOTH : WRITE_IF;
  return slot->flag_effect > SN_V3D_PUSH_C ? UPDATE : slot->flag_effect ? PUSH : NONE;
}

static uint32_t value_of(const struct sn_v3d_slot *slot, enum flag_use use) {
  return use == WRITE_IF ? slot->write_if - SN_V3D_IF_A : use == NONE ? 0 : slot->flag_effect;
}

uint32_t sn_v3d_condition_code(const struct sn_v3d_slot *add, const struct sn_v3d_slot *mul) {
  enum flag_use add_use = use_of(add);
  enum flag_use mul_use = use_of(mul);
  struct sharing s = sharings[add_use][mul_use];
  if (!s.exists)
    return SN_V3D_NO_CODE;
  return s.code | value_of(add, add_use) << s.add_shift | value_of(mul, mul_use) << s.mul_shift;
}

static void set_use(struct sn_v3d_slot *slot, enum flag_use use, uint32_t value) {
  slot->write_if = use == WRITE_IF ? SN_V3D_IF_A + (value & 3) : 0;
  slot->flag_effect = use == PUSH ? value & 3 : use == UPDATE ? value & 15 : 0;
}

static bool unpack_conditions(uint32_t code, struct sn_v3d_word *word) {
  for (enum flag_use add = NONE; add < BOTH; add++) {
    for (enum flag_use mul = NONE; mul < BOTH; mul++) {
      set_use(&word->add, add, code >> sharings[add][mul].add_shift);
      set_use(&word->mul, mul, code >> sharings[add][mul].mul_shift);
      if (sn_v3d_condition_code(&word->add, &word->mul) == code)
        return true;
    }
  }
  return false;
}

// ---- Branches ----

static const uint8_t branch_codes[] = {[SN_V3D_BRANCH_ALWAYS] = 0,
                                       [SN_V3D_BRANCH_ALL_A] = 4,
                                       [SN_V3D_BRANCH_ANY_NOT_A] = 5,
                                       [SN_V3D_BRANCH_ANY_A] = 6,
                                       [SN_V3D_BRANCH_ALL_NOT_A] = 7};

static bool pack_branch(const struct sn_v3d_word *word, uint64_t *bits) {
  uint32_t bytes = 8 * (uint32_t)word->distance;
  if (word->branch_if >= SN_COUNT(branch_codes) || word->lanes > SN_V3D_LIVE_QUADS ||
      (int32_t)bytes / 8 != word->distance)
    return false;
  *bits = branch_bits | (uint64_t)word->lanes << BRANCH_LANES |
          (uint64_t)branch_codes[word->branch_if] << BRANCH_IF |
          (uint64_t)field(bytes, 3, 21) << BRANCH_LOW |
          (uint64_t)field(bytes, 24, 8) << BRANCH_HIGH;
  return true;
}

static bool unpack_branch(uint64_t bits, struct sn_v3d_word *word) {
  word->lanes = field(bits, BRANCH_LANES, 2);
  word->distance =
      (int32_t)(field(bits, BRANCH_HIGH, 8) << 24 | field(bits, BRANCH_LOW, 21) << 3) / 8;
  for (uint32_t i = SN_V3D_BRANCH_ALWAYS; i < SN_COUNT(branch_codes); i++)
    word->branch_if = branch_codes[i] == field(bits, BRANCH_IF, 3) ? i : word->branch_if;
  return word->branch_if;
}

// ---- Words ----

bool sn_v3d_encode(const struct sn_v3d_word *word, uint64_t *bits) {
  if (word->branch_if)
    return pack_branch(word, bits);
  uint32_t signals = sn_v3d_signal_code(word->signals);
  uint32_t conditions = 0;
  if (word->add.write_if | word->add.flag_effect | word->mul.write_if | word->mul.flag_effect)
    conditions = sn_v3d_condition_code(&word->add, &word->mul);
  if (word->signals & SN_V3D_SIGNALS_WITH_DST)
    conditions =
        !conditions && is_destination(word->signal_dst) ? word->signal_dst : SN_V3D_NO_CODE;
  uint32_t b_limit = word->signals & SN_V3D_SIGNAL_SMALL_IMMEDIATE ? SMALL_IMMEDIATES : 64;
  if (signals == SN_V3D_NO_CODE || conditions == SN_V3D_NO_CODE || word->addresses[0] >= 64 ||
      word->addresses[1] >= b_limit)
    return false;
  uint64_t packed = (uint64_t)signals << SIGNALS | (uint64_t)conditions << CONDITIONS |
                    (uint64_t)word->addresses[0] << ADDRESS_A |
                    (uint64_t)word->addresses[1] << ADDRESS_B;
  if (!pack_slot(ADDER, &word->add, &packed) || !pack_slot(MULTIPLIER, &word->mul, &packed))
    return false;
  *bits = packed;
  return true;
}

static bool unpack_operations(uint64_t bits, struct sn_v3d_word *word) {
  const uint8_t *signals =
      memchr(sn_v3d_signal_codes, (int)field(bits, SIGNALS, 5) + 1, sizeof sn_v3d_signal_codes);
  if (!signals || !unpack_slot(ADDER, bits, &word->add) ||
      !unpack_slot(MULTIPLIER, bits, &word->mul))
    return false;
  word->signals = signals - sn_v3d_signal_codes;
  word->addresses[0] = field(bits, ADDRESS_A, 6);
  word->addresses[1] = field(bits, ADDRESS_B, 6);
  if (!(word->signals & SN_V3D_SIGNALS_WITH_DST))
    return unpack_conditions(field(bits, CONDITIONS, 7), word);
  word->signal_dst = field(bits, CONDITIONS, 7);
  return true;
}

bool sn_v3d_decode(uint64_t bits, struct sn_v3d_word *word) {
  *word = (struct sn_v3d_word){0};
  bool is_branch = bits >> slot_fields[MULTIPLIER].opcode == 0;
  uint64_t again;
  return (is_branch ? unpack_branch(bits, word) : unpack_operations(bits, word)) &&
         sn_v3d_encode(word, &again) && again == bits;
}

uint32_t sn_v3d_stream_reads(const struct sn_v3d_word *word) {
  enum { READERS = SN_V3D_SIGNAL_LDUNIF | SN_V3D_SIGNAL_LDUNIFRF | SN_V3D_SIGNAL_WRTMUC };
  return (word->branch_if || (word->signals & READERS)) +
         (word->add.op && sn_v3d_takes_sideband(word->add.dst - SN_V3D_MAGIC_DST)) +
         (word->mul.op && sn_v3d_takes_sideband(word->mul.dst - SN_V3D_MAGIC_DST));
}
