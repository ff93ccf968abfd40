// What parallel copies and spills become.
#include "compiler/a6xx/instr.h"
#include "compiler/a6xx/program.h"
#include "tools/testing/test.h"

static struct sn_env env;
static struct sn_heap heap;
static struct sn_a6xx a;

static void begin(void) {
  CHECK(sn_env_init(&env) && sn_heap_init(&heap, &env));
  sn_heap_reset(&heap);
  sn_a6xx_init(&a, &env, &heap, SN_ExecutionModelGLCompute);
  a.code.register_units = 16;
}

static const struct sn_minstr *lower(void) {
  sn_append(&a.code, SN_MOP_END, NULL, 0, NULL, 0);
  sn_marray_push(
      &a.code, &a.code.blocks,
      (struct sn_mblock){.end = a.code.instrs.count, .successors = {SN_NO_INDEX, SN_NO_INDEX}});
  CHECK(sn_a6xx_lower_copies(&a));
  return a.code.instrs.items;
}

static void end(void) {
  sn_heap_finish(&heap);
  sn_env_finish(&env);
}

static struct sn_operand full(uint32_t unit, uint32_t components) {
  return (struct sn_operand){0, unit, SN_OPERAND_TEMP, components, 0};
}

TEST(a_cycle_is_one_swap_and_an_immediate_comes_last) {
  begin();
  struct sn_operand dsts[] = {full(4, 1), full(0, 1), full(2, 1), full(6, 1)};
  struct sn_operand srcs[] = {sn_immediate(7), full(2, 1), full(0, 1), full(4, 1)};
  sn_append(&a.code, SN_MOP_COPY, dsts, 4, srcs, 4);
  const struct sn_minstr *code = lower();
  CHECK_EQ(a.code.instrs.count, 4);
  CHECK(code[0].op == SN_A6XX_MOV && sn_dsts(&a.code, &code[0])->reg == 6);
  CHECK_EQ(code[1].op, SN_A6XX_SWZ);
  CHECK(code[2].op == SN_A6XX_MOV && sn_srcs(&a.code, &code[2])->value == 7);
  end();
}

TEST(a_long_spill_is_cut_up_and_a_far_one_moves_the_address) {
  begin();
  a.program.scratch_bytes = 40;
  a.code.spill_bytes = 4108;
  sn_append(&a.code, SN_MOP_SPILL, NULL, 0, (struct sn_operand[]){full(0, 6)}, 1)->data = 4084;
  const struct sn_minstr *code = lower();
  CHECK_EQ(a.code.instrs.count, 5);
  CHECK_EQ(sn_dsts(&a.code, &code[0])->reg, 16);
  CHECK_EQ(sn_srcs(&a.code, &code[0])->value, 40);
  CHECK_EQ(sn_srcs(&a.code, &code[1])[1].value, 4084);
  CHECK_EQ(sn_srcs(&a.code, &code[2])->value, 40 + 4096);
  const struct sn_operand *rest = sn_srcs(&a.code, &code[3]);
  CHECK(code[3].op == SN_A6XX_STP && rest[1].value == 4);
  CHECK(rest[2].reg == 8 && rest[2].components == 2);
  CHECK_EQ(a.program.scratch_bytes, 40 + 4108);
  CHECK_EQ(a.code.register_units, 18);
  end();
}
