// From 64-bit words to text. It reads the bits alone, so it also shows what an encoder got wrong.
#include "compiler/a6xx/disassemble.h"

#include <inttypes.h>

#include "compiler/a6xx/encoder.h"
#include "compiler/base/float16.h"

struct line {
  struct sn_text *text;
  uint64_t word;
  uint32_t op;
};

#define PRINT(l, ...) sn_text_printf((l)->text, __VA_ARGS__)

static uint32_t bits(const struct line *l, uint32_t first, uint32_t count) {
  return (uint32_t)(l->word >> first & ((UINT64_C(1) << count) - 1));
}

static bool bit(const struct line *l, uint32_t which) {
  return bits(l, which, 1);
}

static int sign_extend(uint32_t value, uint32_t count) {
  uint32_t sign = 1U << (count - 1);
  return (int)((value & (2 * sign - 1)) ^ sign) - (int)sign;
}

static void put(const struct line *l, const char *string) {
  sn_text_puts(l->text, string);
}

static void put_if(const struct line *l, bool condition, const char *string) {
  if (condition)
    put(l, string);
}

static const char *type_name(uint32_t type) {
  static const char names[][4] = {"f16", "f32", "u16", "u32", "s16", "s32", "u8", "s8"};
  return names[type];
}

// ---- Which operation a word is ----

// The first with this opcode that has just these of the traits in `mask`, or 0.
static uint32_t find(uint32_t category, uint32_t opcode, uint32_t mask, uint32_t traits) {
  for (uint32_t op = SN_MOP_FIRST_TARGET; op < SN_A6XX_OP_COUNT; op++) {
    if (sn_a6xx_category(op) == category && sn_a6xx_opcode(op) == opcode &&
        (sn_a6xx_traits(op) & mask) == traits)
      return op;
  }
  return 0;
}

static uint32_t identify_flow(const struct line *l) {
  static const uint16_t branches[8] = {[0] = SN_A6XX_BR, [4] = SN_A6XX_BANY, [5] = SN_A6XX_BALL};
  uint32_t opcode = bits(l, 55, 4) | bits(l, 49, 1) << 4;
  if (opcode == SN_A6XX_END_OPCODE)
    return SN_MOP_END;
  uint32_t op = find(0, opcode, 0, 0);
  return op == SN_A6XX_BR ? branches[bits(l, 37, 3)] : op;
}

static uint32_t identify_memory(const struct line *l) {
  if (bit(l, 53)) {
    uint32_t opcode = bits(l, 14, 6);
    uint32_t op = find(6, opcode, SN_A6XX_BINDLESS, opcode < 32 ? SN_A6XX_BINDLESS : 0);
    if (bits(l, 54, 5))
      return 0;
    return op == SN_A6XX_LDC && bit(l, 52) ? SN_A6XX_LDC_K : op;
  }
  uint32_t op = find(6, bits(l, 54, 5), SN_A6XX_BINDLESS, 0);
  if (op == SN_A6XX_LDG && bit(l, 22))
    return SN_A6XX_LDG_A;
  if (op == SN_A6XX_STG && bit(l, 52))
    return SN_A6XX_STG_A;
  if ((sn_a6xx_traits(op) & SN_A6XX_ATOMIC) && bit(l, 52))
    return op - SN_A6XX_ATOMIC_ADD + SN_A6XX_ATOMIC_G_ADD;
  return op;
}

static uint32_t identify(const struct line *l) {
  uint32_t category = bits(l, 61, 3);
  uint32_t op = 0;
  switch (category) {
  case 0:
    return identify_flow(l);
  case 1:
    op = find(1, bits(l, 57, 2), 0, 0);
    return (op == SN_A6XX_SWZ && bits(l, 40, 2)) || bits(l, 53, 2) == 3 ? 0 : op;
  case 2:
  case 4:
    op = find(category, bits(l, 53, 6), 0, 0);
    return op == SN_A6XX_BARY_F && bit(l, 50) ? 0 : op;
  case 3:
    return bit(l, 13) ? 0 : find(3, bits(l, 55, 4), 0, 0);
  case 5:
    op = find(5, bits(l, 54, 5), 0, 0);
    return op == SN_A6XX_BRCST_ACTIVE && bit(l, 53) ? 0 : op;
  case 6:
    return identify_memory(l);
  default:
    return find(7, bits(l, 55, 4), 0, 0);
  }
}

// ---- Operands ----

