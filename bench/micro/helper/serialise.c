// Writing a module's binary form. What the last step wrote must read back as the program.
#include "compiler/ir/serialise.h"

#include "bench/micro/helper/program.h"

static uint64_t serialise(struct bed *bed) {
  sn_arena_drop_to(&bed->env.output, 0);
  sn_serialise(&bed->module, &bed->env.output);
  return bed->env.output.top;
}

static void set_up(struct bed *bed) {
  program_build(bed, bed->instructions, 0);
  bed->items = bed->instructions;
  bed->expected = serialise(bed);
  bed->working_set_bytes += bed->expected;
  bed->counter = (struct shim_figure){"output_bytes", (double)bed->expected};
  sn_arena_drop_to(&bed->env.scratch, 0);
}

static void check(struct bed *bed) {
  sn_deserialise(&bed->spare, bed->env.output.base, bed->env.output.top);
  program_check(bed, &bed->spare, bed->instructions);
}

const struct benchmark serialise_benchmarks[] = {
    {"serialise", NULL, "instruction", .set_up = set_up, .step = serialise, .check = check}, {0}};
