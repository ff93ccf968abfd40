#include "compiler/machine/census.h"

#include "compiler/machine/target.h"

static void fill_rows(sinter_node_count *rows, uint64_t instrs, uint64_t operands,
                      uint64_t blocks) {
  rows[0] = (sinter_node_count){"sn_minstr", instrs, instrs * sizeof(struct sn_minstr)};
  rows[1] = (sinter_node_count){"sn_operand", operands, operands * sizeof(struct sn_operand)};
  rows[2] = (sinter_node_count){"sn_mblock", blocks, blocks * sizeof(struct sn_mblock)};
}

static size_t add_own_row(const struct sn_machine *p, sinter_node_count *rows, bool held) {
  if (!p->target->count_own)
    return SN_MACHINE_STRUCT_ROWS - 1;
  rows[SN_MACHINE_STRUCT_ROWS - 1] = p->target->count_own(p, held);
  return SN_MACHINE_STRUCT_ROWS;
}

size_t sn_count_machine_nodes(const struct sn_machine *p, sinter_node_count *rows) {
  uint64_t instrs = 0;
  uint64_t operands = 0;
  for (uint32_t i = 0; i < p->instrs.count; i++) {
    const struct sn_minstr *instr = &p->instrs.items[i];
    instrs += instr->op != SN_MOP_DELETED;
    operands += instr->op != SN_MOP_DELETED ? instr->num_dsts + instr->num_srcs : 0;
  }
  fill_rows(rows, instrs, operands, p->blocks.count);
  return add_own_row(p, rows, false);
}

size_t sn_count_machine_held(const struct sn_machine *p, sinter_node_count *rows) {
  fill_rows(rows, (uint64_t)p->instrs.storage.taken + p->old.storage.taken,
            p->operands.storage.taken, p->blocks.storage.taken);
  return add_own_row(p, rows, true);
}