static void put_register(const struct line *l, uint32_t number, bool half) {
  char component = "xyzw"[number & 3];
  put_if(l, half, "h");
  if (number / 4 == SN_A6XX_A0_NUMBER / 4)
    PRINT(l, "a0.%c", component);
  else if (number / 4 == SN_A6XX_P0_NUMBER / 4)
    PRINT(l, "p0.%c", component);
  else
    PRINT(l, "r%u.%c", number / 4, component);
}

// The register whose number starts at bit `first`.
static void put_register_at(const struct line *l, const char *before, uint32_t first, bool half) {
  put(l, before);
  put_register(l, bits(l, first, 8), half);
}

static void put_relative(const struct line *l, bool is_constant, int offset, bool half) {
  PRINT(l, "%s%c<a0.x", half ? "h" : "", is_constant ? 'c' : 'r');
  if (offset)
    PRINT(l, " + %d", offset);
  put(l, ">");
}

// A register, a constant or either by a0: the low 13 bits of an arithmetic source.
static void put_place(const struct line *l, uint32_t source, bool half) {
  if (source & SN_A6XX_CONSTANT_SOURCE)
    PRINT(l, "%sc%u.%c", half ? "h" : "", source >> 2 & 511, "xyzw"[source & 3]);
  else if (source & SN_A6XX_RELATIVE_SOURCE)
    put_relative(l, source & SN_A6XX_RELATIVE_CONSTANT, sign_extend(source, 10), half);
  else
    put_register(l, source & 0xff, half);
}

static void put_wide_source(const struct line *l, uint32_t source, bool advances, bool half) {
  static const char modifiers[][9] = {"", "(neg)", "(abs)", "(absneg)"};
  static const char floats[][11] = {"0.0",     "0.5",        "1.0",      "2.0",
                                    "e",       "pi",         "1/pi",     "1/log2(e)",
                                    "log2(e)", "1/log2(10)", "log2(10)", "4.0"};
  PRINT(l, ", %s%s", modifiers[source >> 14], advances ? "(r)" : "");
  uint32_t form = source >> 11 & 7;
  uint32_t index = source & 0x3ff;
  if (form == 4)
    PRINT(l, half ? "h(%d)" : "%d", sign_extend(source, 11));
  else if (form == 5)
    PRINT(l, "%s(%s)", source >> 10 & 1 ? "h" : "", index < 12 ? floats[index] : "?");
  else
    put_place(l, source, half);
}

static void put_repeat(const struct line *l, uint32_t repeat) {
  if (repeat)
    PRINT(l, "(rpt%u)", repeat);
}

// ---- Categories 0 and 1 ----

static void put_flow(const struct line *l) {
  if (l->op == SN_MOP_END) {
    put(l, "end");
    return;
  }
  put_repeat(l, bits(l, 40, 3));
  put(l, sn_a6xx_op_name(l->op));
  if (l->op == SN_A6XX_GETLAST)
    PRINT(l, ".w%u", 2U << bits(l, 52, 3));
  uint32_t branches = (sn_a6xx_traits(l->op) & SN_A6XX_BRANCHES) != 0;
  if (sn_a6xx_num_sources(l->op) > branches)
    PRINT(l, " %sp0.%c%s", bit(l, 52) ? "!" : "", "xyzw"[bits(l, 53, 2)], branches ? "," : "");
  if (branches)
    PRINT(l, " #%d", (int32_t)bits(l, 0, 32));
}

static void put_move_immediate(const struct line *l, uint32_t type) {
  uint32_t value = bits(l, 0, 32);
  float single = 0;
  memcpy(&single, &value, sizeof single);
  if (type == SN_A6XX_F16)
    PRINT(l, "h(%f)", sn_half_to_double((uint16_t)value));
  else if (type == SN_A6XX_F32)
    PRINT(l, "(%f)", (double)single);
  else if (type == SN_A6XX_S16 || type == SN_A6XX_S32)
    PRINT(l, "%d", type == SN_A6XX_S16 ? (int16_t)value : (int32_t)value);
  else
    PRINT(l, type == SN_A6XX_U32 && value > 0x1000 ? "0x%x" : "%u", value);
}

static void put_move_source(const struct line *l, uint32_t type) {
  uint32_t form = bits(l, 53, 2);
  put(l, bit(l, 43) ? ", (r)" : ", ");
  if (form == 2)
    put_move_immediate(l, type);
  else
    put_place(l, bits(l, 0, 12) | (form ? SN_A6XX_CONSTANT_SOURCE : 0), sn_a6xx_is_half_type(type));
}

