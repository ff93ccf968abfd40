// Sinter's use lists. pointer_uses.c does the same work, loop for loop, on pointer-linked lists.
//
// A step that changes the lists moves every use to the other twin. Values come from an array, as
// from a worklist, so that the list of instructions plays no part.
#include "bench/micro/helper/program.h"
#include "compiler/ir/instr.h"

// The sum of the user's index over the uses of every even, or every odd, twin.
static uint64_t sum_users(struct bed *bed, uint32_t twin) {
  const struct sn_module *m = &bed->module;
  const sn_value *values = ((struct program *)bed->state)->values;
  uint64_t sum = 0;
  for (uint32_t i = twin, count = bed->instructions; i < count; i += 2)
    sn_for_uses (m, use, values[i])
      sum += sn_index(m, sn_user(m, use));
  return sum;
}

static uint64_t expected_sum(struct bed *bed) {
  const sn_value *values = ((struct program *)bed->state)->values;
  uint64_t sum = 0;
  for (uint32_t i = PROGRAM_FIRST_USER; i < bed->instructions; i++)
    sum += (uint64_t)PROGRAM_SOURCES * sn_index(&bed->module, values[i]);
  return sum;
}

static void set_up(struct bed *bed) {
  program_build(bed, bed->instructions, 0);
  bed->working_set_bytes += bed->instructions * sizeof(sn_value);
  bed->items = program_uses(bed);
  bed->expected = bed->instructions;
  bed->counter = (struct shim_figure){"source_bytes", sizeof(struct sn_src)};
}

static void set_up_walk(struct bed *bed) {
  set_up(bed);
  bed->expected = expected_sum(bed);
}

static uint64_t walk(struct bed *bed) {
  return sum_users(bed, 0);
}

static uint64_t relink(struct bed *bed) {
  struct sn_module *m = &bed->module;
  const sn_value *values = ((struct program *)bed->state)->values;
  uint32_t twin = bed->steps % 2 == 0;
  uint32_t i = PROGRAM_FIRST_USER;
  for (uint32_t count = bed->instructions; i < count; i++) {
    sn_value user = values[i];
    sn_set_src(m, user, 0, sn_whole(values[program_source(i, 0) + twin]));
    sn_set_src(m, user, 1, sn_whole(values[program_source(i, 1) + twin]));
  }
  return i;
}

static uint64_t replace(struct bed *bed) {
  struct sn_module *m = &bed->module;
  const sn_value *values = ((struct program *)bed->state)->values;
  uint32_t twin = bed->steps % 2 == 0;
  uint32_t i = 0;
  for (uint32_t count = bed->instructions; i < count; i += 2)
    sn_replace_uses(m, values[i + !twin], sn_whole(values[i + twin]));
  return i;
}

static void check_moved(struct bed *bed) {
  if (bed->steps % 2 == 0) // which would look like no step at all
    bed->benchmark->step(bed);
  const sn_value *values = ((struct program *)bed->state)->values;
  for (uint32_t i = PROGRAM_FIRST_USER; i < bed->instructions; i++)
    for (uint32_t slot = 0; slot < PROGRAM_SOURCES; slot++)
      REQUIRE(bed,
              sn_src_value(&bed->module, values[i], slot) == values[program_source(i, slot) + 1]);
  REQUIRE(bed, sum_users(bed, 0) == 0);
  REQUIRE(bed, sum_users(bed, 1) == expected_sum(bed));
}

const struct benchmark use_benchmarks[] = {
    {"uses-link", "sinter", "use", .set_up = set_up, .step = relink, .check = check_moved},
    {"uses-replace", "sinter", "use", .set_up = set_up, .step = replace, .check = check_moved},
    {"uses-walk", "sinter", "use", .set_up = set_up_walk, .step = walk},
    {0}};
