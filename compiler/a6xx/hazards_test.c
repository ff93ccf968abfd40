// Branch lowering and hazard repair, on programs whose registers are given by hand.
#include <stdio.h>

#include "compiler/a6xx/backend.h"
#include "compiler/a6xx/instr.h"
#include "tools/testing/test.h"

struct fixture {
  struct sn_env env;
  struct sn_heap heap;
  struct sn_a6xx a;
};

static struct sn_machine *start(struct fixture *f) {
  CHECK(sn_env_init(&f->env) && sn_heap_init(&f->heap, &f->env));
  sn_heap_reset(&f->heap);
  f->a = (struct sn_a6xx){0};
  sn_machine_init(&f->a.code, &f->env, &f->heap, &f->a.target);
  return &f->a.code;
}

static struct sn_operand r(uint32_t number) {
  return (struct sn_operand){1, 2 * number, SN_OPERAND_TEMP, 1, 0};
}

static struct sn_operand hr(uint32_t number) {
  return (struct sn_operand){1, number, SN_OPERAND_TEMP, 1, SN_HALF};
}

static struct sn_operand p0(void) {
  return sn_make_operand(SN_OPERAND_FIXED, SN_A6XX_P0, false);
}

#define OP(p, op, result, ...)                                                                     \
  sn_append(p, SN_A6XX_##op, (struct sn_operand[]){result}, 1, (struct sn_operand[]){__VA_ARGS__}, \
            sizeof((struct sn_operand[]){__VA_ARGS__}) / sizeof(struct sn_operand))

static struct sn_mblock *close_block(struct sn_machine *p, uint32_t yes, uint32_t no) {
  uint32_t first = p->blocks.count ? p->blocks.items[p->blocks.count - 1].end : 0;
  sn_marray_push(
      p, &p->blocks,
      (struct sn_mblock){.first = first, .end = p->instrs.count, .successors = {yes, no}});
  return &p->blocks.items[p->blocks.count - 1];
}

static void jump(struct sn_machine *p, uint32_t to) {
  sn_append(p, SN_MOP_JUMP, NULL, 0, NULL, 0);
  close_block(p, to, SN_NO_INDEX);
}

static void branch(struct sn_machine *p, enum sn_a6xx_branch kind, uint32_t yes, uint32_t no) {
  sn_append(p, SN_MOP_BRANCH, NULL, 0, (struct sn_operand[]){p0()}, kind <= SN_A6XX_IF_ALL)->data =
      kind;
  close_block(p, yes, no)->diverges = kind != SN_A6XX_IF_ANY && kind != SN_A6XX_IF_ALL;
}

static void mark_loop(struct sn_machine *p, uint32_t first, uint32_t end) {
  p->blocks.items[first].loop_end = end;
  for (uint32_t block = first; block < end; block++)
    p->blocks.items[block].loop_depth++;
}

// "(ss)add.f+2" has two nops, "mov*3" runs three times, and "br!>2" is inverted and leads to
// block 2.
static int describe(const struct sn_machine *p, const struct sn_minstr *instr, char *out) {
  int size =
      snprintf(out, 40, " %s%s%s%s%s", instr->flags & SN_A6XX_JP ? "(jp)" : "",
               instr->flags & SN_A6XX_SS ? "(ss)" : "", instr->flags & SN_A6XX_SY ? "(sy)" : "",
               instr->flags & SN_A6XX_EI ? "(ei)" : "",
               instr->op == SN_MOP_END ? "end" : sn_a6xx_op_name(instr->op));
  if (sn_a6xx_field(instr, SN_A6XX_FIELD_NOPS))
    size += snprintf(out + size, 8, "+%u", sn_a6xx_field(instr, SN_A6XX_FIELD_NOPS));
  if (sn_a6xx_field(instr, SN_A6XX_FIELD_REPEAT))
    size += snprintf(out + size, 8, "*%u", sn_a6xx_field(instr, SN_A6XX_FIELD_REPEAT) + 1);
  if (sn_a6xx_traits(instr->op) & SN_A6XX_BRANCHES)
    size += snprintf(out + size, 16, "%s>%u", sn_srcs(p, instr)->flags & SN_NEGATE ? "!" : "",
                     sn_srcs(p, instr)[instr->num_srcs - 1].value);
  return size;
}

// Ends the program with r0.x as its output, and runs both passes.
static void expect(struct fixture *f, const char *expected) {
  struct sn_machine *p = &f->a.code;
  sn_append(p, SN_MOP_END, NULL, 0, (struct sn_operand[]){r(0)}, 1);
  close_block(p, SN_NO_INDEX, SN_NO_INDEX);
  sn_a6xx_lower_branches(&f->a);
  sn_a6xx_repair_hazards(&f->a);
  char text[1024] = "";
  int size = 0;
  for (uint32_t i = 0; i < p->instrs.count; i++)
    size += describe(p, &p->instrs.items[i], text + size);
  CHECK_STR(text + 1, expected);
  sn_heap_finish(&f->heap);
  sn_env_finish(&f->env);
}

TEST(delays_depend_on_the_reader) {
  struct fixture f;
  struct sn_machine *p = start(&f);
  OP(p, MOV, r(1), r(9));
  OP(p, ADD_F, r(2), r(1), r(1));
  OP(p, MAD_F32, r(3), r(9), r(9), r(2));
  OP(p, ADD_U, hr(40), hr(6), hr(6));
  OP(p, MUL_F, r(4), r(9), r(9));
  OP(p, RCP, r(0), r(4));
  expect(&f, "mov nop*3 add.f+1 mad.f32+3 nop*3 add.u mul.f+3 nop*3 rcp (ss)end");
}