static void put_move(const struct line *l) {
  static const char roundings[][15] = {"", "(even)", "(pos_infinity)", "(neg_infinity)"};
  const char *rounding = roundings[bits(l, 55, 2)];
  uint32_t dst = bits(l, 32, 8);
  uint32_t to = bits(l, 46, 3);
  uint32_t from = bits(l, 50, 3);
  bool half = sn_a6xx_is_half_type(to);
  if (l->op == SN_A6XX_MOV)
    put_repeat(l, bits(l, 40, 2));
  put_if(l, bit(l, 45), "(ul)");
  if (l->op == SN_A6XX_MOVMSK) {
    PRINT(l, "movmsk.w%u", 32 * (bits(l, 40, 2) + 1));
    put_register_at(l, " ", 32, false);
    return;
  }
  if (l->op == SN_A6XX_SWZ) {
    PRINT(l, "swz.%s%s ", type_name(from), type_name(to));
    put_register_at(l, rounding, 32, half);
    put_register_at(l, ", ", 16, half);
    put_register_at(l, ", ", 0, sn_a6xx_is_half_type(from));
    put_register_at(l, ", ", 8, sn_a6xx_is_half_type(from));
    return;
  }
  if (dst == SN_A6XX_A0_NUMBER && from == to && to == SN_A6XX_S16) {
    PRINT(l, "mova %sa0.x", rounding);
  } else if (dst == SN_A6XX_A1_NUMBER && from == to && to == SN_A6XX_U16) {
    PRINT(l, "mova1 %sa1.x", rounding);
  } else {
    PRINT(l, "%s.%s%s %s", from == to ? "mov" : "cov", type_name(from), type_name(to), rounding);
    if (bit(l, 49))
      put_relative(l, false, (int)dst, half);
    else
      put_register(l, dst, half);
  }
  put_move_source(l, from);
}

// ---- Categories 2 to 4 ----

// Everything up to the sources. `pair` is the two bits that are (r) or else nops; what is left of
// it for the sources is returned.
static uint32_t put_arithmetic(const struct line *l, uint32_t pair, bool half) {
  static const char conditions[][3] = {"lt", "le", "gt", "ge", "eq", "ne", "6", "7"};
  uint32_t category = bits(l, 61, 3);
  bool has_nops = pair && !bits(l, 40, 2) && category != 4 && l->op != SN_A6XX_BARY_F;
  put_if(l, bit(l, 42), "(sat)");
  if (has_nops)
    PRINT(l, "(nop%u) ", pair);
  put_repeat(l, bits(l, 40, 2));
  put_if(l, bit(l, 45), "(ul)");
  put(l, sn_a6xx_op_name(l->op));
  if (sn_a6xx_traits(l->op) & SN_A6XX_COMPARES)
    PRINT(l, ".%s", conditions[bits(l, 48, 3)]);
  put_register_at(l, category == 2 && bit(l, 47) ? " (ei)" : " ", 32,
                  half != bit(l, 46) && bits(l, 32, 8) < SN_A6XX_P0_NUMBER);
  return has_nops ? 0 : pair;
}

static void put_binary(const struct line *l) {
  bool half = !bit(l, 52);
  uint32_t pair = put_arithmetic(l, bits(l, 43, 1) | bits(l, 51, 1) << 1, half);
  for (uint32_t i = 0; i < sn_a6xx_num_sources(l->op); i++)
    put_wide_source(l, bits(l, 16 * i, 16), pair >> i & 1, half);
}

static void put_ternary(const struct line *l) {
  bool half = l->op == SN_A6XX_MAD_F16 || l->op == SN_A6XX_SEL_B16;
  uint32_t advancing = put_arithmetic(l, bits(l, 43, 1) | bits(l, 15, 1) << 1, half);
  advancing |= bits(l, 29, 1) << 2;
  const uint32_t sources[] = {bits(l, 0, 13), bits(l, 47, 8), bits(l, 16, 13)};
  const bool negated[] = {bit(l, 14), bit(l, 30), bit(l, 31)};
  for (uint32_t i = 0; i < 3; i++) {
    PRINT(l, ", %s%s", negated[i] ? "(neg)" : "", advancing >> i & 1 ? "(r)" : "");
    put_place(l, sources[i], half);
  }
}

// ---- Category 5 ----

struct texture_mode {
  bool in_registers;
  bool is_bindless;
  bool is_uniform;
  bool has_a1;
};

static struct texture_mode texture_mode(const struct line *l) {
  uint32_t mode = bits(l, 29, 3);
  if (!bit(l, 51))
    return (struct texture_mode){0};
  return (struct texture_mode){
      .in_registers = mode < SN_A6XX_IMMEDIATES,
      .is_bindless = mode != 0 && mode != 4,
      .is_uniform = mode <= SN_A6XX_REGISTERS_A1 || mode == SN_A6XX_REGISTERS,
      .has_a1 = (mode & 1) && mode != SN_A6XX_REGISTERS,
  };
}

