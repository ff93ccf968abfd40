// Value numbering: fills a new table from the block. Each even twin is new, and each odd one is
// found. Nothing is replaced, so every step meets the same program.
#include "bench/micro/helper/program.h"
#include "compiler/opt/value_numbering.h"

static uint64_t number(struct bed *bed) {
  struct sn_module *m = &bed->module;
  sn_block block = ((struct program *)bed->state)->block;
  struct sn_value_table table = {.m = m};
  sn_join_dominance(m, &table.dominance, block);
  uint64_t found = 0;
  sn_for_instrs (m, v, block) {
    sn_value earlier = sn_number_value(&table, v);
    found += earlier && earlier == sn_prev(m, v);
  }
  return found;
}

static void set_up(struct bed *bed) {
  program_build(bed, bed->instructions, 0);
  bed->items = bed->instructions;
  bed->expected = bed->instructions / 2;
}

const struct benchmark numbering_benchmarks[] = {
    {"value-numbering", NULL, "instruction", .set_up = set_up, .step = number}, {0}};
