// Allocates the nodes first and links them afterwards, which frees their order from the program's.
#include "bench/micro/helper/program.h"

#include "compiler/analysis/validate.h"
#include "compiler/ir/ir.h"

// The validator is many times slower than what it checks, and size makes no difference to it.
enum { MOST_VALIDATED = 1 << 14 };

static sn_block add_function(struct sn_module *m) {
  sn_ref returned = sn_whole(sn_void_type(m));
  struct sn_expr type = {.op = SN_OP_TYPE_FUNCTION, .num_srcs = 1, .srcs = &returned};
  return sn_entry_block(m, sn_add_function(m, sn_intern(m, &type), 0));
}

struct program *program_build(struct bed *bed, uint32_t instructions, uint32_t dead) {
  struct sn_module *m = &bed->module;
  struct program *program = BED_ARRAY(bed, struct program, 1);
  *program = (struct program){add_function(m), BED_ARRAY(bed, sn_value, instructions)};
  sn_value one = sn_scalar(m, SN_SHAPE_U32, 1);
  sn_ref ones[PROGRAM_SOURCES] = {sn_whole(one), sn_whole(one)};
  struct sn_expr sum = {
      .op = SN_OP_IADD, .type = sn_type_of(m, one), .num_srcs = PROGRAM_SOURCES, .srcs = ones};

  const uint32_t *order = bed_order(bed, instructions);
  for (uint32_t i = 0; i < instructions; i++) {
    program->values[order[i]] = sn_allocate_instr(m, sum.op, sum.type, sum.num_srcs, 0, 0);
    for (uint32_t j = 0; j < dead; j++)
      sn_delete(m, sn_create(m, &sum));
  }
  for (uint32_t i = 0; i < instructions; i++) {
    for (uint32_t slot = 0; slot < PROGRAM_SOURCES; slot++) {
      sn_value source = i < PROGRAM_FIRST_USER ? one : program->values[program_source(i, slot)];
      sn_init_src(m, program->values[i], slot, sn_whole(source));
    }
    sn_insert(m, program->values[i], program->block, SN_NO_VALUE);
  }
  sn_insert(m, sn_create(m, &(struct sn_expr){.op = SN_OP_RETURN}), program->block, SN_NO_VALUE);
  bed->state = program;
  bed->working_set_bytes = held_bytes(m);
  return program;
}

void program_check(struct bed *bed, struct sn_module *m, uint32_t instructions) {
  if (instructions <= MOST_VALIDATED)
    sn_validate(m);
  sn_value *values = sn_scratch(&bed->env, sn_value, instructions);
  sn_value v = sn_first_instr(m, sn_entry_block(m, sn_first_instr(m, m->functions)));
  for (uint32_t i = 0; i < instructions; i++, v = sn_next(m, v)) {
    REQUIRE(bed, v && sn_op(m, v) == SN_OP_IADD);
    values[i] = v;
    for (uint32_t slot = 0; i >= PROGRAM_FIRST_USER && slot < PROGRAM_SOURCES; slot++)
      REQUIRE(bed, sn_src_value(m, v, slot) == values[program_source(i, slot)]);
  }
  REQUIRE(bed, v && sn_op(m, v) == SN_OP_RETURN);
}