static void put_texture_descriptor(const struct line *l, struct texture_mode mode) {
  uint32_t traits = sn_a6xx_traits(l->op);
  if (mode.in_registers) {
    put_register_at(l, ", ", 21, !mode.is_bindless);
  } else {
    if (traits & SN_A6XX_SAMPLER)
      PRINT(l, ", s#%u", bits(l, 21, mode.has_a1 ? 8 : 4));
    if ((traits & SN_A6XX_TEXTURE) && !mode.has_a1)
      PRINT(l, ", t#%u", bits(l, 25, mode.is_bindless ? 4 : 7));
  }
  put_if(l, mode.has_a1, ", a1.x");
}

static void put_texture(const struct line *l) {
  // Mesa's spelling, in which z comes first in two of them.
  static const char masks[][5] = {"",  "x",  "y",  "xy",  "z",  "zx",  "zy",  "xyz",
                                  "w", "xw", "yw", "xyw", "zw", "xzw", "yzw", "xyzw"};
  struct texture_mode mode = texture_mode(l);
  uint32_t type = bits(l, 44, 3);
  put(l, sn_a6xx_op_name(l->op));
  if (l->op == SN_A6XX_BRCST_ACTIVE)
    PRINT(l, ".w%u", 2U << bits(l, 19, 2));
  put_if(l, bit(l, 48), ".3d");
  put_if(l, bit(l, 49), ".a");
  put_if(l, bit(l, 52), ".o");
  put_if(l, bit(l, 53), ".p");
  put_if(l, bit(l, 50), ".s");
  put_if(l, mode.in_registers, mode.is_uniform ? ".s2en.uniform" : ".s2en.nonuniform");
  if (mode.is_bindless)
    PRINT(l, ".base%u", bits(l, 19, 2) << 1 | bits(l, 47, 1));
  put(l, " ");
  if (l->op != SN_A6XX_DSXPP && l->op != SN_A6XX_DSYPP)
    PRINT(l, "(%s)", type_name(type));
  PRINT(l, "(%s)", masks[bits(l, 40, 4)]);
  put_register_at(l, "", 32, sn_a6xx_is_half_type(type));
  if (sn_a6xx_num_sources(l->op) > 0)
    put_register_at(l, ", ", 1, !bit(l, 0));
  if (sn_a6xx_num_sources(l->op) > 1 || bit(l, 52))
    put_register_at(l, ", ", 9, !bit(l, 0));
  put_texture_descriptor(l, mode);
}

// ---- Category 6 ----

static void put_offset(const struct line *l, int offset) {
  if (offset)
    PRINT(l, "%+d", offset);
}

// g[r0.x+4] and the like. The index of an indexed form is the low byte of `offset`.
static void put_address(const struct line *l, uint32_t first, uint32_t offset) {
  uint32_t op = l->op;
  bool is_shared =
      op == SN_A6XX_LDL || op == SN_A6XX_STL || op == SN_A6XX_LDLW || op == SN_A6XX_STLW;
  bool is_private = op == SN_A6XX_LDP || op == SN_A6XX_STP;
  put_register_at(l, is_shared ? "l[" : is_private ? "p[" : "g[", first, false);
  if (op == SN_A6XX_LDG_A || op == SN_A6XX_STG_A) {
    uint32_t shift = offset >> 11;
    put(l, shift ? "+" : "+(");
    put_register(l, offset & 0xff, false);
    if (shift)
      PRINT(l, "<<%u", shift + 2);
    put_offset(l, (int)(offset >> 8 & 3));
    put(l, shift ? "<<2" : ")<<2");
  } else {
    put_offset(l, sign_extend(offset, 13));
  }
  put(l, "]");
}

// Only a global access shows that its data is in half registers.
static void put_transfer(const struct line *l) {
  uint32_t op = l->op;
  bool half = sn_a6xx_is_half_type(bits(l, 49, 3)) && op >= SN_A6XX_LDG && op <= SN_A6XX_STG_A;
  PRINT(l, "%s.%s ", sn_a6xx_op_name(op), type_name(bits(l, 49, 3)));
  if (op == SN_A6XX_LDLV) {
    put_register_at(l, "", 32, half);
    PRINT(l, ", l[%u]", bits(l, 1, 13));
  } else if (op == SN_A6XX_STC) {
    if (bit(l, 40)) {
      put(l, "c[a1.x");
      put_offset(l, (int)bits(l, 32, 8));
    } else {
      PRINT(l, "c[%u", bits(l, 32, 8));
    }
    put_register_at(l, "], ", 1, half);
  } else if (sn_a6xx_num_sources(op) == 2) {
    put_register_at(l, "", 32, half);
    put(l, ", ");
    put_address(l, 14, bits(l, 1, 13));
  } else {
    put_address(l, 41, bits(l, 9, 5) << 8 | bits(l, 32, 8));
    put_register_at(l, ", ", 1, half);
  }
  PRINT(l, ", %u", bits(l, 24, 8));
}

