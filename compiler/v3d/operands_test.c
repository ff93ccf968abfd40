// What propagate-copies, small-immediates and orient-selects make of an instruction's sources.
#include "compiler/v3d/program.h"
#include "tools/testing/test.h"

static struct sn_env env;
static struct sn_heap heap;
static struct sn_v3d v;

static void begin(void) {
  CHECK(sn_env_init(&env) && sn_heap_init(&heap, &env));
  sn_heap_reset(&heap);
  sn_v3d_init(&v, &env, &heap, SN_ExecutionModelGLCompute, 0);
}

static struct sn_operand add(uint32_t op, uint32_t count, const struct sn_operand *srcs) {
  struct sn_operand result = sn_new_temp(&v.code, false, 1);
  sn_append(&v.code, op, &result, 1, srcs, count);
  return result;
}

static struct sn_operand add2(uint32_t op, struct sn_operand a, struct sn_operand b) {
  return add(op, 2, (struct sn_operand[]){a, b});
}

static struct sn_operand modified(struct sn_operand a, uint32_t modifier) {
  a.flags = modifier;
  return add(SN_V3D_FMOV, 1, &a);
}

// Tests whether its first source is below itself.
static void add_select(struct sn_operand tested, struct sn_operand moved, struct sn_operand tied) {
  add(SN_V3D_MOV, 4, (struct sn_operand[]){tested, tested, moved, tied});
  struct sn_minstr *select = &v.code.instrs.items[v.code.instrs.count - 1];
  select->data = sn_v3d_with_field(SN_V3D_FLOAT_LESS, SN_V3D_NUM_TESTS, 1);
  sn_dsts(&v.code, select)->flags = SN_TIED;
}

static const struct sn_minstr *run(bool (*pass)(struct sn_v3d *)) {
  sn_append(&v.code, SN_MOP_END, NULL, 0, NULL, 0);
  sn_marray_push(
      &v.code, &v.code.blocks,
      (struct sn_mblock){.end = v.code.instrs.count, .successors = {SN_NO_INDEX, SN_NO_INDEX}});
  CHECK(pass(&v));
  return v.code.instrs.items;
}

static struct sn_operand source(uint32_t instr, uint32_t slot) {
  return sn_srcs(&v.code, &v.code.instrs.items[instr])[slot];
}

static void end(void) {
  sn_heap_finish(&heap);
  sn_env_finish(&env);
}

TEST(a_modifier_goes_only_where_it_can_be_encoded) {
  begin();
  struct sn_operand x = add(SN_V3D_EIDX, 0, NULL);
  struct sn_operand size = modified(x, SN_ABSOLUTE);
  struct sn_operand half = modified(x, SN_V3D_HIGH_HALF);
  add2(SN_V3D_VFPACK, size, half);
  modified(half, SN_ABSOLUTE);
  add_select(size, size, size);
  run(sn_v3d_propagate_copies);
  CHECK_EQ(source(3, 0).value, size.value);
  CHECK(source(3, 1).value == x.value && source(3, 1).flags == SN_V3D_HIGH_HALF);
  CHECK(source(4, 0).value == half.value && source(4, 0).flags == SN_ABSOLUTE);
  CHECK(source(5, 1).value == x.value && source(5, 1).flags == SN_ABSOLUTE);
  CHECK(source(5, 2).value == size.value && source(5, 3).value == size.value);
  end();
}

TEST(constants_fold_through_operations_and_modifiers) {
  begin();
  struct sn_operand high = add2(SN_V3D_SHL, sn_immediate(0xbc00), sn_immediate(16));
  struct sn_operand minus_one = modified(high, SN_V3D_HIGH_HALF);
  add2(SN_V3D_FADD, minus_one, modified(minus_one, SN_ABSOLUTE));
  run(sn_v3d_propagate_copies);
  CHECK(source(3, 0).value == 0xbf800000 && !source(3, 0).flags);
  CHECK(source(3, 1).value == 0x3f800000 && !source(3, 1).flags);
  end();
}

TEST(an_operation_is_restated_for_a_small_immediate) {
  begin();
  struct sn_operand x = add(SN_V3D_EIDX, 0, NULL);
  add2(SN_V3D_FADD, sn_immediate(0xbf800000), x);
  add2(SN_V3D_ADD, x, sn_immediate(16));
  add2(SN_V3D_SHR, x, sn_immediate(31));
  add2(SN_V3D_SUB, sn_immediate(16), x);
  const struct sn_minstr *code = run(sn_v3d_small_immediates);
  CHECK(code[1].op == SN_V3D_FSUB && source(1, 1).value == 0x3f800000);
  CHECK(code[2].op == SN_V3D_SUB && source(2, 1).value == -16U);
  CHECK_EQ(source(3, 1).value, -1U);
  CHECK(code[4].op == SN_V3D_SUB && source(4, 0).value == 16);
  end();
}

TEST(only_two_words_of_the_stream_need_a_move) {
  begin();
  add2(SN_V3D_MIN, sn_immediate(1000), sn_immediate(1));
  add2(SN_V3D_MIN, sn_immediate(1000), sn_immediate(1000));
  struct sn_operand writes[] = {sn_immediate(SN_V3D_TMUA), sn_immediate(1000),
                                sn_immediate(SN_V3D_PLUS), sn_immediate(2000)};
  add(SN_V3D_LOOKUP, 4, writes);
  const struct sn_minstr *code = run(sn_v3d_small_immediates);
  CHECK_EQ(v.code.instrs.count, 5);
  CHECK(code[2].op == SN_V3D_MOV && source(2, 0).value == 2000);
  CHECK(sn_is_temp(source(3, 3)));
  end();
}

TEST(a_select_is_tied_to_the_source_that_dies) {
  begin();
  struct sn_operand lasting = add(SN_V3D_EIDX, 0, NULL);
  struct sn_operand dying = add(SN_V3D_RECIP, 1, &lasting);
  add_select(lasting, dying, lasting);
  struct sn_operand foldable = add(SN_V3D_NOT, 1, &lasting);
  add_select(lasting, foldable, sn_immediate(0));
  const struct sn_minstr *code = run(sn_v3d_orient_selects);
  CHECK(source(2, 3).value == dying.value && sn_v3d_field(code[2].data, SN_V3D_INVERTED));
  CHECK(source(4, 2).value == foldable.value && !sn_v3d_field(code[4].data, SN_V3D_INVERTED));
  end();
}
