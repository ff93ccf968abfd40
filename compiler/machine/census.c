#include "compiler/machine/census.h"

static void fill_rows(sinter_node_count *rows, uint64_t instrs, uint64_t operands,
                      uint64_t blocks) {
  rows[0] = (sinter_node_count){"sn_minstr", instrs, instrs * sizeof(struct sn_minstr)};
  rows[1] = (sinter_node_count){"sn_operand", operands, operands * sizeof(struct sn_operand)};
  rows[2] = (sinter_node_count){"sn_mblock", blocks, blocks * sizeof(struct sn_mblock)};
}

void sn_count_machine_nodes(const struct sn_machine *p, sinter_node_count *rows) {
  uint64_t instrs = 0;
  uint64_t operands = 0;
  for (uint32_t i = 0; i < p->instrs.count; i++) {
    const struct sn_minstr *instr = &p->instrs.items[i];
    instrs += instr->op != SN_MOP_DELETED;
    operands += instr->op != SN_MOP_DELETED ? instr->num_dsts + instr->num_srcs : 0;
  }
  fill_rows(rows, instrs, operands, p->blocks.count);
}

void sn_count_machine_held(const struct sn_machine *p, sinter_node_count *rows) {
  fill_rows(rows, (uint64_t)p->instrs.storage.taken + p->old.storage.taken,
            p->operands.storage.taken, p->blocks.storage.taken);
}
