// The encodings of categories 5 and 6: textures and memory. docs/a6xx/isa.md has the bit fields.
#include "compiler/a6xx/encoder.h"

static uint32_t immediate(const struct sn_encoder *e, struct sn_operand operand, uint32_t bits) {
  sn_encoder_require(e, operand.kind == SN_OPERAND_IMMEDIATE, "an operand must be an immediate");
  return sn_encoder_fit(e, operand.value, bits, "an immediate is too large for its field");
}

static uint32_t result(const struct sn_encoder *e) {
  return sn_encoder_temp(e, e->dsts[0], e->dsts[0].components);
}

// Full registers, and exactly so many.
static uint32_t address(const struct sn_encoder *e, struct sn_operand operand,
                        uint32_t components) {
  sn_encoder_require(e,
                     operand.kind == SN_OPERAND_UNDEFINED ||
                         (!sn_is_half(operand) && operand.components == components),
                     "an address, an index or an atomic's data has the wrong shape");
  return sn_encoder_source(e, operand);
}

static uint32_t size_of(const struct sn_encoder *e, struct sn_operand data) {
  sn_encoder_require(e, data.components >= 1 && data.components <= 4,
                     "a vector has more than 4 components");
  return data.components;
}

// Whether a1 follows the `count` sources that must be there.
static bool ends_with_a1(const struct sn_encoder *e, uint32_t dsts, uint32_t count) {
  bool has_a1 = e->instr->num_srcs == count + 1 && sn_is_fixed(e->srcs[count], SN_A6XX_A1);
  sn_encoder_expect(e, dsts, count + has_a1);
  return has_a1;
}

// ---- Category 5 ----

static uint64_t texture_descriptor(const struct sn_encoder *e) {
  bool has_a1 = ends_with_a1(e, 1, 3);
  struct sn_operand slots = e->srcs[2];
  uint32_t mode = 0;
  uint32_t bits = 0;
  if (slots.kind == SN_OPERAND_IMMEDIATE) {
    mode = has_a1 ? SN_A6XX_IMMEDIATES_A1 : SN_A6XX_IMMEDIATES;
    bits = immediate(e, slots, 8);
    sn_encoder_require(
        e, (sn_a6xx_traits(e->instr->op) & SN_A6XX_SAMPLER) || !(has_a1 ? bits : bits & 15),
        "it takes no sampler");
  } else {
    if (SN_ENCODER_FIELD(e, NON_UNIFORM))
      mode = has_a1 ? SN_A6XX_VARYING_REGISTERS_A1 : SN_A6XX_VARYING_REGISTERS;
    else
      mode = has_a1 ? SN_A6XX_REGISTERS_A1 : SN_A6XX_REGISTERS;
    bits = address(e, slots, 2);
  }
  uint32_t base = SN_ENCODER_FIELD(e, BASE);
  return sn_at(base >> 1, 19) | sn_at(bits, 21) | sn_at(mode, 29) | sn_at(base & 1, 47) |
         sn_at(SN_ENCODER_FIELD(e, IS_3D), 48) | sn_at(SN_ENCODER_FIELD(e, IS_ARRAY), 49) |
         sn_at(SN_ENCODER_FIELD(e, IS_SHADOW), 50) | sn_at(1, 51) |
         sn_at(SN_ENCODER_FIELD(e, HAS_OFFSET), 52) | sn_at(SN_ENCODER_FIELD(e, IS_PROJECTED), 53);
}

static uint64_t texture_sources(const struct sn_encoder *e, bool has_first, bool has_second) {
  uint64_t word = 0;
  bool any_half = false;
  bool any_full = false;
  for (uint32_t i = 0; i < 2; i++) {
    if (i >= e->instr->num_srcs || e->srcs[i].kind == SN_OPERAND_UNDEFINED)
      continue;
    if (!(i ? has_second : has_first)) {
      sn_encoder_require(e, e->instr->op == SN_A6XX_BRCST_ACTIVE, "it would not read a source");
      continue;
    }
    word |= sn_at(sn_encoder_source(e, e->srcs[i]), 1 + 8 * i);
    any_half |= sn_is_half(e->srcs[i]);
    any_full |= !sn_is_half(e->srcs[i]);
  }
  sn_encoder_require(e, !any_half || !any_full, "its sources differ in width");
  return word | !any_half;
}

