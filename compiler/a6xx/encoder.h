// What the encoder and the disassembler share. Every value reaches its bits through a check, so a
// word is either exactly what was asked for or an internal error.
#ifndef SN_A6XX_ENCODER_H
#define SN_A6XX_ENCODER_H

#include "compiler/a6xx/backend.h"
#include "compiler/a6xx/instr.h"

// Registers as instructions number them: 4 * n + component.
enum {
  SN_A6XX_FIRST_SHARED = 48 * 4,
  SN_A6XX_A0_NUMBER = 61 * 4,
  SN_A6XX_A1_NUMBER = 61 * 4 + 1,
  SN_A6XX_P0_NUMBER = 62 * 4,
  SN_A6XX_DUMMY_NUMBER = 63 * 4,
};

// The bits that say what kind of place a source of categories 1 to 4 is.
enum {
  SN_A6XX_RELATIVE_CONSTANT = 1 << 10,
  SN_A6XX_RELATIVE_SOURCE = 1 << 11,
  SN_A6XX_CONSTANT_SOURCE = 1 << 12,
};

enum { SN_A6XX_END_OPCODE = 6 };

// How a texture instruction finds its descriptors, of the ways that are bindless.
enum sn_a6xx_texture_mode {
  SN_A6XX_REGISTERS_A1 = 1,
  SN_A6XX_VARYING_REGISTERS = 2,
  SN_A6XX_VARYING_REGISTERS_A1 = 3,
  SN_A6XX_REGISTERS = 5,
  SN_A6XX_IMMEDIATES = 6,
  SN_A6XX_IMMEDIATES_A1 = 7,
};

struct sn_encoder {
  const struct sn_machine *p;
  const uint32_t *block_words; // where each block starts
  uint32_t position;           // of the word being made
  const struct sn_minstr *instr;
  const struct sn_operand *dsts;
  const struct sn_operand *srcs;
};

_Noreturn void sn_cannot_encode(const struct sn_encoder *e, const char *why) __attribute__((cold));

// Categories 5 and 6, without the bits that every category has.
uint64_t sn_encode_texture(const struct sn_encoder *e);
uint64_t sn_encode_memory(const struct sn_encoder *e);

static inline void sn_encoder_require(const struct sn_encoder *e, bool holds, const char *why) {
  if (SN_UNLIKELY(!holds))
    sn_cannot_encode(e, why);
}

static inline void sn_encoder_expect(const struct sn_encoder *e, uint32_t dsts, uint32_t srcs) {
  sn_encoder_require(e, e->instr->num_dsts == dsts && e->instr->num_srcs == srcs,
                     "it has the wrong number of operands");
}

// For a value that is known to fit.
static inline uint64_t sn_at(uint64_t value, uint32_t first) {
  return value << first;
}

static inline uint32_t sn_encoder_fit(const struct sn_encoder *e, uint32_t value, uint32_t bits,
                                      const char *why) {
  sn_encoder_require(e, value >> bits == 0, why);
  return value;
}

#define SN_ENCODER_FIELD(e, name) sn_a6xx_field((e)->instr, SN_A6XX_FIELD_##name)

static inline bool sn_is_fixed(struct sn_operand operand, uint32_t which) {
  return operand.kind == SN_OPERAND_FIXED && operand.value == which;
}

// The number of a temporary's first register, where `span` of them must exist.
static inline uint32_t sn_encoder_temp(const struct sn_encoder *e, struct sn_operand operand,
                                       uint32_t span) {
  sn_encoder_require(e, sn_is_temp(operand), "an operand must be a register");
  uint32_t shift = !sn_is_half(operand);
  uint32_t number = operand.reg >> shift;
  sn_encoder_require(e, (operand.reg & shift) == 0 && number + span <= SN_A6XX_FIRST_SHARED,
                     "a register is unassigned, misaligned or past the end of the file");
  return number;
}

// A temporary with no modifier. What is undefined is read from r0.x.
static inline uint32_t sn_encoder_source(const struct sn_encoder *e, struct sn_operand operand) {
  sn_encoder_require(e, !(operand.flags & (SN_NEGATE | SN_ABSOLUTE | SN_A6XX_ADVANCES)),
                     "a source has a modifier");
  return operand.kind == SN_OPERAND_UNDEFINED ? 0 : sn_encoder_temp(e, operand, operand.components);
}

// TYPE, which must be as wide as the data.
static inline uint32_t sn_encoder_type(const struct sn_encoder *e, struct sn_operand data) {
  uint32_t type = SN_ENCODER_FIELD(e, TYPE);
  sn_encoder_require(
      e, data.kind == SN_OPERAND_UNDEFINED || sn_a6xx_is_half_type(type) == sn_is_half(data),
      "its type is not as wide as its data");
  return type;
}

// The destination, which overwrites the last source.
static inline uint32_t sn_encoder_tied(const struct sn_encoder *e) {
  struct sn_operand last = e->srcs[e->instr->num_srcs - 1];
  sn_encoder_require(e,
                     last.kind == SN_OPERAND_UNDEFINED ||
                         (sn_is_temp(last) && last.reg == e->dsts[0].reg &&
                          sn_is_half(last) == sn_is_half(e->dsts[0])),
                     "its result does not lie where its last source does");
  return sn_encoder_temp(e, e->dsts[0], e->dsts[0].components);
}

#endif
