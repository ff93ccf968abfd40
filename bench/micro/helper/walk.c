// Walks a block as a pass does, and reads a field of each instruction.
#include "bench/micro/helper/program.h"
#include "compiler/ir/instr.h"

static void set_up(struct bed *bed) {
  const struct program *program = program_build(bed, bed->instructions, 0);
  bed->items = bed->instructions;
  bed->expected = sn_index(&bed->module, sn_last_instr(&bed->module, program->block));
  for (uint32_t i = 0; i < bed->instructions; i++)
    bed->expected += sn_index(&bed->module, program->values[i]);
}

static uint64_t walk(struct bed *bed) {
  const struct sn_module *m = &bed->module;
  uint64_t sum = 0;
  sn_for_instrs (m, v, ((struct program *)bed->state)->block)
    sum += sn_index(m, v);
  return sum;
}

const struct benchmark walk_benchmarks[] = {
    {"walk-block", NULL, "instruction", .set_up = set_up, .step = walk}, {0}};