uint64_t sn_encode_texture(const struct sn_encoder *e) {
  uint32_t op = e->instr->op;
  uint32_t count = sn_a6xx_num_sources(op);
  uint64_t word = sn_at(sn_a6xx_opcode(op), 54);
  bool has_second = count > 1;
  if (sn_a6xx_traits(op) & SN_A6XX_TEXTURE) {
    word |= texture_descriptor(e);
    has_second |= SN_ENCODER_FIELD(e, HAS_OFFSET);
  } else if (op == SN_A6XX_BRCST_ACTIVE) {
    sn_encoder_expect(e, 1, 2);
    sn_encoder_require(e, SN_ENCODER_FIELD(e, CLUSTER) <= 2, "a cluster has at most 8 lanes");
    word |= sn_at(sn_encoder_tied(e), 32) | sn_at(SN_ENCODER_FIELD(e, CLUSTER), 19);
  } else {
    sn_encoder_expect(e, 1, count);
    word |= sn_at(SN_ENCODER_FIELD(e, IS_PROJECTED), 53);
  }
  uint32_t all = (1U << size_of(e, e->dsts[0])) - 1;
  uint32_t mask = SN_ENCODER_FIELD(e, MASK);
  sn_encoder_require(e, mask <= all, "its mask reaches past its result");
  return word | texture_sources(e, count > 0, has_second) | sn_at(result(e), 32) |
         sn_at(mask ? mask : all, 40) | sn_at(sn_encoder_type(e, e->dsts[0]), 44);
}

// ---- Category 6, by address ----

static uint32_t byte_offset(const struct sn_encoder *e, struct sn_operand offset) {
  sn_encoder_require(e, offset.kind == SN_OPERAND_IMMEDIATE && offset.value + 4096 < 8192,
                     "its offset is not an immediate from -4096 to 4095");
  return offset.value & 0x1fff;
}

static uint64_t transfer(const struct sn_encoder *e, struct sn_operand data) {
  return sn_at(1, 23) | sn_at(size_of(e, data), 24) | sn_at(sn_encoder_type(e, data), 49) |
         sn_at(sn_a6xx_opcode(e->instr->op), 54);
}

static uint64_t encode_load(const struct sn_encoder *e, uint32_t address_words, bool indexed) {
  sn_encoder_expect(e, 1, 2);
  uint32_t offset = indexed ? address(e, e->srcs[1], 1) : byte_offset(e, e->srcs[1]);
  return transfer(e, e->dsts[0]) | 1 | sn_at(offset, 1) |
         sn_at(address(e, e->srcs[0], address_words), 14) | sn_at(indexed, 22) |
         sn_at(result(e), 32);
}

static uint64_t encode_store(const struct sn_encoder *e, uint32_t address_words, bool indexed) {
  sn_encoder_expect(e, 0, 3);
  uint32_t offset = indexed ? address(e, e->srcs[1], 1) : byte_offset(e, e->srcs[1]);
  return transfer(e, e->srcs[2]) | sn_at(sn_encoder_source(e, e->srcs[2]), 1) |
         sn_at(offset >> 8, 9) | sn_at(offset & 0xff, 32) | sn_at(1, 40) |
         sn_at(address(e, e->srcs[0], address_words), 41) | sn_at(indexed, 52);
}

static uint64_t encode_varying_load(const struct sn_encoder *e) {
  sn_encoder_expect(e, 1, 1);
  return transfer(e, e->dsts[0]) | sn_at(immediate(e, e->srcs[0], 13), 1) | sn_at(1, 22) |
         sn_at(result(e), 32);
}

static uint64_t encode_constant_store(const struct sn_encoder *e) {
  bool has_a1 = ends_with_a1(e, 0, 2);
  return transfer(e, e->srcs[1]) | sn_at(sn_encoder_source(e, e->srcs[1]), 1) |
         sn_at(immediate(e, e->srcs[0], 8), 32) | sn_at(has_a1, 40);
}

static uint32_t atomic_operands(uint32_t op) {
  return sn_a6xx_opcode(op) == sn_a6xx_opcode(SN_A6XX_ATOMIC_CMPXCHG) ? 2 : 1;
}

static uint64_t encode_atomic(const struct sn_encoder *e) {
  uint32_t op = e->instr->op;
  bool is_global = op >= SN_A6XX_ATOMIC_G_ADD;
  sn_encoder_expect(e, 1, 2);
  return 1 | sn_at(address(e, e->srcs[0], is_global ? 2 : 1), 14) |
         sn_at(address(e, e->srcs[1], atomic_operands(op)), 24) | sn_at(result(e), 32) |
         sn_at(sn_encoder_type(e, e->dsts[0]), 49) | sn_at(is_global, 52) |
         sn_at(sn_a6xx_opcode(op), 54);
}

// ---- Category 6, by descriptor ----

static uint64_t second_family(const struct sn_encoder *e) {
  return sn_at(sn_a6xx_opcode(e->instr->op), 14) | sn_at(1, 22) | sn_at(1, 53);
}

static uint32_t immediate_or_register(const struct sn_encoder *e, struct sn_operand operand) {
  return operand.kind == SN_OPERAND_IMMEDIATE ? immediate(e, operand, 8) : address(e, operand, 1);
}

static uint64_t descriptor(const struct sn_encoder *e) {
  uint32_t mode =
      e->srcs[0].kind == SN_OPERAND_IMMEDIATE ? 0 : 1 + SN_ENCODER_FIELD(e, NON_UNIFORM);
  return second_family(e) | sn_at(SN_ENCODER_FIELD(e, BASE), 1) | sn_at(mode, 6) | sn_at(1, 8) |
         sn_at(immediate_or_register(e, e->srcs[0]), 41);
}

