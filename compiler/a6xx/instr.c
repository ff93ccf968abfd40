// The table of operations, and the immediates that arithmetic can hold.
#include "compiler/a6xx/instr.h"

#include "compiler/a6xx/backend.h"

const struct sn_a6xx_operation sn_a6xx_operations[SN_A6XX_OP_COUNT] = {
#define X(enumerator, name, category, opcode, sources, traits)                                     \
  [SN_A6XX_##enumerator] = {(category) ^ SN_A6XX_PSEUDO, opcode, sources, traits},
#include "compiler/a6xx/ops.def"
#undef X
};

static const char names[][18] = {
#define X(enumerator, name, ...) name,
#include "compiler/a6xx/ops.def"
#undef X
};

const char *sn_a6xx_op_name(uint32_t op) {
  return names[op - SN_MOP_FIRST_TARGET];
}

// 0, 1/2, 1, 2, e, pi, 1/pi, ln 2, log2 e, log10 2, log2 10 and 4, in 32 bits and in 16.
static const uint32_t float_table[2][12] = {
    {0, 0x3f000000, 0x3f800000, 0x40000000, 0x402df854, 0x40490fdb, 0x3ea2f983, 0x3f317218,
     0x3fb8aa3b, 0x3e9a209b, 0x40549a78, 0x40800000},
    {0, 0x3800, 0x3c00, 0x4000, 0x4170, 0x4248, 0x3518, 0x398c, 0x3dc5, 0x34d1, 0x42a5, 0x4400},
};

int sn_a6xx_float_index(uint32_t bits, bool half) {
  for (int i = 0; i < 12; i++) {
    if (float_table[half][i] == bits)
      return i;
  }
  return -1;
}

bool sn_a6xx_fits_immediate(struct sn_operand immediate, bool is_float) {
  bool half = sn_is_half(immediate);
  if (is_float)
    return sn_a6xx_float_index(immediate.value & (half ? 0x7fff : 0x7fffffff), half) >= 0;
  int32_t value = half ? (int16_t)immediate.value : (int32_t)immediate.value;
  return value >= -511 && value <= 511;
}

struct sn_operand sn_a6xx_move(struct sn_machine *p, struct sn_operand source) {
  enum sn_a6xx_type type = sn_is_half(source) ? SN_A6XX_U16 : SN_A6XX_U32;
  struct sn_operand result = sn_new_temp(p, sn_is_half(source), 1);
  if (source.kind == SN_OPERAND_UNDEFINED)
    source.kind = SN_OPERAND_IMMEDIATE;
  struct sn_minstr *move = sn_append(p, SN_A6XX_MOV, &result, 1, &source, 1);
  sn_a6xx_set_field(move, SN_A6XX_FIELD_SOURCE_TYPE, type);
  sn_a6xx_set_field(move, SN_A6XX_FIELD_TYPE, type);
  return result;
}

void sn_a6xx_array_move(struct sn_machine *p, uint32_t op, struct sn_operand dst,
                        const struct sn_operand *srcs, uint32_t element) {
  enum sn_a6xx_type type = sn_is_half(dst) ? SN_A6XX_U16 : SN_A6XX_U32;
  dst.flags |= op == SN_A6XX_WRITE_ARRAY ? SN_TIED : 0;
  struct sn_minstr *move = sn_append(p, op, &dst, 1, srcs, sn_a6xx_num_sources(op));
  sn_a6xx_set_field(move, SN_A6XX_FIELD_SOURCE_TYPE, type);
  sn_a6xx_set_field(move, SN_A6XX_FIELD_TYPE, type);
  sn_a6xx_set_field(move, SN_A6XX_FIELD_ELEMENT, element);
}
