// Cloning a module, and compacting one whose heap is three quarters dead.
#include "compiler/ir/copy.h"

#include "bench/micro/helper/program.h"

enum { DEAD_FOR_EACH_LIVE = 3 };

static void set_up_clone(struct bed *bed) {
  program_build(bed, bed->instructions, 0);
  bed->items = bed->instructions;
  bed->expected = bed->module.num_values;
}

static uint64_t clone_module(struct bed *bed) {
  sn_copy_module(&bed->spare, &bed->module);
  return bed->spare.num_values;
}

static void check_copy(struct bed *bed) {
  program_check(bed, &bed->spare, (uint32_t)bed->items);
}

// The heap has the bed's size, dead nodes included.
static void set_up_compaction(struct bed *bed) {
  uint32_t live = bed->instructions / (1 + DEAD_FOR_EACH_LIVE);
  program_build(bed, live, DEAD_FOR_EACH_LIVE);
  bed->items = live;
  bed->expected = bed->module.num_values - live * DEAD_FOR_EACH_LIVE;
}

// The old nodes are intact in the spare, so swapping back readies the next step.
static uint64_t compact(struct bed *bed) {
  sn_compact(&bed->module, &bed->spare);
  sn_module_swap(&bed->module, &bed->spare);
  return bed->spare.num_values;
}

static void check_compaction(struct bed *bed) {
  check_copy(bed);
  size_t before = held_bytes(&bed->module);
  size_t after = held_bytes(&bed->spare);
  REQUIRE(bed,
          after + bed->items * DEAD_FOR_EACH_LIVE * sn_instr_bytes(PROGRAM_SOURCES, 0) <= before);
  bed->counter = (struct shim_figure){"reclaimed_bytes", (double)(before - after)};
}

const struct benchmark copy_benchmarks[] = {{"clone", NULL, "instruction", .set_up = set_up_clone,
                                             .step = clone_module, .check = check_copy},
                                            {"compaction", NULL, "live instruction",
                                             .set_up = set_up_compaction, .step = compact,
                                             .check = check_compaction},
                                            {0}};