static uint64_t uniform_source(const struct sn_encoder *e) {
  return descriptor(e) | sn_at(e->srcs[1].kind == SN_OPERAND_IMMEDIATE, 23) |
         sn_at(immediate_or_register(e, e->srcs[1]), 24) | sn_at(SN_A6XX_U32, 49);
}

static uint64_t encode_uniform_load(const struct sn_encoder *e) {
  sn_encoder_expect(e, 1, 2);
  sn_encoder_require(e, !sn_is_half(e->dsts[0]), "it loads only full registers");
  uint32_t first = sn_encoder_fit(e, SN_ENCODER_FIELD(e, ELEMENT), 2, "it starts past its vec4");
  return uniform_source(e) | sn_at(first, 9) | sn_at(size_of(e, e->dsts[0]) - 1, 12) |
         sn_at(result(e), 32);
}

static uint64_t encode_uniform_copy(const struct sn_encoder *e) {
  sn_encoder_require(e, ends_with_a1(e, 0, 3), "it needs a1");
  uint32_t last = sn_encoder_fit(e, immediate(e, e->srcs[2], 9) - 1, 8, "it copies 1 to 256 vec4s");
  return uniform_source(e) | sn_at(last, 32) | sn_at(1, 52);
}

// What ldib, stib and their atomics share.
static uint64_t storage_access(const struct sn_encoder *e, struct sn_operand data, uint32_t size) {
  uint32_t typed = SN_ENCODER_FIELD(e, IS_TYPED);
  uint32_t dimensions = typed ? size_of(e, e->srcs[1]) : 1;
  return descriptor(e) | sn_at(dimensions - 1, 9) | sn_at(typed, 11) | sn_at(size - 1, 12) |
         sn_at(1, 21) | sn_at(address(e, e->srcs[1], dimensions), 24) |
         sn_at(sn_encoder_type(e, data), 49);
}

static uint64_t encode_storage_atomic(const struct sn_encoder *e) {
  sn_encoder_expect(e, 1, 3);
  address(e, e->srcs[2], 1 + atomic_operands(e->instr->op));
  return storage_access(e, e->dsts[0], 1) | sn_at(sn_encoder_tied(e), 32) | sn_at(1, 52);
}

static uint64_t encode_size_query(const struct sn_encoder *e) {
  sn_encoder_expect(e, 1, 1);
  uint32_t dimensions = SN_ENCODER_FIELD(e, DIMENSIONS);
  sn_encoder_require(e, dimensions && e->dsts[0].components == 3 && !sn_is_half(e->dsts[0]),
                     "it needs its dimensions, and writes three full registers");
  return descriptor(e) | sn_at(dimensions - 1, 9) | sn_at(SN_ENCODER_FIELD(e, IS_TYPED), 11) |
         sn_at(1, 21) | sn_at(result(e), 32) | sn_at(SN_A6XX_U32, 49);
}

static uint64_t encode_identity(const struct sn_encoder *e) {
  sn_encoder_expect(e, 1, 0);
  return second_family(e) | sn_at(e->instr->op == SN_A6XX_GETFIBERID, 23) | sn_at(result(e), 32) |
         sn_at(sn_encoder_type(e, e->dsts[0]), 49);
}

uint64_t sn_encode_memory(const struct sn_encoder *e) {
  uint32_t op = e->instr->op;
  switch (op) {
  case SN_A6XX_LDG:
  case SN_A6XX_LDG_A:
    return encode_load(e, 2, op == SN_A6XX_LDG_A);
  case SN_A6XX_LDL:
  case SN_A6XX_LDLW:
  case SN_A6XX_LDP:
    return encode_load(e, 1, false);
  case SN_A6XX_STG:
  case SN_A6XX_STG_A:
    return encode_store(e, 2, op == SN_A6XX_STG_A);
  case SN_A6XX_STL:
  case SN_A6XX_STLW:
  case SN_A6XX_STP:
    return encode_store(e, 1, false);
  case SN_A6XX_LDLV:
    return encode_varying_load(e);
  case SN_A6XX_STC:
    return encode_constant_store(e);
  case SN_A6XX_LDC:
    return encode_uniform_load(e);
  case SN_A6XX_LDC_K:
    return encode_uniform_copy(e);
  case SN_A6XX_LDIB:
    sn_encoder_expect(e, 1, 2);
    return storage_access(e, e->dsts[0], size_of(e, e->dsts[0])) | sn_at(result(e), 32);
  case SN_A6XX_STIB:
    sn_encoder_expect(e, 0, 3);
    return storage_access(e, e->srcs[2], size_of(e, e->srcs[2])) |
           sn_at(sn_encoder_source(e, e->srcs[2]), 32);
  case SN_A6XX_RESINFO:
    return encode_size_query(e);
  case SN_A6XX_GETSPID:
  case SN_A6XX_GETWID:
  case SN_A6XX_GETFIBERID:
    return encode_identity(e);
  default:
    return sn_a6xx_traits(op) & SN_A6XX_BINDLESS ? encode_storage_atomic(e) : encode_atomic(e);
  }
}
