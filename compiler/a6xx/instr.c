// The table of operations.
#include "compiler/a6xx/instr.h"

static const struct operation {
  char name[16];
  uint8_t category;
  uint8_t traits;
} operations[] = {
#define X(enumerator, name, category, opcode, sources, traits) {name, category, traits},
#include "compiler/a6xx/ops.def"
#undef X
};

uint32_t sn_a6xx_category(uint32_t op) {
  return op < SN_MOP_FIRST_TARGET ? SN_A6XX_PSEUDO : operations[op - SN_MOP_FIRST_TARGET].category;
}

uint32_t sn_a6xx_traits(uint32_t op) {
  return op < SN_MOP_FIRST_TARGET ? 0 : operations[op - SN_MOP_FIRST_TARGET].traits;
}

const char *sn_a6xx_op_name(uint32_t op) {
  return operations[op - SN_MOP_FIRST_TARGET].name;
}