TEST(late_results_and_late_reads_are_awaited) {
  struct fixture f;
  struct sn_machine *p = start(&f);
  OP(p, RCP, r(1), r(9));
  OP(p, SAM, r(2), r(1));
  OP(p, MOV, r(1), r(8));
  OP(p, NOT_B, r(2), r(8));
  sn_append(p, SN_A6XX_BAR, NULL, 0, NULL, 0);
  OP(p, LDG, r(0), r(8));
  expect(&f, "rcp (ss)nop sam (ss)mov (sy)not.b bar (ss)nop (sy)ldg (sy)end");
}

TEST(neighbours_become_repeats) {
  struct fixture f;
  struct sn_machine *p = start(&f);
  for (uint32_t i = 0; i < 5; i++)
    OP(p, MUL_F, r(i), r(10 + i), r(20));
  OP(p, MUL_F, r(5), r(16), r(20));
  OP(p, ADD_F, r(6), r(4), r(4));
  expect(&f, "mul.f*4 mul.f mul.f+2 add.f end");
}

TEST(a_repeat_does_not_read_its_own_results) {
  struct fixture f;
  struct sn_machine *p = start(&f);
  for (uint32_t i = 0; i < 4; i++)
    OP(p, MAD_F32, r(4 + i), r(10 + i), r(20), r(2 + i));
  expect(&f, "mad.f32*2 mad.f32*2 end");
}

TEST(nothing_parts_the_words_of_a_fine_derivative) {
  struct fixture f;
  struct sn_machine *p = start(&f);
  OP(p, DSXPP, r(0), r(1));
  expect(&f, "dsxpp.1 dsxpp.1 (sy)end");
}

TEST(the_last_varying_releases_them_all) {
  struct fixture f;
  struct sn_machine *p = start(&f);
  OP(p, BARY_F, r(2), sn_immediate(0), r(0));
  OP(p, BARY_F, r(3), sn_immediate(1), r(0));
  expect(&f, "bary.f (ei)bary.f end");

  p = start(&f);
  branch(p, SN_A6XX_IF, 1, 2);
  OP(p, BARY_F, r(2), sn_immediate(0), r(0));
  jump(p, 3);
  jump(p, 3);
  expect(&f, "br!>3 bary.f (jp)end");
}

TEST(a_prefetch_is_awaited_and_releases_the_varyings) {
  struct fixture f;
  struct sn_machine *p = start(&f);
  sn_marray_push(p, &f.a.prefetches, (struct sn_a6xx_prefetch){.reg = 4, .mask = 15});
  OP(p, MOV, r(0), r(7));
  expect(&f, "(ei)bary.f (sy)mov end");
}

TEST(hazards_follow_branches_and_parked_lanes) {
  struct fixture f;
  struct sn_machine *p = start(&f);
  struct sn_operand shared = sn_make_operand(SN_OPERAND_FIXED, SN_A6XX_R49, false);
  OP(p, CMPS_F, p0(), r(8), r(9));
  branch(p, SN_A6XX_IF, 1, 2);
  OP(p, SAM, r(1), r(9));
  OP(p, MOV, shared, r(9));
  OP(p, NOT_B, r(2), r(9));
  jump(p, 3);
  OP(p, MOV, r(1), shared);
  jump(p, 3);
  OP(p, ADD_F, r(0), r(2), r(1));
  expect(&f, "cmps.f+3 nop*3 br!>2 sam mov not.b jump>3 (jp)(ss)mov (jp)nop*3 (sy)add.f end");
  CHECK_EQ(f.a.program.branch_stack, 2);
}

TEST(votes_invert_and_elections_do_not) {
  struct fixture f;
  struct sn_machine *p = start(&f);
  branch(p, SN_A6XX_IF_ANY, 1, 2);
  OP(p, MOV, r(1), r(9));
  jump(p, 3);
  jump(p, 3);
  expect(&f, "ball!>3 mov (jp)end");
  CHECK_EQ(f.a.program.branch_stack, 0);

  p = start(&f);
  branch(p, SN_A6XX_IF_ELECTED, 1, 2);
  jump(p, 3);
  OP(p, MOV, r(1), r(9));
  jump(p, 3);
  expect(&f, "getone>2 jump>3 (jp)mov (jp)end");
}

TEST(a_loop_waits_at_its_end_for_what_its_start_reads) {
  struct fixture f;
  struct sn_machine *p = start(&f);
  OP(p, NOT_B, r(2), r(9));
  jump(p, 1);
  OP(p, ADD_F, r(3), r(1), r(2));
  branch(p, SN_A6XX_IF, 2, 3);
  jump(p, 4);
  OP(p, LDG, r(1), r(9));
  OP(p, NOT_B, r(2), r(9));
  jump(p, 1);
  mark_loop(p, 1, 4);
  expect(&f, "not.b+3 (jp)add.f br>4 ldg not.b+3 nop*2 (ss)(sy)jump>1 (jp)end");
  CHECK_EQ(f.a.program.branch_stack, 1);
}

TEST(a_test_at_the_bottom_branches_backward_and_killed_lanes_leave) {
  struct fixture f;
  struct sn_machine *p = start(&f);
  jump(p, 1);
  sn_append(p, SN_A6XX_KILL, NULL, 0, (struct sn_operand[]){p0()}, 1);
  branch(p, SN_A6XX_IF, 2, 3);
  jump(p, 4);
  jump(p, 1);
  mark_loop(p, 1, 4);
  OP(p, MOV, r(0), r(9));
  expect(&f, "(jp)kill br>5 br!>1 (jp)mov (jp)end");
  CHECK_EQ(f.a.program.branch_stack, 2);
}
