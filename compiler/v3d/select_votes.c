// Subgroup votes, which v3dv does not offer. Only a branch can look across the lanes, so each vote
// is one, and a test for equality takes two for each bit, in a loop.
#include "compiler/v3d/flow.h"
#include "compiler/v3d/select_blocks.h"

static const struct sn_v3d_condition always = {0};

static struct sn_operand new_variable(struct sn_v3d_selector *s, struct sn_v3d_layout *l,
                                      uint32_t bits) {
  struct sn_operand variable = sn_v3d_new_variable(s, sn_v3d_last_block(l), sn_v3d_undefined());
  sn_v3d_write_variable(s, variable, always, sn_immediate(bits));
  return variable;
}

// Sets a variable in every lane, if each of the conditions holds in some active one.
static void set_if_each_holds(struct sn_v3d_selector *s, struct sn_v3d_layout *l,
                              struct sn_operand variable, const struct sn_v3d_condition *conditions,
                              uint32_t count) {
  sn_v3d_join join = 0;
  for (uint32_t i = 0; i < count; i++) {
    struct sn_v3d_condition test = sn_v3d_both(s, sn_v3d_active(s), conditions[i]);
    uint32_t branch = sn_v3d_branch(s, l, test, SN_V3D_LIVE_LANES);
    sn_v3d_start_successor(l, branch, 1);
    sn_v3d_jump_ahead(l, &join, SN_NO_VALUE);
    sn_v3d_start_successor(l, branch, 0);
  }
  sn_v3d_write_variable(s, variable, always, sn_immediate(UINT32_MAX));
  sn_v3d_jump_ahead(l, &join, SN_NO_VALUE);
  sn_v3d_start_join(l, join);
}

static void compare_bits(struct sn_v3d_selector *s, struct sn_v3d_layout *l,
                         struct sn_operand differs, struct sn_operand value) {
  struct sn_operand next = new_variable(s, l, 1);
  uint32_t header = sn_v3d_last_block(l) + 1;
  sn_v3d_jump_to(l, header);
  l->loop_depth++;
  sn_v3d_start_block(l);
  struct sn_operand bit = sn_v3d_read_variable(s, next);
  struct sn_v3d_condition is_clear = sn_v3d_test(SN_V3D_DISJOINT, value, bit);
  set_if_each_holds(s, l, differs, (struct sn_v3d_condition[]){is_clear, sn_v3d_not(is_clear)}, 2);
  bit = sn_v3d_alu2(s, SN_V3D_ADD, bit, bit);
  sn_v3d_write_variable(s, next, always, bit);
  uint32_t branch = sn_v3d_branch(s, l, sn_v3d_is_true(bit), SN_V3D_ALL_LANES);
  sn_v3d_start_successor(l, branch, 0);
  sn_v3d_jump_to(l, header);
  l->loop_depth--;
  sn_v3d_start_successor(l, branch, 1);
}

// Floats are equal as numbers: both zeros are, and no NaN is.
static void compare_lanes(struct sn_v3d_selector *s, struct sn_v3d_layout *l,
                          struct sn_operand differs, sn_ref ref) {
  sn_shape shape = sn_ref_shape(s->m, ref);
  for (uint32_t i = 0; i < sn_shape_components(shape); i++) {
    struct sn_operand value = sn_v3d_get(s, ref, i);
    if (sn_shape_is_float(shape)) {
      struct sn_operand half = value;
      half.flags |= sn_shape_bits(shape) == 16 ? SN_V3D_LOW_HALF : 0;
      value = sn_v3d_alu2(s, SN_V3D_FADD, half, sn_immediate(0));
      struct sn_v3d_condition is_nan = sn_v3d_not(sn_v3d_test(SN_V3D_FLOAT_EQUAL, value, value));
      set_if_each_holds(s, l, differs, &is_nan, 1);
    }
    compare_bits(s, l, differs, value);
  }
}

bool sn_v3d_select_vote(struct sn_v3d_selector *s, struct sn_v3d_layout *l, sn_value v) {
  sn_opcode op = sn_op(s->m, v);
  bool is_any = op == SN_OP_GROUP_NON_UNIFORM_ANY;
  if (!is_any && op != SN_OP_GROUP_NON_UNIFORM_ALL && op != SN_OP_GROUP_NON_UNIFORM_ALL_EQUAL)
    return false;
  sn_ref ref = sn_src(s->m, v, sn_num_srcs(s->m, v) - 1);
  struct sn_operand found = new_variable(s, l, 0);
  if (op == SN_OP_GROUP_NON_UNIFORM_ALL_EQUAL) {
    compare_lanes(s, l, found, ref);
  } else {
    struct sn_v3d_condition condition = sn_v3d_condition_of(s, ref);
    condition = is_any ? condition : sn_v3d_not(condition);
    set_if_each_holds(s, l, found, &condition, 1);
  }
  found = sn_v3d_read_variable(s, found);
  sn_v3d_define(s, v, 0, is_any ? found : sn_v3d_alu1(s, SN_V3D_NOT, found));
  s->out->program.flags |= SN_V3D_USES_SUBGROUPS;
  return true;
}