static void put_immediate_or_register(const struct line *l, const char *before, uint32_t first,
                                      bool is_immediate) {
  if (is_immediate)
    PRINT(l, "%s%u", before, bits(l, first, 8));
  else
    put_register_at(l, before, first, false);
}

static void put_shape(const struct line *l) {
  PRINT(l, "%s.%s.%ud.%s.%u", sn_a6xx_op_name(l->op), bit(l, 11) ? "typed" : "untyped",
        bits(l, 9, 2) + 1, type_name(bits(l, 49, 3)), bits(l, 12, 2) + 1);
}

static void put_atomic(const struct line *l) {
  bool is_global = bit(l, 52);
  put_shape(l);
  put_register_at(l, is_global ? ".g " : ".l ", 32, false);
  put_immediate_or_register(l, is_global ? ", " : ", l[", 14, bit(l, 22));
  put_immediate_or_register(l, is_global ? ", " : "], ", 24, bit(l, 23));
}

static void put_descriptor_access(const struct line *l) {
  static const char modes[][11] = {"imm", "uniform", "nonuniform", "3"};
  bool is_uniform_buffer = l->op == SN_A6XX_LDC || l->op == SN_A6XX_LDC_K;
  if (l->op == SN_A6XX_LDC_K)
    PRINT(l, "ldc.%u.k", bits(l, 32, 8) + 1);
  else if (l->op == SN_A6XX_LDC)
    PRINT(l, "ldc.offset%u.%u", bits(l, 9, 2), bits(l, 12, 2) + 1);
  else
    put_shape(l);
  PRINT(l, ".%s", modes[bits(l, 6, 2)]);
  if (bit(l, 8))
    PRINT(l, ".base%u", bits(l, 1, 3));
  if (l->op == SN_A6XX_LDC_K)
    put(l, " c[a1.x]");
  else
    put_register_at(l, " ", 32, !is_uniform_buffer && sn_a6xx_is_half_type(bits(l, 49, 3)));
  if (l->op != SN_A6XX_RESINFO)
    put_immediate_or_register(l, ", ", 24, bit(l, 23));
  put_immediate_or_register(l, ", ", 41, bits(l, 6, 2) == 0);
}

static void put_memory(const struct line *l) {
  uint32_t traits = sn_a6xx_traits(l->op);
  if (traits & SN_A6XX_BINDLESS) {
    put_descriptor_access(l);
  } else if (traits & SN_A6XX_ATOMIC) {
    put_atomic(l);
  } else if (sn_a6xx_num_sources(l->op)) {
    put_transfer(l);
  } else {
    PRINT(l, "%s.%s", sn_a6xx_op_name(l->op), type_name(bits(l, 49, 3)));
    put_register_at(l, " ", 32, false);
  }
}

// ---- Any word ----

static void put_barrier(const struct line *l) {
  put(l, sn_a6xx_op_name(l->op));
  for (uint32_t i = 4; i-- > 0;) {
    if (bit(l, 51 + i))
      PRINT(l, ".%c", "wrlg"[i]);
  }
}

static void put_instruction(const struct line *l) {
  uint32_t category = bits(l, 61, 3);
  put_if(l, bit(l, 60), "(sy)");
  put_if(l, category < 5 && bit(l, 44), "(ss)");
  put_if(l, category == 0 && bit(l, 48), "(eq)");
  put_if(l, bit(l, 59), "(jp)");
  if (category == 0)
    put_flow(l);
  else if (category == 1)
    put_move(l);
  else if (category == 2 || category == 4)
    put_binary(l);
  else if (category == 3)
    put_ternary(l);
  else if (category == 5)
    put_texture(l);
  else if (category == 6)
    put_memory(l);
  else
    put_barrier(l);
}

void sn_a6xx_disassemble(const uint64_t *words, size_t count, struct sn_text *text) {
  for (size_t i = 0; i < count; i++) {
    struct line l = {text, words[i], 0};
    l.op = identify(&l);
    if (l.op)
      put_instruction(&l);
    else
      PRINT(&l, "unknown 0x%016" PRIx64, l.word);
    put(&l, "\n");
  }
}
